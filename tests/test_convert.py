"""`spacy-docre convert` on DocRED's JSON, and its options."""

import pytest
import srsly
from helpers import docred_document, facts, names, read_docs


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
    assert "in.json, record 1" in errors
    assert note in errors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[{", "not valid JSON"),
        ({"title": "A"}, "no known format"),
        ([docred_document("A"), {"title": "B"}], "record 2"),
        ([{**docred_document("A"), "sents": [["Mira"]]}], "record 1"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(convert, content, message):
    code, docs, errors = convert(content)
    assert (code, docs) == (1, None)
    assert message in errors


def test_a_split_is_repeatable_and_keeps_copies_together(cli, tmp_path):
    documents = [docred_document(f"{i} {copy}", town=f"T{i}") for i in range(10) for copy in "ab"]
    srsly.write_json(tmp_path / "in.json", documents)
    train, dev = tmp_path / "train.spacy", tmp_path / "dev.spacy"
    seen = []
    for _ in range(2):
        assert cli("convert", tmp_path / "in.json", train, "--dev", dev)[0] == 0
        seen.append([[doc.text for doc in read_docs(path)] for path in (train, dev)])
    assert seen[0] == seen[1]
    assert [len(texts) for texts in seen[0]] == [16, 4]
    assert set(seen[0][0]).isdisjoint(seen[0][1])


def test_ids_choose_documents(convert, tmp_path):
    (tmp_path / "ids.txt").write_text("B\r\nC\r\n")
    documents = [docred_document("A"), docred_document("B", town="Lagos")]
    _, (doc,), errors = convert(documents, "--ids", tmp_path / "ids.txt")
    assert "Lagos" in doc.text
    assert "no document with the id 'C'" in errors


def test_an_undirected_label_is_stored_once_from_the_earlier_entity(convert):
    document = docred_document("A")
    document["labels"] = [{"h": h, "t": t, "r": "knows"} for h, t in ((1, 0), (0, 1), (2, 1))]
    _, (doc,), _ = convert([document], "--undirected", "knows")
    assert facts(doc) == [("Mira Okonde", "knows", "Talvex"), ("Talvex", "knows", "Oslo")]
