"""Gives the rules their trees: from the doc's own parse, or by running its parser again."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, starmap, zip_longest
from typing import Any, NamedTuple, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..annotations.objects import span_at
from ..annotations.pieces import Piece, length_of
from ..errors import DocreError
from ..features.words import Offsets
from ..grammar.languages import Learned, grammar_of
from ..grammar.tree import UNPARSED, Word

_INVISIBLE = r"\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u2028-\u202f\u2060-\u2064\ufeff"
_BLANK = re.compile(f"[{_INVISIBLE}]")
_VISIBLE_STRETCH = re.compile(f"[^{_INVISIBLE}](?:.*[^{_INVISIBLE}])?", re.DOTALL)
_PARSING = frozenset({"doc.tensor", "doc._.trf_data", "token.tag", "token.dep"})
_BATCH_SIZE = 256
_INSERTED = -1

Found = TypeVar("Found")


class Passage(NamedTuple):
    """A sentence of a doc, or a clause that was made from one."""

    doc: Doc
    text: str
    pieces: Sequence[Piece]
    sent: Offsets


class Parser:
    def __init__(self, nlp: Language, component: str, max_sentence_length: int) -> None:
        self.nlp, self.component, self.max_length = nlp, component, max_sentence_length
        self.grammar = grammar_of(nlp.lang, component)

    def check(self, doc: Doc) -> None:
        """Raise if the doc is not parsed."""
        layers = {"parser": "DEP", "tagger": "TAG"}
        missing = [name for name, layer in layers.items() if not doc.has_annotation(layer)]
        if missing and _VISIBLE_STRETCH.search(doc.text):
            raise self._lacks(missing)

    def _lacks(self, missing: list[str]) -> DocreError:
        return DocreError(
            f"{self.component} needs a {' and a '.join(missing)} before it in the pipeline. Start "
            f'from spacy.load("{self.grammar.pipeline}"), and add {self.component} last.'
        )

    def sentences(self, doc: Doc) -> list[Passage]:
        text = doc.text
        found = []
        for start, end in self.grammar.sentences(doc, text) if text.strip() else ():
            if match := _VISIBLE_STRETCH.search(text, start, end):
                length = len(span_at(doc, match.span()))
                if length > self.max_length:
                    raise DocreError(
                        f"The sentence at character {start:,} has {length:,} tokens, and the "
                        f"`max_sentence_length` of {self.component} is {self.max_length:,}. "
                        "Split it, or raise that setting."
                    )
                found.append(Passage(doc, match.group(), [match.span()], match.span()))
        return found

    def standard(self, text: str) -> str:
        """The text as a model likes it, with every character in its place."""
        return self.grammar.standard(_BLANK.sub(" ", text))

    def analyse(
        self,
        passages: Sequence[Passage],
        learned: Learned[list[Found]] | None,
        rules: Callable[[list[Word]], list[Found]],
    ) -> list[list[Found]]:
        """What each passage gives. Only those that are left to the rules are parsed."""
        results: Sequence[list[Found] | None] = [None] * len(passages)
        if learned is not None and (tokenize := self.grammar.tokenize):
            results = learned([tokenize(self.standard(p.text), _seams(p)) for p in passages])
        left = [p for p, found in zip(passages, results, strict=True) if found is None]
        by_rules = (rules(words) if words else [] for words in self._trees(left))
        return [next(by_rules) if found is None else found for found in results]

    def _trees(self, passages: Sequence[Passage]) -> list[list[Word]]:
        """The words of each passage, with offsets into its text."""
        texts = [self.standard(passage.text) for passage in passages]
        if self.grammar.tokenize is not None:
            return self.parse(texts, list(map(_seams, passages)))
        known = [_own_tree(*pair) for pair in zip(passages, texts, strict=True)]
        fresh = iter(self.parse([t for t, words in zip(texts, known, strict=True) if not words]))
        trees = [words or next(fresh) for words in known]
        for words, passage in zip(trees, passages, strict=True):
            _mark_origins(words, passage)
        return trees

    def parse(self, texts: Sequence[str], seams: Sequence[list[int]] = ()) -> list[list[Word]]:
        """Parse each text as one sentence. Its `seams` are places where a word is known to end."""
        if not texts:
            return []
        trees = list(
            starmap(
                self.grammar.tokenize or self._tokenize, zip_longest(texts, seams, fillvalue=())
            )
        )
        shown = [[word for word in words if word.tag != UNPARSED] for words in trees]
        docs: Iterable[Doc] = map(self._doc_of, shown, texts)
        for component in self._parsing_components():
            docs = component.pipe(docs, batch_size=_BATCH_SIZE)
        for words, doc in zip(shown, docs, strict=True):
            _copy_parse(list(doc), words)
            if self.grammar.retag is not None:
                self.grammar.retag(words)
        return trees

    def _tokenize(self, text: str, seams: Sequence[int]) -> list[Word]:
        tokens = (token for token in self.nlp.make_doc(text) if not token.is_space)
        return [Word(i, token.text, token.idx) for i, token in enumerate(tokens)]

    def _doc_of(self, words: list[Word], text: str) -> Doc:
        return Doc(
            self.nlp.vocab,
            [text[word.start : word.end] for word in words],
            spaces=[text.startswith(" ", word.end) for word in words],
            sent_starts=[i == 0 for i in range(len(words))],
        )

    def missing_components(self) -> list[str]:
        """What the pipeline lacks for parsing new text."""
        known = {layer for name in self.nlp.component_names for layer in self._layers_of(name)}
        needed = {"parser": "token.dep", "tagger": "token.tag"}
        return [name for name, layer in needed.items() if layer not in known]

    def _parsing_components(self) -> list[Any]:
        if missing := self.missing_components():
            raise self._lacks(missing)
        return [pipe for name, pipe in self.nlp.components if self._layers_of(name)]

    def _layers_of(self, component: str) -> frozenset[str]:
        return _PARSING.intersection(self.nlp.get_pipe_meta(component).assigns)


def _seams(passage: Passage) -> list[int]:
    return list(accumulate(map(length_of, passage.pieces)))


def _own_tree(passage: Passage, standard_text: str) -> list[Word]:
    """The doc's own parse, if it is of this very text with no stray white space. Else nothing."""
    if list(passage.pieces) != [passage.sent] or standard_text != passage.text:
        return []
    span = span_at(passage.doc, passage.sent)
    tokens = list(span)
    if (span.start_char, span.end_char) != passage.sent or any(t.is_space for t in tokens):
        return []
    words = [Word(i, token.text, token.idx - span.start_char) for i, token in enumerate(tokens)]
    _copy_parse(tokens, words)
    return words


def _copy_parse(tokens: Sequence[Token], words: Sequence[Word]) -> None:
    for i, (token, word) in enumerate(zip(tokens, words, strict=True)):
        word.tag, word.dep = word.tag or token.tag_, token.dep_
        head = token.head.i - tokens[0].i
        if head != i and 0 <= head < len(words):
            word.head = words[head]
            words[head].children.append(word)


def _mark_origins(words: list[Word], passage: Passage) -> None:
    """Mark inserted words, and carry the doc's named entities over so that no rule cuts one."""
    names: list[int] = []
    for piece in passage.pieces:
        if isinstance(piece, str):
            names += [_INSERTED] * len(piece)
            continue
        marks, name = [0] * (piece[1] - piece[0]), 0
        for token in span_at(passage.doc, piece):
            begins = token.ent_iob_ == "B" or (token.ent_iob_ == "I" and not name)
            name = token.i + 1 if begins else name if token.ent_iob_ == "I" else 0
            marks[max(token.idx - piece[0], 0)] = name
        names += marks
    for word in words:
        word.is_inserted = names[word.start] == _INSERTED
        word.name = max(names[word.start], 0)
