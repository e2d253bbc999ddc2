"""`doc_entities`."""

import pytest
import spacy
from helpers import STORY, names, span
from spacy.tokens import Doc


def grouper(**config):
    return spacy.blank("en").add_pipe("doc_entities", config=config)


def grouped(*rows, **config):
    """Each row is a name, a label and perhaps an id. The text is the names in a list."""
    doc = spacy.blank("en")(" ; ".join(row[0] for row in rows))
    spans, start = [], 0
    for name, *rest in rows:
        spans.append(doc.char_span(start, start + len(name), *rest))
        start += len(name) + 3
    doc.ents = spans
    return names(grouper(**config)(doc))


@pytest.mark.parametrize(
    ("first", "second", "label"),
    [
        ("Talvex", "TALVEX", "ORG"),
        ("the Orlin Bank", "Orlin Bank's", "ORG"),
        ("Orlin\nBank", "Orlin Bank", "ORG"),
        ("U.S.", "US", "GPE"),
        ("Mira Okonde", "Okonde", "PERSON"),
        ("Mira", "Mira Okonde", "PERSON"),
        ("Mira A. Okonde", "Mira Okonde", "PER"),
        ("Vessby Institute of Technology", "VIT", "ORG"),
        ("青禾公司", "青禾公司", "ORG"),
    ],
)
def test_names_of_one_thing_are_joined(first, second, label):
    assert grouped((first, label), (second, label)) == [[first, second]]


@pytest.mark.parametrize(
    "rows",
    [
        [("Orlin Bank", "ORG"), ("Orlin", "PERSON")],
        [("Orlin", "ORG"), ("Orlin", "PERSON")],
        [("New York", "GPE"), ("York", "GPE")],
        [("Mira Okonde", "PERSON"), ("Joren Okonde", "PERSON"), ("Okonde", "PERSON")],
        [("1.5", "CARDINAL"), ("15", "CARDINAL"), ("-15", "CARDINAL")],
        [("C", "PRODUCT"), ("C++", "PRODUCT")],
        [("Talvex", "ORG", "Q1"), ("Talvex", "ORG", "Q2")],
        [("Talvex", "ORG", "NIL"), ("Quarn", "ORG", "NIL")],
    ],
)
def test_different_things_stay_apart(rows):
    assert grouped(*rows) == [[row[0]] for row in rows]


def test_ids_join_and_names_can_be_turned_off():
    rows = [("Talvex", "ORG", "Q1"), ("the firm", "ORG", "Q1"), ("Talvex", "ORG")]
    assert grouped(*rows) == [["Talvex", "the firm", "Talvex"]]
    assert grouped(*rows, by_name=False) == [["Talvex", "the firm"], ["Talvex"]]


def story(nlp):
    doc = nlp.make_doc(STORY)
    rows = [("Mira Okonde", "PERSON"), ("Talvex", "ORG"), ("Oslo", "GPE")]
    doc.spans["mine"] = [span(doc, *row) for row in rows]
    return doc


def pronouns(doc):
    return {entity.text: [pronoun.text for pronoun in entity.pronouns] for entity in doc._.entities}


@pytest.mark.parametrize("name", ["blank:en", "en_core_web_sm"])
def test_span_clusters_give_pronouns_and_ignore_names_inside_a_phrase(name):
    nlp = spacy.load(name)
    nlp.add_pipe("doc_entities", config={"mentions": "spans:mine"})
    doc = story(nlp)
    doc.spans["coref_clusters_1"] = [span(doc, "Mira Okonde"), span(doc, "She")]
    doc.spans["coref_clusters_2"] = [span(doc, "Talvex"), span(doc, "a firm based in Oslo")]
    assert pronouns(nlp(doc)) == {"Mira Okonde": ["She"], "Talvex": [], "Oslo": []}


def test_a_cluster_joins_different_names():
    doc = spacy.blank("en")("Talvex grew. The chemical firm Quarn, as it is now known, is big.")
    doc.ents = [span(doc, "Talvex", "ORG"), span(doc, "Quarn", "ORG")]
    doc.spans["coref_clusters_1"] = [span(doc, "Talvex"), span(doc, "The chemical firm Quarn")]
    assert names(grouper()(doc)) == [["Talvex", "Quarn"]]


def test_clusters_as_character_offsets():
    Doc.set_extension("coref_clusters", default=None)
    doc = story(spacy.blank("en"))
    doc._.coref_clusters = [[(0, 11), (31, 34)]]
    assert pronouns(grouper(mentions="spans:mine")(doc))["Mira Okonde"] == ["She"]


def test_coreferee_chains():
    model = pytest.importorskip("coreferee.data_model")
    doc = story(spacy.blank("en"))

    def chain(*heads):
        mentions = [model.Mention() for _ in heads]
        for mention, tokens in zip(mentions, heads, strict=True):
            mention.token_indexes = tokens
        return model.Chain(mentions, 0)

    holder = model.ChainHolder()
    holder.chains = [chain([1], [7]), chain([10, 16], [7])]
    Doc.set_extension("coref_chains", default=None, force=True)
    doc._.coref_chains = holder
    found = pronouns(grouper(mentions="spans:mine")(doc))
    assert found == {"Mira Okonde": ["She"], "Talvex": [], "Oslo": []}


def test_running_twice_changes_nothing():
    group = grouper(mentions="spans:mine")
    doc = group(story(spacy.blank("en")))
    once = doc._.entities
    assert group(doc)._.entities == once
