"""`doc_relations` on the user's own mentions."""

import pytest
import spacy
from helpers import STORY, facts, names, pipeline, span

from spacy_docre import DocreError, Entity

TEXT = "Mira Okonde is a chemist. Okonde was born in Lagos. Okonde died in Oslo."


def with_spans(*rows, text=TEXT):
    nlp = pipeline(mentions="spans:mine")
    doc = nlp.make_doc(text)
    doc.spans["mine"] = [span(doc, *row) for row in rows]
    return nlp(doc)


def test_ents_from_a_stock_pipeline():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("doc_relations", config={"mentions": "ents"})
    doc = nlp("Marie Curie was a physicist. She was born in Warsaw, Poland.")
    assert ("Marie Curie", "place of birth", "Warsaw") in facts(doc)
    assert [(e.text, e.label) for e in doc._.entities] == [(e.text, e.label_) for e in doc.ents]


def test_spans_that_share_an_id_are_one_entity_and_no_others_are():
    doc = with_spans(
        ("Mira Okonde", "PERSON", "Q1"),
        ("chemist", "PERSON", "Q1"),
        ("Okonde", "PERSON", "Q2", 1),
        ("Okonde", "PERSON", "", 2),
    )
    assert names(doc) == [["Mira Okonde", "chemist"], ["Okonde"], ["Okonde"]]
    assert [entity.kb_id for entity in doc._.entities] == ["Q1", "Q2", ""]


@pytest.mark.parametrize("no_id", ["", "NIL", "-1", "-"])
def test_spans_with_no_id_are_clustered(no_id):
    doc = with_spans(
        ("Mira Okonde", "PERSON", no_id),
        ("Okonde", "PERSON", no_id, 1),
        ("Lagos", "GPE", no_id),
        ("Oslo", "GPE", no_id),
    )
    assert names(doc) == [["Mira Okonde", "Okonde"], ["Lagos"], ["Oslo"]]
    assert {entity.kb_id for entity in doc._.entities} == {""}
    assert ("Mira Okonde", "place of birth", "Lagos") in facts(doc)


def test_one_span_may_belong_to_several_entities():
    doc = with_spans(("Mira Okonde", "PER", "Q1"), ("Lagos", "LOC", "Q2"), ("Lagos", "LOC", "Q3"))
    born = [r.tail.kb_id for r in doc._.relations if r.label == "place of birth"]
    assert sorted(born) == ["Q2", "Q3"]


def test_nested_spans_of_different_labels_stay_apart():
    doc = with_spans(
        ("Orlin Bank", "ORG"),
        ("Orlin", "PERSON"),
        ("Orlin", "PERSON", "", 1),
        text="Orlin Bank hired Orlin.",
    )
    assert ["Orlin Bank"] in names(doc)


def test_spacys_types_score_as_docreds_do():
    ours = with_spans(("Mira Okonde", "PER"), ("Lagos", "LOC"))._.relations
    theirs = with_spans(("Mira Okonde", "PERSON"), ("Lagos", "GPE"))._.relations
    assert [r.score for r in theirs] == [r.score for r in ours] != []


def test_an_unknown_type_is_no_error():
    doc = with_spans(("Mira Okonde", "SCIENTIST"), ("Lagos", ""))
    assert [entity.label for entity in doc._.entities] == ["SCIENTIST", ""]
    assert ("Mira Okonde", "place of birth", "Lagos") in facts(doc)


def test_entities_are_used_exactly_as_set():
    nlp = pipeline(mentions="entities")
    doc = nlp.make_doc(STORY)
    mira = Entity([span(doc, "Mira Okonde")], "PERSON", "Q1", pronouns=[span(doc, "She")])
    doc._.entities = entities = [mira, Entity([span(doc, "Lagos")], "GPE")]
    doc = nlp(doc)
    assert doc._.entities == entities
    assert [pronoun.text for pronoun in doc._.relations[0].head.pronouns] == ["She"]


def test_reads_what_doc_entities_wrote():
    nlp = pipeline("entity_ruler", "doc_entities", mentions="entities")
    labels = {"Mira Okonde": "PERSON", "Okonde": "PERSON", "Oslo": "GPE"}
    patterns = [{"pattern": name, "label": label} for name, label in labels.items()]
    nlp.get_pipe("entity_ruler").add_patterns(patterns)
    assert ("Mira Okonde", "place of death", "Oslo") in facts(nlp(TEXT))
    assert [doc._.relations for doc in nlp.pipe(["", "\n \n", "It rained."])] == [[], [], []]


@pytest.mark.parametrize(
    ("mentions", "message"),
    [("ents", '"ner"'), ("entities", '"doc_entities"'), ("spans:mine", "no key 'mine'")],
)
def test_missing_input_names_the_fix(mentions, message):
    nlp = pipeline(mentions=mentions)
    with pytest.raises(DocreError, match=message):
        nlp(STORY)
    assert nlp("")._.relations == []
