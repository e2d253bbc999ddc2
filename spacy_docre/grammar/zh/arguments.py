"""Subjects and objects: their edges, their lists, and nouns in them that name a relation."""

from collections.abc import Sequence

from ..tree import Word
from . import lexicon
from .tokens import word_class
from .words import is_de, is_noun, is_verb

_LOOSE = lexicon.PAUSES | lexicon.COLONS | lexicon.STOPS | {"、", "的", "了", "等", "等等"}


def trimmed(words: Sequence[Word]) -> list[Word]:
    start, end = 0, len(words)
    while start < end and (words[start].text in _LOOSE or words[start].text in lexicon.ASPECTS):
        start += 1
    while start < end and words[end - 1].text in _LOOSE:
        end -= 1
    return list(words[start:end])


def next_predicate(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Cut an object off a second predicate, unless a later 的 ties that to a noun."""
    if any(word.text in lexicon.OR for word in words):
        return words, []
    last_de = max((i for i, word in enumerate(words) if is_de(word)), default=-1)
    for i, word in enumerate(words[:-1]):
        following = words[i + 1]
        if word.text in ("并", "并且", "且", "而") and i > last_de - 1:
            return trimmed(words[:i]), words[i + 1 :]
        if i <= last_de:
            continue
        if word.text in ("后", "之后", "时") and any(map(is_verb, words[i + 1 :])):
            return words[:i], words[i + 1 :] if not is_noun(following) else []
        if word.text in lexicon.AND:
            break
        if i and is_noun(words[i - 1]) and word.text in ("来", "以", "去") and is_verb(following):
            return words[:i], []  # A purpose, which need not have been reached.
        is_second_verb = word.tag == "VV" and word_class(word.text) == "v" and word.dep == "conj"
        if i and is_noun(words[i - 1]) and is_second_verb:
            return words[:i], words[i:]
    return words, []


def items_of(words: list[Word]) -> list[list[Word]]:
    """The items of a list of which each holds alone, or else the whole phrase."""
    if any(word.text in lexicon.OR or word.text in lexicon.COLLECTIVE_WORDS for word in words):
        return [words]
    end = next((i for i, word in enumerate(words) if word.text in ("等", "等等")), len(words))
    items: list[list[Word]] = [[]]
    for word in words[:end]:
        if word.text in lexicon.AND:
            items.append([])
        else:
            items[-1].append(word)
    items = [item for item in items if item]
    if len(items) < 2 or _share_a_head(items, words[end + 1 :]):
        return [words]
    return items


def _share_a_head(items: list[list[Word]], after: list[Word]) -> bool:
    """As in "A和B的C" and "立法和司法机构", where the last word belongs to every item."""
    *others, last = items
    if any(map(is_de, after)) and len(items) < 3:
        return True
    if any(is_de(item[-1]) for item in others):
        return True
    if any(map(is_de, last)):
        if len(items) > 2 and is_verb(last[0]):
            return False
        return last[0].tag != "PN" and not any(is_de(word) for item in others for word in item)
    if len(items) > 3:
        return False
    if any(is_verb(item[-1]) for item in items) != all(is_verb(item[-1]) for item in items):
        return len(items) == 2 and is_verb(last[-1]) and len(last) > 1
    before = others[-1][-1]
    is_short = len(others[-1]) == 1 or is_de(others[-1][-2])
    return (
        is_short
        and len(last) == 2
        and before.tag != "NR" != last[0].tag
        and len(before.text) == len(last[0].text)
    )


def roles_in(words: list[Word], needs_de: bool) -> tuple[list[Word], list[Word]]:
    """For "加州参议员及州长": 加州, and its two roles."""
    start = len(words)
    while start and (
        words[start - 1].text in lexicon.ROLES or words[start - 1].text in lexicon.AND
    ):
        start -= 1
    owner = trimmed(words[:start])
    if not owner or words[-1].text not in lexicon.ROLES or (needs_de and len(owner) == start):
        return [], []
    is_named = any(word.tag == "NR" for word in owner) and not any(map(is_verb, owner))
    if not is_named or owner[0].tag == "CD" or owner[-1].tag not in ("NR", "NN"):
        return [], []
    return owner, [word for word in words[start:] if word.text in lexicon.ROLES]


def attribute_in(subject: list[Word]) -> tuple[list[Word], list[Word]]:
    """For "青岚市的首任市长": 青岚市, and 首任市长."""
    if subject[-1].text not in lexicon.ATTRIBUTES:
        return [], []
    de = max((i for i, word in enumerate(subject) if is_de(word)), default=None)
    start = len(subject) - 1 if de is None else de + 1
    while de is None and start > 1 and subject[start - 1].tag in ("JJ", "AD", "DT", "OD"):
        start -= 1
    owner = trimmed(subject[:start])
    return (owner, subject[start:]) if owner and is_noun(owner[-1]) else ([], [])
