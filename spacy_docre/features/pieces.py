"""Word pieces, in overlapping windows that fit the encoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, Inputs
from .words import Words

# A pasted URL or hash must not fill a window. Only its later pieces go unread.
MAX_PIECES_PER_WORD = 32


@dataclass
class Window:
    inputs: Inputs
    kept: slice
    """Which of the window's words take their vector from it. Each word has one such window."""


def cut_windows(words: Words, tokenizer: Any, settings: dict[str, Any]) -> Iterator[Window]:
    """Cover all words. Each kept word sees at least `margin` pieces of context on both sides."""
    pieces, owners = _word_pieces(words, tokenizer, settings["unknown_id"])
    bounds = np.searchsorted(owners, np.arange(len(words) + 1))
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
            "shapes": np.concatenate([[0], words.shapes[owners[part]], [0]]),
            "first_pieces": local[:-1],
            "last_pieces": local[1:] - 1,
        }
        yield Window(inputs, slice(kept_start - start, kept_end - start))
        kept_start = kept_end


def _word_pieces(words: Words, tokenizer: Any, unknown_id: int) -> tuple[Array, Array]:
    """Piece ids, and the word of each. Every word gets at least one piece."""
    encoding = tokenizer.encode(words.texts, is_pretokenized=True, add_special_tokens=False)
    pieces = np.array(encoding.ids, dtype=np.int64)
    owners = np.array(encoding.word_ids, dtype=np.int64)
    missing = np.flatnonzero(np.bincount(owners, minlength=len(words)) == 0)
    places = np.searchsorted(owners, missing)
    pieces, owners = np.insert(pieces, places, unknown_id), np.insert(owners, places, missing)
    early = np.arange(len(owners)) - np.searchsorted(owners, owners) < MAX_PIECES_PER_WORD
    return pieces[early], owners[early]
