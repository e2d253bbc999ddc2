"""`spacy-docre convert` and `evaluate`."""

import json

import pytest
import srsly
from helpers import docred_document, facts, names
from spacy.tokens import DocBin
from spacy.vocab import Vocab


@pytest.fixture
def convert(cli, tmp_path):
    def run(content, *options):
        source, output = tmp_path / "in.json", tmp_path / "out.spacy"
        source.write_text(content if isinstance(content, str) else json.dumps(content))
        code, _, errors = cli("convert", source, output, *options)
        docs = list(DocBin().from_disk(output).get_docs(Vocab())) if output.exists() else None
        return code, docs, errors

    return run


def test_keeps_entities_direction_evidence_and_sentences(convert):
    code, (doc,), errors = convert([docred_document("A")], "--parser", "en_core_web_sm")
    assert (code, errors) == (0, "")
    assert names(doc) == [["Mira Okonde", "Okonde"], ["Talvex"], ["Oslo"]]
    assert facts(doc) == [
        ("Mira Okonde", "residence", "Oslo"),
        ("Talvex", "founded by", "Mira Okonde"),
    ]
    assert [r.evidence for r in doc._.relations] == [[sentence] for sentence in doc.sents][::-1]
    assert doc.has_annotation("DEP")


def test_white_space_tokens_and_repeated_mentions(convert):
    document = docred_document("A")
    document["sents"][1] = ["\u00a0", "Okonde", "in", "Oslo", " ", "."]
    document["vertexSet"][0][1]["pos"] = [0, 2]
    document["vertexSet"][2] *= 2
    assert names(convert([document])[1][0]) == [["Mira Okonde", "Okonde"], ["Talvex"], ["Oslo"]]


def test_withheld_labels_differ_from_none(convert):
    blind = {key: value for key, value in docred_document("A").items() if key != "labels"}
    docs = convert([blind, {**blind, "labels": []}])[1]
    assert [doc._.relations for doc in docs] == [None, []]


@pytest.mark.parametrize(("tail", "note"), [(9, "missing entity"), (-1, "missing"), (1, "itself")])
def test_a_dropped_relation_is_reported(convert, tail, note):
    document = docred_document("A")
    document["labels"][0]["t"] = tail
    code, (doc,), errors = convert([document])
    assert (code, len(doc._.relations)) == (0, 1)
    assert "in.json, 'A'" in errors
    assert note in errors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[{", "not DocRED's JSON"),
        ({"title": "A"}, "a list of documents"),
        ([docred_document("A"), {"title": "B"}], "document 2"),
        ([{**docred_document("A"), "sents": [["Mira"]]}], "document 1"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(convert, content, message):
    code, docs, errors = convert(content)
    assert (code, docs) == (1, None)
    assert message in errors


def test_evaluate_scores_both_ways(convert, cli, tmp_path):
    convert([docred_document("A")])
    corpus, output = tmp_path / "out.spacy", tmp_path / "scores.json"
    code, table, _ = cli("evaluate", corpus, "--train", corpus, "-o", output)
    scores = srsly.read_json(output)
    assert code == 0
    assert "Cross-sentence F1" in table
    assert scores["given_entities"]["rel_mention_f"] == 1
    assert scores["raw_text"]["rel_f"] > scores["raw_text"]["rel_ign_f"] == 0


def test_evaluate_refuses_what_is_no_labelled_corpus(convert, cli, tmp_path):
    convert([{**docred_document("A"), "labels": []}])
    assert "holds no relations" in cli("evaluate", tmp_path / "out.spacy")[2]
    assert "no .spacy file" in cli("evaluate", tmp_path / "in.json")[2]
    assert "does not exist" in cli("evaluate", tmp_path / "gone.spacy")[2]
