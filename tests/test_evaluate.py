"""`spacy-docre evaluate` and `check`."""

import pytest
import spacy
import srsly
from helpers import docred_document, labelled_docs
from spacy.tokens import DocBin

from spacy_docre import Entity, Relation


@pytest.fixture
def corpus(tmp_path):
    def write(name, docs):
        DocBin(docs=docs).to_disk(tmp_path / f"{name}.spacy")
        return tmp_path / f"{name}.spacy"

    return write


@pytest.fixture
def model(trained, tmp_path):
    trained[0].to_disk(tmp_path / "model")
    return tmp_path / "model"


def one_fact(label, between=""):
    doc = spacy.blank("en")(f"Mira {between} Talvex")
    doc._.relations = [Relation(Entity([doc[:1]]), Entity([doc[-1:]]), label)]
    return doc


def test_evidence_is_scored_only_where_the_corpus_has_some(cli, corpus, model, trained):
    with_evidence = corpus("with", [trained[1][0].reference])
    assert "Evidence F1" in cli("evaluate", with_evidence, "--model", model)[1]
    code, table, _ = cli("evaluate", corpus("without", [one_fact("founded")]), "--model", model)
    assert (code, "Mention F1" in table, "Evidence F1" in table) == (0, True, False)


def test_scores_labels_and_errors(cli, corpus, model, trained, tmp_path):
    doc = trained[1][0].reference.copy()
    founded, _, lives = doc._.relations
    doc._.relations = [founded, lives, Relation(lives.tail, founded.tail, "founded")]
    path, output, errors = corpus("dev", [doc]), tmp_path / "scores.json", tmp_path / "errors.jsonl"
    options = ["--model", model, "--train", path, "--by-label", "-o", output, "--errors", errors]
    code, table, _ = cli("evaluate", path, *options)
    assert code == 0
    assert all(text in table for text in ("Cross-sentence F1", "66.7", "住在"))
    for scores in srsly.read_json(output).values():
        assert (scores["rel_f"], scores["rel_ign_f"]) == pytest.approx((2 / 3, 0))
    listed = [(row["input"], row["error"], row["label"]) for row in srsly.read_jsonl(errors)]
    assert listed[2:] == [
        ("raw_text", "wrong", "sits on board of"),
        ("raw_text", "missed", "founded"),
    ]


def test_a_submission_uses_the_files_own_numbers(cli, tmp_path):
    document = docred_document("Mira")
    document["sents"][1] = ["Okonde", "died", "in", "Oslo", "."]
    document["vertexSet"].reverse()
    del document["labels"]
    srsly.write_json(tmp_path / "test.json", [document])
    assert cli("evaluate", tmp_path / "test.json", "--submission", tmp_path / "result.json")[0] == 0
    (row,) = [row for row in srsly.read_json(tmp_path / "result.json") if row["r"] == "P20"]
    assert (row["title"], row["h_idx"], row["t_idx"]) == ("Mira", 2, 0)
    assert 1 in row["evidence"]


def test_evaluate_refuses_what_is_no_labelled_corpus(cli, corpus, tmp_path):
    (tmp_path / "in.json").write_text("[]")
    empty = corpus("empty", [])
    assert "holds no relations" in cli("evaluate", empty)[2]
    assert "also an input" in cli("evaluate", empty, "-o", empty)[2]
    assert "no .spacy file" in cli("evaluate", tmp_path / "in.json")[2]
    assert "does not exist" in cli("evaluate", tmp_path / "gone.spacy")[2]


def test_check_passes_a_sound_corpus(cli, corpus, nlp):
    code, output, _ = cli("check", corpus("train", labelled_docs(nlp, 10)))
    assert code == 0
    assert "reach 30 of 30" in output
    assert "Warning" not in output


def test_check_warns(cli, corpus, nlp):
    docs = labelled_docs(nlp, 10)
    train = corpus("train", [*docs, one_fact("rare"), one_fact("founded", "la " * 600)])
    code, output, _ = cli("check", train, corpus("dev", [docs[0], one_fact("new", "and")]))
    assert code == 0
    assert "reach 31 of 32" in output
    rare, dev_only, shared, far = [line for line in output.split("\n") if "Warning" in line]
    assert "'rare'" in rare
    assert "only in dev, which cannot be predicted: 'new'" in dev_only
    assert "both train and dev" in shared
    assert "'document 12'" in far


@pytest.mark.parametrize(
    ("train", "dev", "message"),
    [
        ([], ["a"], "train data holds no relations"),
        (["a"], [], "dev data holds no relations"),
        (["a"], ["b"], "share no label"),
        (["a", None], ["a"], "no doc._.relations: 'document 2'"),
    ],
)
def test_check_stops_a_run_that_cannot_work(cli, corpus, nlp, train, dev, message):
    def docs(labels):
        return [one_fact(label) if label else nlp.make_doc("Hi") for label in labels]

    code, _, errors = cli("check", corpus("train", docs(train)), corpus("dev", docs(dev)))
    assert code == 1
    assert message in errors
