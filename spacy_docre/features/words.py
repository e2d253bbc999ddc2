"""A doc's visible tokens, with their offsets, sentences and parse."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import HEAD, IDX, ORTH, SENT_START
from spacy.tokens import Doc

from .arrays import Array

Offsets = tuple[int, int]
"""Start and exclusive end, in characters."""

LOWER, TITLE, UPPER, MIXED, NUMERIC, OTHER = range(1, 7)
_INVISIBLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp", "Zs"})
# Or else all of a text with no full stops would be the evidence for each of its facts.
_MAX_GUESSED_SENTENCE = 256
_NARROWEST_WRAP, _WRAP_SLACK = 40, 12
_FINAL_MARKS = '.!?"\u3002\uff01\uff1f'
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass
class Words:
    """One row a word. Tokens that are only white space or invisible marks are left out."""

    texts: list[str]
    tokens: Array
    start_chars: Array
    end_chars: Array
    shapes: Array
    sentences: Array
    """The number of each word's sentence, counted from 0 with no gaps."""
    paragraphs: Array
    """Rises at each blank line."""
    breaks: Array
    """Whether only a line break parts the word from the one before, as after a heading."""
    heads: Array
    """Each word's syntactic head. A root, and any word of an unparsed doc, is its own."""

    def __len__(self) -> int:
        return len(self.texts)

    @classmethod
    def from_doc(cls, doc: Doc) -> "Words":
        orths, offsets, heads, sentence_starts = doc.to_array([ORTH, IDX, HEAD, SENT_START]).T
        strings = doc.vocab.strings
        forms = map(_form_of, map(strings.__getitem__, orths.tolist()))
        texts, *columns = list(zip(*forms, strict=True)) or [()] * len(_Form._fields)
        shapes, starts, ends, line_breaks = np.array(columns, dtype=np.int64)
        tokens = np.flatnonzero(shapes)
        paragraphs = np.cumsum(line_breaks > 1)[tokens]
        if doc.has_annotation("SENT_START"):
            boundaries = np.cumsum(sentence_starts == 1)[tokens]
        else:
            guesses = np.array(_sentencizer().predict([doc])[0], dtype=bool)
            boundaries = np.cumsum(guesses)[tokens] + paragraphs
            places = np.arange(len(tokens)) - np.searchsorted(boundaries, boundaries)
            boundaries += np.cumsum(places % _MAX_GUESSED_SENTENCE == 0)

        word_of_token = np.full(len(doc), -1)
        word_of_token[tokens] = own = np.arange(len(tokens))
        head_words = word_of_token[tokens + heads.astype(np.int64)[tokens]]
        offsets = offsets.astype(np.int64)
        words = cls(
            texts=list(filter(None, texts)),
            tokens=tokens,
            start_chars=(offsets + starts)[tokens],
            end_chars=(offsets + ends)[tokens],
            shapes=shapes[tokens],
            sentences=np.unique(boundaries, return_inverse=True)[1],
            paragraphs=paragraphs,
            breaks=np.zeros(len(tokens), dtype=bool),
            heads=np.where(head_words < 0, own, head_words),
        )
        words._mark_breaks(np.cumsum(line_breaks)[tokens])
        return words

    def _mark_breaks(self, lines: Array) -> None:
        """A line that is about as long as its paragraph's longest was wrapped, not ended."""
        firsts = np.flatnonzero(np.diff(lines)) + 1
        if not len(firsts):
            return
        bounds = np.concatenate([[0], firsts, [len(self)]])
        lengths = self.end_chars[bounds[1:] - 1] - self.start_chars[bounds[:-1]]
        widths = np.full(self.paragraphs[-1] + 1, _NARROWEST_WRAP)
        np.maximum.at(widths, self.paragraphs[bounds[:-1]], lengths)
        room = widths[self.paragraphs[firsts]] - lengths[:-1] - _WRAP_SLACK
        fitted = self.end_chars[firsts] - self.start_chars[firsts] < room
        ended = fitted & (self.shapes[firsts] != LOWER)
        ended |= self.paragraphs[firsts] != self.paragraphs[firsts - 1]
        unmarked = [self.texts[i - 1][-1] not in _FINAL_MARKS for i in firsts.tolist()]
        self.breaks[firsts] = ended & unmarked

    def between(self, start: int, end: int) -> "Words":
        """These words as if they stood alone. Offsets still point into the whole doc."""
        part = slice(start, end)
        heads = self.heads[part] - start
        return Words(
            self.texts[part],
            self.tokens[part],
            self.start_chars[part],
            self.end_chars[part],
            self.shapes[part],
            self.sentences[part] - self.sentences[start],
            self.paragraphs[part],
            self.breaks[part],
            np.where((heads >= 0) & (heads < len(heads)), heads, np.arange(len(heads))),
        )

    def sentence_bounds(self) -> Array:
        """The first word of each sentence, and then the number of words."""
        return np.append(np.flatnonzero(np.diff(self.sentences, prepend=-1)), len(self))

    def sentence_offsets(self) -> list[Offsets]:
        bounds = self.sentence_bounds()
        return self.offsets(bounds[:-1], bounds[1:])

    def offsets(self, starts: Array, ends: Array) -> list[Offsets]:
        """Character offsets of word ranges."""
        pairs = zip(
            self.start_chars[starts].tolist(), self.end_chars[ends - 1].tolist(), strict=True
        )
        return list(pairs)


class _Form(NamedTuple):
    text: str
    shape: int
    """0 for a token with nothing visible."""
    start: int
    end: int
    line_breaks: int


@lru_cache(maxsize=30_000)
def _form_of(token: str) -> _Form:
    if token.isalnum():
        return _Form(token, _shape_of(token), 0, len(token), 0)
    visible = [i for i, char in enumerate(token) if unicodedata.category(char) not in _INVISIBLE]
    if not visible:
        return _Form("", 0, 0, 0, len(f"{token}.".splitlines()) - 1)
    text = "".join(token[i] for i in visible).translate(_PLAIN_QUOTES)
    return _Form(text, _shape_of(text), visible[0], visible[-1] + 1, 0)


def _shape_of(text: str) -> int:
    if not text.isalpha() and any(char.isdigit() for char in text):
        return NUMERIC
    if text.islower():
        return LOWER
    if text.isupper():
        return UPPER
    if text.istitle():
        return TITLE
    return MIXED if any(char.isalpha() for char in text) else OTHER


@cache
def _sentencizer() -> Any:
    from spacy.pipeline import Sentencizer

    return Sentencizer()
