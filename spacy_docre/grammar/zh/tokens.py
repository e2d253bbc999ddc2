# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""Cuts Chinese text into words.

spaCy's segmenter was trained on news, and in other text often joins a name to the verb after
it. A dictionary does better there, and also says what class of word each is.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ..tree import UNPARSED, Word
from . import lexicon

QUOTE = "QUOTE"
"""The tag of a whole quotation that is more than a name."""

_MAX_QUOTED_NAME = 14
_ASIDE = r"[（(](?:[^（()）]|[（(][^（()）]*[)）])*[)）]"
_QUOTED = r"《[^《》]*》|〈[^〈〉]*〉|「[^「」]*」|『[^『』]*』|“[^“”]*”|\"+[^\"]*\"+"
_DATE = r"\d+(?:年代|世纪|年|月份|月|日)"
_FOREIGN = r"[^\W_\u3400-\u9fff\U00020000-\U0003ffff]+"
_LATIN = rf"{_FOREIGN}(?:(?:[.'&/-]|(?<=\d)[,:](?=\d)|(?<!\d)\.? +){_FOREIGN})*[%％]?"
_WHOLE = re.compile(
    f"(?P<aside>{_ASIDE})|(?P<quoted>{_QUOTED})|(?P<date>{_DATE})|(?P<they>牠们)|{_LATIN}"
)
_NAME_DOTS = frozenset("·•・‧")
# The dictionary guesses at words that it does not know, and takes these into them.
_FUNCTION_CHARACTERS = frozenset(
    "的是在于为与和及或被由将把也亦都均则而并但且了之其该有以从对因即又曾已属会不未没"
)


def words_of(text: str, seams: Sequence[int] = ()) -> list[Word]:
    """Each bracket, quotation, number and foreign name is one word. Words end at `seams`."""
    words = [Word(0, part, start, tag) for part, start, tag in _parts(text, seams)]
    words = _with_whole_names(words)
    for i, word in enumerate(words):
        word.i = i
    return words


@lru_cache(maxsize=1 << 16)
def word_class(text: str) -> str:
    """Its usual class, in jieba's tags, or "" if the dictionary does not have it."""
    import rjieba

    entries = rjieba.tag(text, hmm=False)
    return str(entries[0][1]) if len(entries) == 1 else ""


def _parts(text: str, seams: Sequence[int]) -> Iterator[tuple[str, int, str]]:
    position = 0
    for match in _WHOLE.finditer(text):
        yield from _dictionary_words(text, position, match.start(), seams)
        yield match.group(), match.start(), _tag_of(match)
        position = match.end()
    yield from _dictionary_words(text, position, len(text), seams)


def _tag_of(match: re.Match[str]) -> str:
    text = match.group()
    if match.lastgroup == "quoted":
        is_speech = len(text) > _MAX_QUOTED_NAME or any(mark in text for mark in "，。！？")
        return QUOTE if is_speech and text[0] not in "《〈" else "NR"
    if match.lastgroup is None:
        return "CD" if text[0].isdigit() else "NR"
    return {"aside": UNPARSED, "date": "NT", "they": "PN"}[match.lastgroup]


def _dictionary_words(
    text: str, start: int, end: int, seams: Sequence[int]
) -> Iterator[tuple[str, int, str]]:
    import rjieba

    for position, stop in pairwise([start, *(s for s in seams if start < s < end), end]):
        words = [part for word in rjieba.cut(text[position:stop]) for part in _unglued(word)]
        for word in _with_whole_verbs(words):
            if not word.isspace():
                yield word, position, ""
            position += len(word)


def _with_whole_verbs(words: list[str]) -> list[str]:
    """The guess at an unknown name may have taken the verb after it, or the start of that."""
    mended = words[:1]
    for word in words[1:]:
        name, verb = mended[-1][:-1], mended[-1][-1] + word[0]
        if len(name) < 2 or word_class(mended[-1]):
            mended.append(word)
        elif word[0] in "在于了到着" and word_class(verb[0]) == "v":
            mended[-1:] = [name, verb[0], word]
        elif word_class(verb) == "v" and word[1:] in ("", "于", "在", "为"):
            mended[-1:] = filter(None, [name, verb, word[1:]])
        else:
            mended.append(word)
    return mended


