"""The words in, around and between mentions, hashed for the linear model."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from .arrays import Array
from .mentions import Mentions
from .words import Words

_NEIGHBOURS = 2
_MAX_BETWEEN = 11


def hashed_cues(words: Words, mentions: Mentions, n_buckets: int) -> Array:
    """Rows of head, tail and bucket. A cue of one entity has it as both head and tail.

    Buckets count from 1, since 0 is padding.
    """
    by_pair: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for head, tail, cues in _cues(words, mentions):
        by_pair[head, tail].update(cues)
    rows = [
        (*pair, 1 + hash_string(cue) % n_buckets)
        for pair, cues in by_pair.items()
        for cue in sorted(cues)
    ]
    return np.array(rows, dtype=np.int64)


def _cues(words: Words, mentions: Mentions) -> Iterator[tuple[int, int, list[str]]]:
    texts = [text.casefold() for text in words.texts]
    columns = mentions.starts, mentions.ends, mentions.entities, words.sentences[mentions.starts]
    spans = list(zip(*(column.tolist() for column in columns), strict=True))
    first_names: dict[int, str] = {}
    for row, (start, end, entity, sentence) in enumerate(spans):
        name = " ".join(texts[start:end])
        first_names.setdefault(entity, name)
        before = [f"before {text}" for text in texts[max(start - _NEIGHBOURS, 0) : start]]
        after = [f"after {text}" for text in texts[end : end + _NEIGHBOURS]]
        yield entity, entity, [f"name {name}", f"last {texts[end - 1]}", *before, *after]
        for other_start, _, other, other_sentence in spans[row + 1 :]:
            if other_sentence != sentence or other_start - end > _MAX_BETWEEN:
                break
            if other != entity:
                yield entity, other, [f"onward {text}" for text in texts[end:other_start]]
                yield other, entity, [f"back {text}" for text in texts[end:other_start]]
    for head, tail in permutations(first_names, 2):
        yield head, tail, [f"names {first_names[head]}|{first_names[tail]}"]
