"""Mentions as ranges of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .words import Offsets, Words

MAX_MENTION_LENGTH = 16
"""The most words that a found mention has, unless the model's config says otherwise."""


@dataclass
class Mentions:
    """One row a mention, in text order. A span that names two entities has two rows."""

    starts: Array
    ends: Array
    entities: Array

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Array) -> "Mentions":
        return Mentions(self.starts[rows], self.ends[rows], self.entities[rows])

    @classmethod
    def at(cls, words: Words, offsets: Sequence[Sequence[Offsets]]) -> "Mentions":
        """From each entity's character offsets: the words they touch. Blank spans get no row."""
        rows = [(start, end, i) for i, spans in enumerate(offsets) for start, end in spans]
        start_chars, end_chars, entities = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        starts = np.searchsorted(words.end_chars, start_chars, side="right")
        ends = np.searchsorted(words.start_chars, end_chars)
        order = np.lexsort((ends, starts))
        return cls(starts, ends, entities)[order[(starts < ends)[order]]]

    def sample_words(self) -> Array:
        """Four evenly spaced words of each mention, from its first to its last."""
        last = (self.ends - self.starts - 1)[:, None]
        return self.starts[:, None] + (np.arange(4) * last + 1) // 3


def possible_spans(words: Words, starts: Array, max_length: int) -> Array:
    """Starts x lengths: whether the span stays inside the doc and inside one paragraph."""
    lasts = starts[:, None] + np.arange(max_length)
    paragraphs = np.append(words.paragraphs, np.full(max_length, -1))
    possible: Array = paragraphs[lasts] == words.paragraphs[starts, None]
    return possible