@lru_cache(maxsize=1 << 16)
def _unglued(word: str) -> tuple[str, ...]:
    if len(word) < 2 or word in lexicon.FUNCTION_WORDS or word in lexicon.FIXED_TAGS:
        return (word,)
    if word[:2] in lexicon.FIXED_TAGS and word_class(word)[:2] in ("", "nr"):
        return word[:2], *_unglued(word[2:])
    if not word_class(word):
        if word[0] in _FUNCTION_CHARACTERS:
            return word[0], *_unglued(word[1:])
        if word[-1] in _FUNCTION_CHARACTERS:
            return *_unglued(word[:-1]), word[-1]
    if len(word) == 2 and word[1] == "是" and word[0] in "这那他她它不也都就则而仍即亦乃均原":
        return tuple(word)
    # A verb and its object that the dictionary lists as one word.
    halves = [word_class(part) for part in (word[:2], word[2:])] if len(word) == 4 else []
    if halves in (["v", "n"], ["v", "vn"]) and word_class(word) in ("l", "n", "v"):
        return word[:2], word[2:]
    return (word,)


def _with_whole_names(words: list[Word]) -> list[Word]:
    """Join the parts of 利兰·史丹福, which the dictionary may have cut further."""
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else None
        if last and last.tag != UNPARSED != word.tag and _continues_name(last, word):
            if word.text in _NAME_DOTS:
                while len(joined) > 1 and len(last.text) < 2 and _may_be_in_name(joined[-2]):
                    last = _merge(joined[-2], joined.pop())
            _merge(last, word)
            if len(joined) > 1 and word.text in _NAME_DOTS:
                _recut_title(joined[-2], last)
        else:
            joined.append(word)
    return joined


def _continues_name(last: Word, word: Word) -> bool:
    if word.text in _NAME_DOTS or last.text[-1] in _NAME_DOTS:
        return last.text[-1].isalpha() or word.text[0].isalpha()
    surname = re.split("[·•・‧]", last.text)[1:][-1:]
    return bool(surname) and len(surname[0] + word.text) <= 5 and _may_be_in_name(word)


def _may_be_in_name(word: Word) -> bool:
    if word.tag or not word.text.isalpha() or word.text in _FUNCTION_CHARACTERS:
        return False
    if word.text in lexicon.TITLES:
        return False
    kind = word_class(word.text)
    return kind in ("", "nr", "nrt", "nrfg", "ns", "nz") or (len(word.text) == 1 and kind[0] == "n")


def _merge(first: Word, second: Word) -> Word:
    first.text, first.end, first.tag = first.text + second.text, second.end, "NR"
    return first


def _recut_title(before: Word, name: Word) -> None:
    """A foreign name may have been given the last character of the title before it."""
    title = before.text + name.text[0]
    if title in lexicon.TITLES and len(name.text) > 3 and before.end == name.start:
        before.text, before.end, before.tag = title, before.end + 1, "NN"
        name.text, name.start = name.text[1:], name.start + 1


def retag(words: list[Word]) -> None:
    """Overrule the tagger where the dictionary or the grammar leaves no doubt."""
    for word in words:
        if word.tag in (UNPARSED, QUOTE):
            continue
        kind = word_class(word.text)
        if word.text in lexicon.FIXED_TAGS:
            word.tag = lexicon.FIXED_TAGS[word.text]
        elif not any(map(str.isalnum, word.text)):
            word.tag = "PU"
        elif word.tag == "NT" and kind.startswith("n") and word.text[-1] not in "年月日代纪期朝天":
            word.tag = "NN"
        elif len(word.text) > 1 and word.tag not in ("NR", "NN", "NT"):
            if kind in ("ns", "nt", "nrt", "nrfg", "nz") or (kind == "nr" and len(word.text) > 2):
                word.tag = "NR"
            elif not kind and (word.tag == "AD" or word_class(word.text[0]) == "nr"):
                word.tag = "NR"  # The dictionary knows the adverbs, and the surnames.
            elif kind == "n" and word.tag in ("AD", "P", "PU", "LC", "CC"):
                word.tag = "NN"
