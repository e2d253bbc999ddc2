# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""Questions about Chinese words, and the pauses between them."""

from collections.abc import Sequence
from itertools import takewhile

from ..tree import UNPARSED, Word
from . import lexicon


def segments_of(words: Sequence[Word]) -> list[list[Word]]:
    """The stretches between commas and semicolons, without brackets and final punctuation."""
    segments: list[list[Word]] = [[]]
    for word in words:
        if word.text in lexicon.PAUSES or (word.text in lexicon.STOPS and word is words[-1]):
            segments.append([])
        elif word.tag != UNPARSED:
            if word.text in ("并", "并且", "且", "但", "而且") and _joins_predicates(
                segments[-1], words[word.i + 1 : word.i + 16]
            ):
                segments.append([])
            segments[-1].append(word)
    return [segment for segment in segments if segment]


def _joins_predicates(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """As in "辞职并移居A", but not "A设计并建造的B" or "并不"."""
    after = list(takewhile(lambda word: word.text not in lexicon.PAUSES, after))
    if len(before) < 2 or len(after) < 2 or after[0].text[0] in "不非没无未":
        return False
    first_verb = next((i for i, word in enumerate(after) if is_verb(word)), None)
    if first_verb is None or any(map(is_de, after[first_verb : first_verb + 2])):
        return False
    return any(map(is_verb, before[-16:-1])) and not is_verb(before[-1])


def without_links(segment: list[Word]) -> list[Word]:
    start = 0
    while start < len(segment) - 1 and _is_link(segment[start], segment[start + 1]):
        start += 1
    return segment[start:]


def _is_link(word: Word, following: Word) -> bool:
    if word.text in ("更", "同时"):
        return following.tag in ("VV", "AD", "P", "VC")
    if word.text == "又" and following.text[0] in "称名叫译作":
        return False
    return word.text in lexicon.LINKS or word.text in lexicon.NOT_ONLY


def text_of(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words)


def is_verb(word: Word) -> bool:
    return word.tag in ("VV", "VC", "VE", "VA")


def is_noun(word: Word) -> bool:
    return word.tag in ("NN", "NR", "PN", "FW")


def is_de(word: Word) -> bool:
    return word.text in lexicon.DE


def is_question(words: Sequence[Word]) -> bool:
    return words[-1].text in ("？", "?")
