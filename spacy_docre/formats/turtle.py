"""The merged graph as RDF in Turtle."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from rdflib import RDF, RDFS, BNode, Graph, Literal, Namespace, URIRef

from .docred import label_names
from .facts import Node
from .knowledge_graph import Edge, KnowledgeGraph
from .results import Result

_DOCRE = Namespace("urn:spacy-docre:")
_SPACES = {
    "wd": Namespace("http://www.wikidata.org/entity/"),
    "wdt": Namespace("http://www.wikidata.org/prop/direct/"),
    **{name: Namespace(f"{_DOCRE}{name}:") for name in ("entity", "type", "relation", "triple")},
    "docre": _DOCRE,
}
_WIKIDATA_ITEM = re.compile(r"Q[1-9][0-9]*")
_IN_A_PATH = r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})"
_ADDRESS = re.compile(rf"https?://[A-Za-z0-9.-]+(?::[0-9]+)?(?:/{_IN_A_PATH}*)?(?:#{_IN_A_PATH}*)?")
_NOT_IN_A_NAME = re.compile("[^A-Za-z0-9 \u4e00-\u9fa5]")
_PARTS_AT_ONCE = 1000

Statements = list[tuple[Any, Any, Any]]


def write_turtle(results: Iterable[Result], path: Path) -> None:
    parts = _parts_of(KnowledgeGraph(results))
    with path.open("wb") as stream:
        # RDFLib needs about a kilobyte for each statement, so it gets a share at a time.
        while share := list(islice(parts, _PARTS_AT_ONCE)):
            graph = Graph(bind_namespaces="core")
            for prefix, space in _SPACES.items():
                graph.bind(prefix, space)
            for statements in share:
                graph += statements
            graph.serialize(stream, format="turtle")


def _parts_of(graph: KnowledgeGraph) -> Iterator[Statements]:
    things = {key: _iri_of(key, node) for key, node in graph.nodes.items()}
    for key, node in graph.nodes.items():
        statements: Statements = [(things[key], RDFS.label, Literal(node.name))]
        if node.type:
            statements.append((things[key], RDF.type, _named("type", node.type)))
        if node.kb_id:
            statements.append((things[key], _DOCRE.kbId, Literal(node.kb_id)))
        yield statements

    wikidata = {name: _SPACES["wdt"][key] for key, name in label_names().items()}
    predicates = {}
    for edge in graph.edges:
        if (edge.kind, edge.label) not in predicates:
            bundled = wikidata.get(edge.label) if edge.kind == "relation" else None
            predicates[edge.kind, edge.label] = bundled or _named(edge.kind, edge.label)
            yield [(predicates[edge.kind, edge.label], RDFS.label, Literal(edge.label))]
        fact = things[edge.head], predicates[edge.kind, edge.label], things[edge.tail]
        yield [fact, *_provenance_of(fact, edge)]


def _provenance_of(fact: tuple[Any, Any, Any], edge: Edge) -> Iterator[tuple[Any, Any, Any]]:
    statement = BNode()
    yield statement, RDF.type, RDF.Statement
    for role, term in zip((RDF.subject, RDF.predicate, RDF.object), fact, strict=True):
        yield statement, role, term
    for support in edge.support:
        source = BNode()
        yield statement, _DOCRE.source, source
        yield source, _DOCRE.document, Literal(support.document)
        if support.score is not None:
            yield source, _DOCRE.score, Literal(support.score)
        for text in support.evidence:
            yield source, _DOCRE.evidence, Literal(text)


def _iri_of(key: str, node: Node) -> URIRef:
    if _WIKIDATA_ITEM.fullmatch(node.kb_id):
        return _SPACES["wd"][node.kb_id]
    return URIRef(node.kb_id) if _ADDRESS.fullmatch(node.kb_id) else _SPACES["entity"][key]


def _named(space: str, name: str) -> URIRef:
    """With no percent signs, since RDFLib can split one from its digits when it makes a prefix."""
    escaped = _NOT_IN_A_NAME.sub(lambda match: f"_x{ord(match[0]):X}_", name)
    return _SPACES[space][escaped.replace(" ", "_") or "_"]
