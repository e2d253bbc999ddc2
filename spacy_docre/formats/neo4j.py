"""The merged graph as the two files that `neo4j-admin database import` takes."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from .knowledge_graph import KnowledgeGraph
from .results import Result, one_line
from .spreadsheet import starts_a_formula

_NODE_COLUMNS = ["id:ID", "name", "type", "kb_id", ":LABEL"]
_EDGE_FIELDS = ["label", "kind", "score:double", "count:int", "documents", "evidence"]
_CALL_OR_LINK = re.compile(r"^\s*=|[(|!]")


def write_neo4j(results: Iterable[Result], folder: Path) -> None:
    graph = KnowledgeGraph(results)
    nodes = (
        [key, node.name, node.type, node.kb_id, f"Entity;{_identifier(node.type)}".rstrip(";")]
        for key, node in graph.nodes.items()
    )

    def edges() -> Iterable[list[object]]:
        for edge in graph.edges:
            # Open predicates are without number, and Neo4j has a limit on types.
            type = _identifier(edge.label) if edge.kind == "relation" else "TRIPLE"
            attributes = edge.flat_attributes()
            fields = (attributes.get(column.partition(":")[0]) for column in _EDGE_FIELDS)
            yield [edge.head, edge.tail, type or "RELATION", *fields]

    folder.mkdir()
    _write(folder / "nodes.csv", _NODE_COLUMNS, nodes)
    _write(folder / "relationships.csv", [":START_ID", ":END_ID", ":TYPE", *_EDGE_FIELDS], edges())


def _identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_").upper()


def _write(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    """Neo4j takes no line break. "-5 °C" stays, but what a spreadsheet could run gets a mark."""
    if not isinstance(value, str):
        return value
    mark = "'" if starts_a_formula(value) and _CALL_OR_LINK.search(value) else ""
    return mark + (one_line(value) if "\n" in value or "\r" in value else value)
