"""Checks that what the network wrote keeps each word that denies, weakens or attributes it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..tree import Item, Word
from . import lexicon
from .tokens import word_class

_LIMITS = lexicon.NEGATIONS | lexicon.MODALS | lexicon.HEDGES | lexicon.INTENDING_VERBS
_FRAMES = lexicon.CONDITIONS | lexicon.REPORTING_VERBS | {"的话", "否则"}
_SOURCES = lexicon.HEDGES - {"约", "大约"}
_AFFIRMING = lexicon.NOT_ONLY | lexicon.LINKS | lexicon.NOT_NEGATIONS
_NAMING = ("为", "作", "做", "之")


class Scope(NamedTuple):
    word: Word
    governed: Sequence[Word]


def keeps_meaning(statements: Sequence[Collection[Item]], limits: Iterable[Scope]) -> bool:
    """Whether each statement holds the limiting words that govern any of its own."""
    return all(
        scope.word in statement or not any(word in statement for word in scope.governed)
        for scope in limits
        for statement in statements
    )


def scopes(words: Sequence[Word]) -> Iterator[Scope]:
    for i, word in enumerate(words):
        after = words[i + 1 :]
        if is_frame(word, words):
            closes = not after or after[0].text in lexicon.STOPS or word.text == "的话"
            yield Scope(word, words if closes or word.text in lexicon.CONDITIONS else after)
        elif word.text in lexicon.OR:
            yield Scope(word, [*_to_the_pause(words[:i][::-1]), *_to_the_pause(after)])
        elif word.text in _LIMITS or _negates(word):
            governed = _to_the_pause(after)
            rest = after[len(governed) :]
            shares = (
                word.text in lexicon.SHARED_LIMITS and rest and rest[0].text in lexicon.GOING_ON
            )
            yield Scope(word, [*governed, *_to_the_pause(rest)] if shares else governed)


def is_frame(word: Word, words: Sequence[Word]) -> bool:
    """Whether it makes a claim or a condition of more than its own phrase."""
    if word.text == "称":
        before, following = words[max(word.i - 1, 0)], words[min(word.i + 1, len(words) - 1)]
        return following.text not in _NAMING and word_class(before.text) not in ("d", "p", "c")
    opens = not word.i or words[word.i - 1].text in lexicon.PAUSES
    is_source = word.text[0] == "据" or word.text in _SOURCES
    return word.text in _FRAMES or (opens and (is_source or word.text == "如"))


def _negates(word: Word) -> bool:
    return (
        word.text[0] in "不未没无"
        and word.text not in _AFFIRMING
        and not word_class(word.text).startswith(("ns", "nr"))
    )


def _to_the_pause(words: Sequence[Word]) -> Sequence[Word]:
    """With the pause. One at the very start does not count."""
    ends = (i + 1 for i, word in enumerate(words) if i and word.text in lexicon.PAUSES)
    return words[: next(ends, len(words))]
