# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""What differs between the languages that have rules."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from spacy.tokens import Doc

from ..errors import DocreError
from ..features.words import Offsets
from .en import clauses as en_clauses
from .en import triples as en_triples
from .tree import Fact, Item, Word
from .zh import clauses as zh_clauses
from .zh import learned as zh_learned
from .zh import tokens as zh_tokens
from .zh import triples as zh_triples
from .zh.script import simplified

_CHINESE_SENTENCE = re.compile(
    r"(?:[^。！？!?\n]|[！？!?](?=[^《》\n]{0,30}》))+[。！？!?]*[”」』）]*|[。！？!?]+"
)

Result = TypeVar("Result")
Learned = Callable[[Sequence[list[Word]]], list[Result | None]]
"""Reads unparsed words, before the rules. It gives None for each text that it leaves to them."""


@dataclass(frozen=True)
class Grammar:
    pipeline: str
    """A spaCy pipeline whose tags and labels the rules know."""
    gap: str
    """What stands between two words."""
    sentences: Callable[[Doc, str], Iterator[Offsets]]
    standard: Callable[[str], str]
    """Gives the spelling that the parser knows, of the same length."""
    split: Callable[[list[Word]], list[list[Item]]]
    extract: Callable[[list[Word]], list[Fact]]
    tokenize: Callable[[str, Sequence[int]], list[Word]] | None = None
    """None takes the pipeline's tokens, and with them its named entities and its parse."""
    retag: Callable[[list[Word]], None] | None = None
    learned_split: Learned[list[list[Item]]] | None = None
    learned_extract: Learned[list[Fact]] | None = None


def _marked_sentences(doc: Doc, text: str) -> Iterator[Offsets]:
    """The doc's own. An odd character can make the parser cut off the first words of one."""
    start = None
    for sentence in doc.sents:
        end = sentence.end_char
        is_open = sentence[-1].text[0].isalnum() and not any(t.tag_[:1] == "V" for t in sentence)
        if start is None and is_open and sentence.end < len(doc) and not doc[sentence.end].is_space:
            start = sentence.start_char
            continue
        yield sentence.start_char if start is None else start, end
        start = None


def _punctuated_sentences(doc: Doc, text: str) -> Iterator[Offsets]:
    """The Chinese parser often ends a sentence at a comma, which would lose the subject."""
    return (match.span() for match in _CHINESE_SENTENCE.finditer(text))


_GRAMMARS = {
    "en": Grammar(
        "en_core_web_sm",
        " ",
        _marked_sentences,
        str,
        en_clauses.split,
        en_triples.extract,
    ),
    "zh": Grammar(
        "zh_core_web_sm",
        "",
        _punctuated_sentences,
        simplified,
        zh_clauses.split,
        zh_triples.extract,
        zh_tokens.words_of,
        zh_tokens.retag,
        zh_learned.split_all,
        zh_learned.extract_all,
    ),
}


def grammar_of(lang: str | None, component: str) -> Grammar:
    if lang not in _GRAMMARS:
        raise DocreError(
            f"{component} has no rules for the language {lang!r}, only for English and Chinese. "
            "Use a pipeline such as en_core_web_sm or zh_core_web_sm."
        )
    return _GRAMMARS[lang]
