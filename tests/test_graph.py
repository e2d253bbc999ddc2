"""`doc_graph`, and the layer that reads it."""

import pytest
import spacy
from helpers import span
from spacy.tokens import Doc, DocBin

from spacy_docre import DocreError, Entity


@pytest.fixture
def doc():
    nlp = spacy.blank("en")
    words = ["Mira", "Okonde", "slept", "\n", "Then", "she", "woke"]
    doc = Doc(nlp.vocab, words, heads=[1, 2, 2, 2, 6, 6, 6], deps=["dep"] * 7)
    doc._.entities = [Entity([doc[0:2]], "PERSON", pronouns=[doc[5:6]])]
    return nlp.add_pipe("doc_graph")(doc)


def test_the_five_edge_types(doc):
    graph = doc._.graph
    assert {name: sorted(graph.edges(name)) for name in graph.types} == {
        "dependency": [(1, 0), (2, 1), (6, 4), (6, 5)],
        "reverse_dependency": [(0, 1), (1, 2), (4, 6), (5, 6)],
        "coreference": [(1, 5), (5, 1)],
        "adjacent_sentence": [(2, 6), (6, 2)],
        "self": [(i, i) for i in (0, 1, 2, 4, 5, 6)],
    }
    assert len(graph.edges()) == 18
    with pytest.raises(DocreError, match="coreference"):
        graph.edges("coref")


def test_with_no_parse_first_words_stand_for_roots():
    nlp = spacy.blank("en")
    nlp.add_pipe("doc_graph")
    graph = nlp("It rained. Mira slept.")._.graph
    assert graph.edges("dependency") == []
    assert graph.edges("adjacent_sentence") == [(0, 3), (3, 0)]
    assert nlp("")._.graph.edges() == []
    assert nlp.make_doc("It rained.")._.graph is None


def test_to_networkx(doc):
    graph = doc._.graph.to_networkx()
    assert graph.nodes[1] == {"text": "Okonde"}
    assert [edge["type"] for edge in graph[1][5].values()] == ["coreference"]
    assert graph.number_of_edges() == 18


def test_to_dgl(doc):
    pytest.importorskip("dgl")
    graph = doc._.graph.to_dgl()
    assert (graph.num_nodes(), graph.num_edges()) == (7, 18)
    assert [side.tolist() for side in graph.edges(etype="coreference")] == [[1, 5], [5, 1]]


def test_follows_storage_and_merges(doc):
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    assert stored._.graph.edges() == doc._.graph.edges()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(span(doc, "Mira Okonde"))
    assert doc._.graph.edges("coreference") == [(0, 4), (4, 0)]
