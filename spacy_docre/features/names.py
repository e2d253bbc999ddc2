"""How alike the wording of two mentions is."""

import re
from functools import lru_cache

import numpy as np

from .arrays import Array
from .mentions import Mentions
from .words import LOWER, Words

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_COMPARED_WORDS = 5
_STEM_LENGTH = 4


class Names:
    """Each mention's wording as integer keys, so that any pairs compare in one array step."""

    def __init__(self, words: Words, mentions: Mentions) -> None:
        ids: dict[str, int] = {"": 0}
        shapes = words.shapes.tolist()
        rows = []
        for start, end in zip(mentions.starts.tolist(), mentions.ends.tolist(), strict=True):
            keys = _keys_of(tuple(words.texts[start:end]), tuple(shapes[start:end]))
            rows.append([ids.setdefault(key, len(ids)) for key in keys])
        table = np.array(rows, dtype=np.int32).reshape(-1, 7 + _COMPARED_WORDS)
        self.exact, self.plain, self.first, self.last = table[:, :4].T
        self.stem, self.initials, self.numbers = table[:, 4:7].T
        self.words = table[:, 7:]
        self.lengths = (self.words > 0).sum(-1)

    def compare(self, a: Array, b: Array) -> dict[str, Array]:
        """Values from 0 to 1 for the mentions at `a` and `b`, which have the same shape."""
        words_a, words_b = self.words[a], self.words[b]
        # A name's words are distinct, so each match is one shared word.
        matches = np.where(words_a > 0, words_a, -1)[..., None] == words_b[..., None, :]
        shared = np.count_nonzero(matches.reshape(*a.shape, _COMPARED_WORDS**2), axis=-1)
        length_a, length_b = self.lengths[a], self.lengths[b]
        return {
            "exact": self.exact[a] == self.exact[b],
            "plain": self.plain[a] == self.plain[b],
            "first": self.first[a] == self.first[b],
            "last": self.last[a] == self.last[b],
            "stem": self.stem[a] == self.stem[b],
            "acronym": (self.initials[a] == self.plain[b]) | (self.initials[b] == self.plain[a]),
            "numbers": self.numbers[a] != self.numbers[b],
            "inside": shared >= length_a,
            "around": shared >= length_b,
            "share_a": shared / length_a,
            "share_b": np.minimum(shared / length_b, 1),
        }


@lru_cache(maxsize=10_000)
def _keys_of(texts: tuple[str, ...], shapes: tuple[int, ...]) -> list[str]:
    exact = " ".join(texts)
    folded = [_NOT_ALPHANUMERIC.sub("", text.casefold()) for text in texts]
    # Lower-case words in a capitalised name ("the", "of") do not tell names apart.
    parts = [part for part, shape in zip(folded, shapes, strict=True) if part and shape != LOWER]
    parts = parts or [part for part in folded if part] or [exact]
    distinct = list(dict.fromkeys(parts))[:_COMPARED_WORDS]
    return [
        exact,
        "".join(folded) or exact,
        parts[0],
        parts[-1],
        parts[0][:_STEM_LENGTH],
        "".join(part[0] for part in parts) if len(parts) > 1 else "",
        " ".join(part for part in parts if part.isdigit()),
        *distinct,
        *[""] * (_COMPARED_WORDS - len(distinct)),
    ]
