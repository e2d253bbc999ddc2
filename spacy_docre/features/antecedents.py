"""The earlier mentions that each mention may be linked to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Inputs, bucket
from .mentions import Mentions
from .names import Names
from .words import Words

_RECENT_MENTIONS = 40
_MENTIONS_PER_BLOCK = 512


@dataclass
class Candidates:
    """A block of mentions, each with its possible antecedents."""

    anaphors: Array
    antecedents: Array
    """Anaphors x candidates, padded with -1."""
    inputs: Inputs
    """The linker's input: one row for each place in `antecedents` that is not padding."""


def find_candidates(words: Words, mentions: Mentions, names: Names) -> Iterator[Candidates]:
    """Recent mentions, and from further back the last with a matching name or end word."""
    own = np.arange(len(mentions))
    distant = np.stack(
        [
            _last_match(names.plain, names.plain),
            _last_match(names.last, names.last),
            _last_match(names.first, names.first),
            _last_match(names.plain, names.initials),
        ],
        axis=1,
    )
    distant[distant >= own[:, None] - _RECENT_MENTIONS] = -1
    distant.sort(axis=1)
    distant[:, 1:][np.diff(distant, axis=1) == 0] = -1
    sample_words = mentions.sample_words()
    sentences = words.sentences[mentions.starts]

    for start in range(1, len(mentions), _MENTIONS_PER_BLOCK):
        anaphors = own[start : start + _MENTIONS_PER_BLOCK]
        recent = np.maximum(anaphors[:, None] - np.arange(1, _RECENT_MENTIONS + 1), -1)
        antecedents = np.concatenate([recent, distant[anaphors]], axis=1)
        rows, columns = np.nonzero(antecedents >= 0)
        later, earlier = anaphors[rows], antecedents[rows, columns]
        used, pairs = np.unique(np.concatenate([later, earlier]), return_inverse=True)
        gaps = np.maximum(mentions.starts[later] - mentions.ends[earlier], 0)
        likeness = [*names.compare(later, earlier).values(), earlier == 0]
        # Training documents are short, so all long distances share the last class seen there.
        distances = [np.minimum(gaps, 160), np.minimum(sentences[later] - sentences[earlier], 7)]
        inputs = {
            "mention_words": sample_words[used],
            "pairs": pairs.reshape(2, -1).T.copy(),
            "likeness": np.stack(likeness, axis=1).astype(np.float32),
            "distances": bucket(np.stack(distances, axis=1)),
        }
        yield Candidates(anaphors, antecedents, inputs)


def _last_match(wanted: Array, offered: Array) -> Array:
    """For each place, the last earlier place that offers the key it wants, or -1."""
    seen: dict[int, int] = {}
    found = []
    for i, (want, offer) in enumerate(zip(wanted.tolist(), offered.tolist(), strict=True)):
        found.append(seen.get(want, -1))
        seen[offer] = i
    return np.array(found, dtype=np.int64)
