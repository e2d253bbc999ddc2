"""The reference method: a long modifier leaves its noun and becomes a clause about it.

Only a modifier that describes may leave: one before a name, or before what a thing is said to
be. Where it starts, and whether it is worth a clause, is a learned choice.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..choices import Chooser, Features
from ..tree import Item, Word
from . import lexicon
from .predicate import is_sure_verb
from .segments import Segment
from .tokens import word_class
from .words import is_de, is_noun, is_verb, text_of

_MAX_WORDS = 20
_MIN_SHARE = 0.3
"""Below one half, since a right split mends two clauses and a wrong one often spoils one."""
_SURE = 3.0
"""Added to the score of a split that grammar alone vouches for."""
_DESCRIBING_VERBS = lexicon.OFFICE_VERBS - lexicon.COPULAS | {"位于", "身为", "作为", "来自"}


class Split(NamedTuple):
    gone: list[Word]
    """The words that leave their clause."""
    clause: list[Item]
    features: Features
    is_sure: bool = False


def chosen_splits(segment: Segment, subject: Sequence[Item], chooser: Chooser) -> list[Split]:
    chosen: list[Split] = []
    taken: set[Word] = set()
    for splits in possible_splits(segment, subject):
        scores = chooser.scores([split.features for split in splits])
        odds = [
            math.exp(s + _SURE * split.is_sure) for s, split in zip(scores, splits, strict=True)
        ]
        best = splits[odds.index(max(odds))]
        if max(odds) / (1 + sum(odds)) >= _MIN_SHARE and taken.isdisjoint(best.gone):
            chosen.append(best)
            taken.update(best.gone)
    return chosen


def possible_splits(segment: Segment, subject: Sequence[Item]) -> Iterator[list[Split]]:
    """For each place where a modifier ends, the splits that differ in where it starts."""
    words = segment.words
    for i in reversed(range(1, len(words))):
        splits: list[Split] = []
        if _starts_name(words, i):
            splits = list(_titles(segment, i))
        elif words[i].text == "的" and i + 1 < len(words):
            splits = list(_descriptions(segment, i, subject))
        if splits:
            yield splits


def _is_name(word: Word) -> bool:
    return word.tag == "NR" or (word.tag == "NN" and word_class(word.text)[:2] in ("", "nr"))


def _is_title(word: Word) -> bool:
    is_calling = len(word.text) > 2 and word.text[-1] in "家员师者" and word.text[-2:] != "国家"
    return word.text in lexicon.TITLES or is_calling


def _is_person(name: Word) -> bool:
    return name.text[0].isalpha() and word_class(name.text)[:2] in ("", "nr")


def _starts_name(words: Sequence[Word], i: int) -> bool:
    return _is_name(words[i]) and (words[i - 1].tag == "NN" or _is_title(words[i - 1]))


def _noun_end(words: Sequence[Word], start: int) -> int:
    end = start
    while end < len(words) and end - start < _MAX_WORDS and _is_nominal(words[end]):
        end += 1
    return end


def _is_nominal(word: Word) -> bool:
    return word.tag in ("NN", "NR", "JJ") or word_class(word.text) == "n"


def _starts(segment: Segment, end: int) -> Iterator[int]:
    """A modifier does not reach back over the segment's own verb."""
    for start in reversed(range(max(end - _MAX_WORDS, 0), end)):
        word = segment.words[start]
        if word is segment.predicate.main or word in segment.predicate.verb:
            break
        # In "由A创作的B", 由 belongs to the modifier.
        if (
            start
            and segment.words[start - 1].text == "由"
            and segment.words[start - 1] not in segment.predicate.words
        ):
            continue
        if not (is_de(word) or word.tag in ("PU", "AS", "CC", "LC", "M", "ETC")):
            yield start


def _edges(kind: str, words: Sequence[Word], start: int, end: int) -> Features:
    first, last = words[start], words[end - 1]
    before = words[start - 1] if start else None
    inside = words[start:end]
    marks = "".join(
        "d" if is_de(w) else "v" if is_verb(w) else w.tag[0] * (w.tag in ("P", "CC", "PU"))
        for w in inside
    )
    features = [
        "bias",
        f"size {min(len(text_of(inside)) // 2, 8)}",
        f"marks {marks[:4]}",
        f"first {first.text}",
        f"first {first.tag} {word_class(first.text)}",
        f"last {last.text}",
        f"last9 {last.text[-1]}",
        f"last {last.tag} {word_class(last.text)}",
        f"tags {first.tag} {last.tag} {'v' in marks}",
        f"before {before and before.text}",
        f"edge {before and before.tag} {first.tag}",
        f"before {before and before.tag} {before and word_class(before.text)}",
    ]
    return [f"{kind} {feature}" for feature in features]


