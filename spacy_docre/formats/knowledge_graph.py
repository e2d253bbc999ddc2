"""The facts of many documents, merged into one graph."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .facts import Node, facts_in
from .results import Result, one_line


@dataclass(slots=True)
class Support:
    """What one document says for a fact."""

    document: str
    score: float | None
    evidence: list[str]


@dataclass(slots=True)
class Edge:
    head: str
    tail: str
    kind: str
    label: str
    support: list[Support] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return max((part.score for part in self.support if part.score is not None), default=None)

    def attributes(self) -> dict[str, Any]:
        documents = list(dict.fromkeys(part.document for part in self.support))
        evidence = dict.fromkeys(
            (part.document, text) for part in self.support for text in part.evidence
        )
        return {
            "label": self.label,
            "kind": self.kind,
            **({} if self.score is None else {"score": self.score}),
            "count": len(documents),
            "documents": documents,
            "evidence": [{"document": document, "text": text} for document, text in evidence],
        }

    def flat_attributes(self) -> dict[str, Any]:
        """For formats that have no lists, with those as JSON."""
        return {
            name: json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
            for name, value in self.attributes().items()
        }


class KnowledgeGraph:
    """One node for each thing that a fact is about, and one edge for each distinct fact."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.nodes: dict[str, Node] = {}
        self._edges: dict[tuple[str, str, str, str], Edge] = {}
        for result in results:
            # A sentence is evidence for many facts, and is held once.
            sentences: dict[str, str] = {}
            for kind, head, label, tail, score, evidence in facts_in(result):
                for quote in evidence:
                    if quote["text"] not in sentences:
                        sentences[quote["text"]] = one_line(quote["text"])
                key = self._add(head), self._add(tail), kind, label
                support = Support(result["id"], score, [sentences[q["text"]] for q in evidence])
                self._edges.setdefault(key, Edge(*key)).support.append(support)

    @property
    def edges(self) -> Iterator[Edge]:
        return iter(self._edges.values())

    def _add(self, node: Node) -> str:
        """Of the names that share a kb_id, the longest stays."""
        identifier = node.id
        if len(node.name) > len(self.nodes.setdefault(identifier, node).name):
            self.nodes[identifier] = node
        return identifier

    def to_networkx(self, flat: bool = False) -> Any:
        import networkx

        graph = networkx.MultiDiGraph()
        for identifier, node in self.nodes.items():
            graph.add_node(identifier, label=node.name, type=node.type, kb_id=node.kb_id)
        for number, edge in enumerate(self.edges):
            attributes = edge.flat_attributes() if flat else edge.attributes()
            # GraphML takes the key as the edge's id, and Gephi drops edges whose ids repeat.
            graph.add_edge(edge.head, edge.tail, f"e{number}", **attributes)
        return graph
