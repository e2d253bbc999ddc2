"""Turns sentences with clauses or triples into what the copying network should write."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..annotations.pieces import Piece, aligned, length_of
from ..formats.open_gold import GoldSentence, TextTriple
from ..grammar.tree import Item, Word, text_of_item
from ..grammar.zh import lexicon
from ..grammar.zh.copies import ALSO, BREAK, INSERTED, SLOT, ids_of, tokens_of
from ..grammar.zh.script import simplified
from ..grammar.zh.tokens import words_of
from ..ml.copier import Token
from ..scoring.matching import character_f1, characters_of

_CLOSE = 0.7
"""The character F1 below which a label is not made of its text's words, and teaches nothing."""


class Sample(NamedTuple):
    task: str
    tokens: list[Token]
    ids: list[int]


def samples_of(sentence: GoldSentence) -> Iterator[Sample]:
    text = simplified(sentence.text)
    words = words_of(text)
    if sentence.clauses:
        clauses = [simplified(clause).rstrip("。") for clause in sentence.clauses]
        copies = [_items_of(_aligned_from_the_end(clause, text), words) for clause in clauses]
        if all(map(_is_close, copies, clauses)):
            yield Sample("clauses", tokens_of(words), _joined(list(map(ids_of, copies)), BREAK))
    if sentence.triples is not None:
        found = (_slots_of(triple, text, words) for triple in sentence.triples)
        triples = [slots for slots in found if slots]
        if 2 * len(triples) >= len(sentence.triples):
            parts = [
                _joined([*start, _joined([slots[2] for slots in group], ALSO)], SLOT)
                for start, group in groupby(triples, key=lambda slots: slots[:2])
            ]
            yield Sample("triples", tokens_of(words), _joined(parts, BREAK))


def _aligned_from_the_end(clause: str, text: str) -> list[Piece]:
    """So a clause's own stretch is as long as can be, and its subject is only the subject."""
    pieces: list[Piece] = [
        piece[::-1] if isinstance(piece, str) else (len(text) - piece[1], len(text) - piece[0])
        for piece in reversed(aligned(clause[::-1], text[::-1]))
    ]
    if len(pieces) > 1 and isinstance(subject := pieces[0], tuple):
        first_mention = text.find(text[subject[0] : subject[1]])
        pieces[0] = (first_mention, first_mention + length_of(subject))
    return pieces


def _slots_of(triple: TextTriple, text: str, words: list[Word]) -> list[list[int]]:
    """The three parts are aligned as one text, so that a short one is found near the others."""
    parts = [simplified(part) for part in triple]
    pieces: list[list[Piece]] = [[]]
    for piece in aligned("\0".join(parts), text):
        first, *others = piece.split("\0") if isinstance(piece, str) else [piece]
        pieces[-1].append(first)
        pieces += [[other] for other in others]
    slots = [_items_of(slot, words) for slot in pieces]
    return list(map(ids_of, slots)) if all(map(_is_close, slots, parts, [0.6] * 3)) else []


def _items_of(pieces: Sequence[Piece], words: list[Word]) -> list[Item]:
    items: list[Item] = []
    for piece in pieces:
        if isinstance(piece, str):
            items += [character for character in piece if character in INSERTED]
            continue
        low, high = piece
        shares = ((w, (min(w.end, high) - max(w.start, low)) / (w.end - w.start)) for w in words)
        least = 0.5 if length_of(piece) > 1 or len(pieces) < 3 else 1
        taken = [word for word, share in shares if share >= least and [word] != items[-1:]]
        if len(taken) == 1 and taken[0].text in INSERTED and len(pieces) > 1:
            items.append(taken[0].text)
        else:
            items += taken
    while items and text_of_item(items[-1]) in lexicon.PAUSES | lexicon.STOPS:
        items.pop()
    return items


def _is_close(items: list[Item], label: str, least: float = _CLOSE) -> bool:
    copied = characters_of("".join(map(text_of_item, items)))
    return character_f1(copied, characters_of(label.lower())) >= least


def _joined(parts: Sequence[list[int]], mark: int) -> list[int]:
    return [number for part in parts for number in (mark, *part)][1:]