def _titles(segment: Segment, at: int) -> Iterator[Split]:
    """ "铁路大亨利兰·史丹福" says that he is a railway magnate."""
    words = segment.words
    end = _noun_end(words, at + 1)
    name, following = words[at:end], words[end] if end < len(words) else None
    if len(name) > 3:
        return
    is_title = _is_title(words[at - 1])
    quoted = not name[0].text[0].isalnum()
    shared = [
        f"name {' '.join(word_class(word.text) for word in name)} {name[-1].tag}",
        f"name {quoted and name[0].text[0]} {'·' in name[0].text} {name[0].text.isascii()}",
        f"name size {min(len(text_of(name)), 7)} {len(name)} {is_title}",
        f"name next {following and following.tag}",
        f"name place {at < segment.start} {is_title}",
    ]
    for start in _starts(segment, at):
        title = words[start:at]
        before = words[start - 1] if start else None
        is_whole = all(map(is_noun, title)) and not (before and before.tag in ("NN", "NR", "JJ"))
        is_sure = is_title and is_whole and len(name) == 1 and _is_person(name[0])
        features = [*shared, *_edges("title", words, start, at), f"whole {is_whole} {is_title}"]
        if (
            word_class(title[-1].text) != "v"
            and not any(word.tag in ("P", "CC", "MSP") for word in title[:1] + title[-3:])
            and not any(word.text in lexicon.PASSIVES for word in title)
            and not any(word.tag in ("VV", "SB", "LB") for word in title[-2:])
        ):
            yield Split(title, [*name, "是", *title], features, is_sure and len(title) > 1)


def _descriptions(segment: Segment, de: int, subject: Sequence[Item]) -> Iterator[Split]:
    words = segment.words
    counted = de + 1 + _counter_length(words, de + 1)
    end = _noun_end(words, counted)
    noun: Sequence[Item] = words[counted:end]
    kind = "kind" if end == len(words) or counted > de + 1 else ""
    if kind and subject and _says_what_it_is(segment, de):
        noun = subject
    elif end > counted and any(map(_is_name, words[counted:end])):
        kind = "name"
        if _starts_name(words, end - 1) and _is_title(words[end - 2]):
            noun = words[end - 1 : end]
        elif not _is_name(words[end - 1]):
            kind = "named"
    else:
        return
    for start in _starts(segment, de):
        modifier, before = words[start:de], words[start - 1] if start else None
        if len(modifier) < 2 or not any(
            is_verb(w) or w.text in _DESCRIBING_VERBS for w in modifier
        ):
            continue
        if before and (before.text in lexicon.NEGATIONS | lexicon.MODALS | lexicon.HEDGES):
            continue
        opens = before is None or before is segment.predicate.main or before.tag in ("M", "P", "LB")
        opens |= before is not None and start > 1 and _counter_length(words, start - 1) == 1
        head, verbal_ends = words[end - 1], (is_sure_verb(modifier[0]), is_sure_verb(modifier[-1]))
        features = [
            *_edges(kind, words, start, de),
            *_edges("any", words, start, de),
            f"{kind} shape {opens} {is_noun(modifier[0])} {verbal_ends}",
            f"{kind} opens {opens} {counted > de + 1}",
            f"{kind} noun {head.tag} {word_class(head.text)} {de < segment.start}",
        ]
        is_set_apart = counted > de + 1 or any(dot in text_of(words[counted:end]) for dot in "·《")
        is_sure = opens and (
            _lacks_only_subject(modifier, kind)
            or (is_set_apart and kind != "named" and any(map(is_sure_verb, modifier)))
        )
        yield Split(words[start : de + 1], _statement(noun, modifier), features, is_sure)


def _counter_length(words: Sequence[Word], i: int) -> int:
    """The number of words in a "一种" or "一座" that starts here."""
    if i + 1 >= len(words) or words[i].text[0] != "一":
        return 0
    if len(words[i].text) == 2 and words[i].text[1] in "种个座部条位名家款本所支首间项类":
        return 1
    return 2 if words[i].text == "一" and words[i + 1].tag == "M" else 0


def _says_what_it_is(segment: Segment, de: int) -> bool:
    predicate = segment.predicate
    if predicate.main is None or predicate.main.text not in lexicon.COPULAS:
        return False
    # In "the first to do so" and "one of those that do so", the modifier is the point.
    ranks = any(w.text[0] in "最首第" or w.text in ("之一", "唯一") for w in predicate.rest)
    return predicate.is_plain and not ranks and segment.words[de] in predicate.rest


def _lacks_only_subject(modifier: Sequence[Word], kind: str) -> bool:
    first = modifier[0]
    if first.text in _DESCRIBING_VERBS:
        return kind != "named"
    if kind != "kind" or len(modifier) < 3:
        return False
    is_made = is_verb(modifier[-1]) and any(word.text == "由" for word in modifier)
    return (
        (first.text in ("在", "于", "由") and is_made)
        or first.text[-1] in "着著"
        or modifier[1].text in ("着", "著")
    )


def _statement(noun: Sequence[Item], modifier: Sequence[Word]) -> list[Item]:
    """The noun is the object of "A制作的", and the subject of "位于A的"."""
    first, last = modifier[0], modifier[-1]
    is_passive = any(word.text in lexicon.PASSIVES for word in modifier)
    if (is_noun(first) or first.tag == "JJ") and last.tag == "VV" and not is_passive:
        return [*(word for word in modifier if word.text != "所"), *noun]
    return [*noun, *modifier]
