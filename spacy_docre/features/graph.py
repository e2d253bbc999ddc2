"""The word graph of Wu and Kong (2021), as edge lists."""

import numpy as np

from .arrays import Array
from .mentions import Mentions
from .words import Words

EDGE_TYPES = ("dependency", "reverse_dependency", "coreference", "adjacent_sentence", "self")


def build_edges(words: Words, mentions: Mentions) -> tuple[Array, Array, Array]:
    """Sources, targets, and types as places in EDGE_TYPES."""
    own = np.arange(len(words))
    dependents = np.flatnonzero(words.heads != own)
    heads = words.heads[dependents]
    roots = np.flatnonzero(words.heads == own)
    # With no parse every word is its own head, so a sentence's first word stands for its root.
    roots = roots[np.unique(words.sentences[roots], return_index=True)[1]]
    edges = [
        (heads, dependents),
        (dependents, heads),
        _both_ways(*_coreferent_words(words, mentions)),
        _both_ways(roots[:-1], roots[1:]),
        (own, own),
    ]
    sources, targets = (np.concatenate(side) for side in zip(*edges, strict=True))
    return sources, targets, np.repeat(np.arange(len(edges)), [len(side) for side, _ in edges])


def _coreferent_words(words: Words, mentions: Mentions) -> tuple[Array, Array]:
    """Links from each mention's root to that of the entity's next mention.

    A chain keeps the number of edges linear, where linking all pairs would not.
    """
    heads = words.heads.tolist()
    chained = mentions[np.argsort(mentions.entities, kind="stable")]
    spans = map(range, chained.starts.tolist(), chained.ends.tolist())
    roots = np.array([_root_of(span, heads) for span in spans], dtype=np.int64)
    linked = (np.diff(chained.entities) == 0) & (np.diff(roots) != 0)
    return roots[:-1][linked], roots[1:][linked]


def _root_of(span: range, heads: list[int]) -> int:
    return next((i for i in reversed(span) if heads[i] == i or heads[i] not in span), span[-1])


def _both_ways(left: Array, right: Array) -> tuple[Array, Array]:
    return np.concatenate([left, right]), np.concatenate([right, left])
