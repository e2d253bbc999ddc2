"""Decodes the tagger's scores into mentions."""

from typing import Any

import numpy as np

from ..features.arrays import Array
from ..features.mentions import possible_spans
from ..features.words import Words
from .queries import Group
from .stages import RunStage

_WORDS_AT_ONCE = 1024
_THRESHOLD = 0.5


def find_mentions(
    run: RunStage, vectors: Array, words: Words, settings: dict[str, Any]
) -> list[Group]:
    """The likely spans. They overlap only if the model's training data had nested mentions."""
    max_length = settings["tagger"]["max_length"]
    parts = [
        vectors[start : start + _WORDS_AT_ONCE + max_length]
        for start in range(0, len(words), _WORDS_AT_ONCE)
    ]
    logits = np.concatenate([run("tagger", {"words": part})[0][:_WORDS_AT_ONCE] for part in parts])
    # With classes first, the sum runs over whole rows, which is several times as fast.
    by_class = np.ascontiguousarray(logits.transpose(2, 0, 1))
    odds = np.exp(np.minimum(by_class[1:] - by_class[0], 50)).sum(0)
    likely = (odds > _THRESHOLD / (1 - _THRESHOLD)) & possible_spans(words, max_length)
    starts, extras = np.nonzero(likely)
    if not settings.get("nested"):
        kept = _without_overlaps(starts, starts + extras + 1, odds[starts, extras], len(words))
        starts, extras = starts[kept], extras[kept]
    offsets = words.offsets(starts, starts + extras + 1)
    labels = [settings["types"][i] for i in logits[starts, extras, 1:].argmax(-1).tolist()]
    return [Group([pair], label, open=True) for pair, label in zip(offsets, labels, strict=True)]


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
