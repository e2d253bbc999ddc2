"""Clauses and triples as the ids that the copying network reads and writes."""

from collections.abc import Iterator, Sequence

from ...ml.copier import Token
from ...nn.copier import MARKS
from ..tree import Fact, Item, Word
from .tokens import word_class

BREAK, SLOT, ALSO = 3, 4, 5
"""They stand between clauses or triples, between a triple's parts, and between its objects."""
INSERTED = {"是": 6, "的": 7}
_TEXT_OF_ID = {number: text for text, number in INSERTED.items()}


def tokens_of(words: Sequence[Word]) -> list[Token]:
    """words: As `words_of` gives them, before a tagger has seen them."""
    return [
        Token(w.text, (w.tag or word_class(w.text), f"{min(len(w.text), 8)} {_initial(w)}"))
        for w in words
    ]


def _initial(word: Word) -> str:
    return "ascii" if word.text[0].isascii() else "dotted" if "·" in word.text else ""


def ids_of(items: Sequence[Item]) -> list[int]:
    ids: list[int] = []
    for item in items:
        if isinstance(item, str):
            ids.append(INSERTED[item])
            continue
        opening = MARKS + 2 * (item.i + 1)
        if ids[-1:] == [opening - 1]:
            ids[-1] = opening + 1
        else:
            ids += [opening, opening + 1]
    return ids


def clauses_in(ids: list[int], words: Sequence[Word]) -> list[list[Item]]:
    return [_items_in(part, words) for part in _parts(ids, BREAK)]


def facts_in(ids: list[int], words: Sequence[Word]) -> Iterator[Fact]:
    for part in _parts(ids, BREAK):
        if len(slots := _parts(part, SLOT)) == 3:
            subject, predicate = (_items_in(slot, words) for slot in slots[:2])
            for object_ in _parts(slots[2], ALSO) if subject and predicate else ():
                yield Fact(subject, predicate, _items_in(object_, words))


def _parts(ids: list[int], mark: int) -> list[list[int]]:
    parts: list[list[int]] = [[]]
    for number in ids:
        if number == mark:
            parts.append([])
        else:
            parts[-1].append(number)
    return [part for part in parts if part]


def _items_in(ids: list[int], words: Sequence[Word]) -> list[Item]:
    items: list[Item] = []
    first = 0
    for number in ids:
        place, closes = divmod(number - MARKS, 2)
        if number in _TEXT_OF_ID:
            items.append(_TEXT_OF_ID[number])
        elif number >= MARKS and closes:
            items += words[first:place]
        elif number >= MARKS:
            first = place - 1
    return items
