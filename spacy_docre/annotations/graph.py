"""The word graph as users see it."""

from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..errors import DocreError
from ..features.graph import EDGE_TYPES, build_edges
from ..features.mentions import Mentions
from ..features.words import Words
from .objects import Entity
from .storage import read_entities, read_payload, write_payload


class WordGraph:
    """Typed, directed edges between the words of a doc. A node is a token's index, `token.i`."""

    types = EDGE_TYPES

    def __init__(self, doc: Doc, entities: list[Entity]) -> None:
        words = Words.from_doc(doc)
        offsets = [entity.mention_offsets + entity.pronoun_offsets for entity in entities]
        sources, targets, self._types = build_edges(words, Mentions.at(words, offsets))
        self.doc = doc
        self.nodes: list[int] = words.tokens.tolist()
        self._sources, self._targets = words.tokens[sources], words.tokens[targets]

    def edges(self, type: str | None = None) -> list[tuple[int, int]]:
        """(source, target) pairs of one type, or of all types."""
        if type is not None and type not in EDGE_TYPES:
            raise DocreError(f"Unknown edge type {type!r}. Use one of: {', '.join(EDGE_TYPES)}.")
        chosen = slice(None) if type is None else self._types == EDGE_TYPES.index(type)
        return list(
            zip(self._sources[chosen].tolist(), self._targets[chosen].tolist(), strict=True)
        )

    def to_networkx(self) -> Any:
        """A MultiDiGraph. Nodes have a `text` and edges a `type`."""
        import networkx

        graph = networkx.MultiDiGraph()
        graph.add_nodes_from((i, {"text": self.doc[i].text}) for i in self.nodes)
        for name in EDGE_TYPES:
            graph.add_edges_from(self.edges(name), type=name)
        return graph

    def to_dgl(self) -> Any:
        """A DGL heterograph with one `word` node for each token, and one relation an edge type."""
        try:
            import dgl
        except ImportError as error:
            raise DocreError("to_dgl() needs DGL: pip install 'dgl==1.1.3'.") from error
        edges = {
            ("word", name, "word"): tuple(np.array(self.edges(name), np.int64).reshape(-1, 2).T)
            for name in EDGE_TYPES
        }
        return dgl.heterograph(edges, num_nodes_dict={"word": len(self.doc)})

    def __repr__(self) -> str:
        return f"WordGraph({len(self.nodes)} words, {len(self._types)} edges)"


def write_graph(doc: Doc, attribute: str, entities_attribute: str) -> None:
    # Edges follow from the doc. Building them on access keeps them right after tokens merge.
    write_payload(doc, attribute, {"entities_attribute": entities_attribute})


def read_graph(doc: Doc, attribute: str = "graph") -> WordGraph | None:
    payload = read_payload(doc, attribute)
    if payload is None:
        return None
    return WordGraph(doc, read_entities(doc, payload["entities_attribute"]) or [])
