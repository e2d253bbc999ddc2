"""Word pieces, in overlapping windows that fit the encoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from .arrays import Inputs
from .words import Words

# A pasted URL or hash must not fill a window. Only its later pieces go unread.
MAX_PIECES_PER_WORD = 32
# Shapes beyond those of words: that of the markers around a window, and a shift for line breaks.
_MARKER, _AFTER_BREAK = 7, 8


@dataclass
class Window:
    inputs: Inputs
    words: slice
    kept: slice
    """Which of the window's words take their vector from it. Each word has one such window."""


def cut_windows(words: Words, tokenizer: Any, settings: dict[str, Any]) -> Iterator[Window]:
    """Cover all words. Each kept word sees at least `margin` pieces of context on both sides."""
    by_word = [_pieces_of(word, tokenizer, settings["unknown_id"]) for word in words.texts]
    pieces = np.fromiter(chain.from_iterable(by_word), dtype=np.int64)
    counts = list(map(len, by_word))
    shapes, bounds = np.repeat(words.shapes, counts), np.cumsum([0, *counts])
    shapes[bounds[:-1][words.breaks]] += _AFTER_BREAK
    room = settings["window"] - 2
    margin = room // 8
    kept_start = 0
    while kept_start < len(words):
        start = int(np.searchsorted(bounds, bounds[kept_start] - margin))
        end = int(np.searchsorted(bounds, bounds[start] + room, side="right")) - 1
        kept_end = end
        if end < len(words):
            kept_end = max(kept_start + 1, int(np.searchsorted(bounds, bounds[end] - margin)))
        part = slice(bounds[start], bounds[end])
        local = bounds[start : end + 1] - bounds[start] + 1
        inputs = {
            "pieces": np.concatenate([[settings["start_id"]], pieces[part], [settings["end_id"]]]),
            "shapes": np.concatenate([[_MARKER], shapes[part], [_MARKER]]),
            "first_pieces": local[:-1],
            "last_pieces": local[1:] - 1,
        }
        yield Window(inputs, slice(start, end), slice(kept_start - start, kept_end - start))
        kept_start = kept_end


@lru_cache(maxsize=30_000)
def _pieces_of(word: str, tokenizer: Any, unknown_id: int) -> list[int]:
    """Every word gets at least one piece."""
    pieces: list[int] = tokenizer.encode([word], is_pretokenized=True, add_special_tokens=False).ids
    return pieces[:MAX_PIECES_PER_WORD] or [unknown_id]
