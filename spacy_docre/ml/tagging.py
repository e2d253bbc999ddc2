"""Decodes the tagger's scores into mentions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..features.arrays import Array
from ..features.mentions import possible_spans
from ..features.words import Words
from .queries import Group
from .stages import RunStage

_WORDS_AT_ONCE = 1024
_LEAST_ODDS = 1.5
_SURE_ODDS, _REPEAT_ODDS = 4.0, 5.0


def find_mentions(
    run: RunStage, vectors: Array, words: Words, settings: dict[str, Any]
) -> list[Group]:
    """The likely spans. They overlap only if the model's training data had nested mentions."""
    max_length = settings["tagger"]["max_length"]
    parts = []
    for first in range(0, len(words), _WORDS_AT_ONCE):
        own, logits = run("tagger", {"words": vectors[first : first + _WORDS_AT_ONCE + max_length]})
        parts.append((first + own[own < _WORDS_AT_ONCE], logits[own < _WORDS_AT_ONCE]))
    openings, logits = map(np.concatenate, zip(*parts, strict=True))
    odds = np.exp(np.minimum(logits[..., 1:] - logits[..., :1], 50)).sum(-1)
    _favour_repeats(odds, openings, words)
    likely = (odds > _LEAST_ODDS) & possible_spans(words, openings, max_length)
    rows, extras = np.nonzero(likely)
    starts = openings[rows]
    if not settings["nested"]:
        kept = _without_overlaps(starts, starts + extras + 1, odds[rows, extras], len(words))
        rows, starts, extras = rows[kept], starts[kept], extras[kept]
    offsets = words.offsets(starts, starts + extras + 1)
    labels = [settings["types"][i] for i in logits[rows, extras, 1:].argmax(-1).tolist()]
    return [Group([pair], label, open=True) for pair, label in zip(offsets, labels, strict=True)]


def _favour_repeats(odds: Array, openings: Array, words: Words) -> None:
    """A doubtful span is likelier if the same words are a sure mention elsewhere."""

    def spans(chosen: Array) -> Iterator[tuple[int, int, str]]:
        rows, extras = np.nonzero(chosen)
        places = zip(rows.tolist(), extras.tolist(), openings[rows].tolist(), strict=True)
        return ((row, extra, " ".join(words.texts[i : i + extra + 1])) for row, extra, i in places)

    sure = {text for _, _, text in spans(odds > _SURE_ODDS)}
    for row, extra, text in spans((odds > _LEAST_ODDS / _REPEAT_ODDS) & (odds <= _SURE_ODDS)):
        if text in sure:
            odds[row, extra] *= _REPEAT_ODDS


def _without_overlaps(starts: Array, ends: Array, odds: Array, n_words: int) -> list[int]:
    """Of spans that overlap, the likeliest stays."""
    taken = bytearray(n_words)
    kept = []
    for i in np.argsort(-odds, kind="stable").tolist():
        start, end = int(starts[i]), int(ends[i])
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(i)
    return sorted(kept)
