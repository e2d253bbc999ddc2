"""A parsed sentence as plain objects, and the way back from its words to characters."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..annotations.pieces import Piece, joined

UNPARSED = "UNPARSED"
"""The tag of a word that the parser is not shown."""

_CLINGS_LEFT = frozenset({",", ".", ";", ":", "!", "?", ")", "]", "'s", "\u2019s", "%"})


class Word:
    """A visible token. `start` and `end` count characters in the text that was parsed.

    text: In lower case, and for Chinese in simplified script.
    name: A number that the words of one named entity share, or 0.
    is_inserted: Whether the simplifier added it.
    """

    __slots__ = (
        "children",
        "dep",
        "end",
        "head",
        "i",
        "is_inserted",
        "name",
        "start",
        "tag",
        "text",
    )

    def __init__(self, i: int, text: str, start: int, tag: str = "", dep: str = "") -> None:
        self.i, self.text, self.tag, self.dep, self.name = i, text.lower(), tag, dep, 0
        self.start, self.end = start, start + len(text)
        self.is_inserted = False
        self.head: Word | None = None
        self.children: list[Word] = []

    def kids(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def kid(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self, skip: Callable[["Word"], bool] | None = None) -> list["Word"]:
        """It and all below it in text order, less the branches that `skip` picks."""
        found = [self]
        for word in found:
            found += [child for child in word.children if not (skip and skip(child))]
        return in_order(found)

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"


Item = Word | str
"""A word of the sentence, or an inserted one."""


class Fact(NamedTuple):
    subject: Sequence[Item]
    predicate: Sequence[Item]
    object: Sequence[Item]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def in_order(words: Iterable[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.i)


def pieces_of(items: Iterable[Item], gap: str) -> list[Piece]:
    """Neighbours in the text keep what stands between them. Others are joined by `gap`."""
    pieces: list[Piece] = []
    last: Item | None = None
    for item in items:
        if isinstance(item, Word) and isinstance(last, Word) and item.i == last.i + 1:
            pieces.append((last.end, item.end))
        else:
            if last is not None and text_of_item(item) not in _CLINGS_LEFT:
                pieces.append(gap)
            pieces.append(item if isinstance(item, str) else (item.start, item.end))
        last = item
    return joined(pieces)


def text_of_item(item: Item) -> str:
    return item if isinstance(item, str) else item.text
