"""The merged graph as GraphML."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import networkx

from .knowledge_graph import KnowledgeGraph
from .results import Result

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(results: Iterable[Result], path: Path) -> None:
    graph = KnowledgeGraph(results).to_networkx(flat=True)
    for *_, attributes in chain(graph.nodes(data=True), graph.edges(data=True)):
        for name, value in attributes.items():
            if isinstance(value, str):
                attributes[name] = _NOT_IN_XML.sub("\ufffd", value)
    with path.open("wb") as stream:
        networkx.write_graphml(graph, stream, named_key_ids=True)
