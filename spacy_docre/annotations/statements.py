"""Clauses and triples: what a sentence states, in the sentence's own characters."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import DocreError
from ..features.words import Offsets
from .objects import Entity, span_at
from .pieces import Piece, aligned, text_of, traced


class Wording:
    """Text that is put together from stretches of a doc and inserted words."""

    __slots__ = ("doc", "pieces", "text")
    doc: Doc
    pieces: list[Piece]
    text: str

    def _spell(self, doc: Doc, pieces: Iterable[Piece], doc_text: str) -> None:
        self.doc, self.pieces = doc, list(pieces)
        self.text = text_of(self.pieces, doc_text)

    @property
    def offsets(self) -> list[Offsets]:
        """The characters of the doc that the text uses, in the order of the text."""
        return [piece for piece in self.pieces if not isinstance(piece, str)]

    @property
    def spans(self) -> list[Span]:
        """The tokens of the doc that the text uses. An inserted word has none."""
        return [span_at(self.doc, pair) for pair in self.offsets]

    def _key(self) -> tuple[Any, ...]:
        return self.text, *self.pieces

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Clause(Wording):
    """A simple sentence that says part of what `sent` says.

    text: Its wording. What it shares with the sentence is found and gives its `spans`.
    sent: The sentence that it comes from.
    """

    __slots__ = ("sent_offsets",)

    def __init__(self, text: str, sent: Span) -> None:
        if not (isinstance(text, str) and text.strip() and isinstance(sent, Span) and len(sent)):
            raise DocreError('A Clause takes a text and its sentence: Clause("It fell.", doc[:]).')
        self.doc, self.text = sent.doc, text
        self.sent_offsets: Offsets = (sent.start_char, sent.end_char)
        self.pieces = traced(aligned(text, sent.text), [self.sent_offsets])

    @classmethod
    def from_pieces(
        cls, doc: Doc, doc_text: str, pieces: Iterable[Piece], sent: Offsets
    ) -> "Clause":
        """Build from character offsets. The doc's text is passed because `doc.text` is slow."""
        clause = cls.__new__(cls)
        clause._spell(doc, pieces, doc_text)
        clause.sent_offsets = sent
        return clause

    @property
    def sent(self) -> Span:
        """The source sentence."""
        return span_at(self.doc, self.sent_offsets)

    def _key(self) -> tuple[Any, ...]:
        return self.sent_offsets, *super()._key()


class Phrase(Wording):
    """The subject, predicate or object of a triple.

    entity: What it refers to, if it is a pronoun that coreference has resolved. Else None.
    """

    __slots__ = ("entity",)

    def __init__(
        self, doc: Doc, doc_text: str, pieces: Iterable[Piece], entity: Entity | None = None
    ) -> None:
        self._spell(doc, pieces, doc_text)
        self.entity = entity

    def _key(self) -> tuple[Any, ...]:
        return self.entity, *super()._key()


class Triple:
    """A fact in the words of the text. It unpacks as `subject, predicate, object`."""

    __slots__ = ("object", "predicate", "sent_offsets", "subject")

    def __init__(self, subject: Phrase, predicate: Phrase, object: Phrase, sent: Offsets) -> None:
        self.subject, self.predicate, self.object = subject, predicate, object
        self.sent_offsets = sent

    @property
    def sent(self) -> Span:
        """The source sentence."""
        return span_at(self.subject.doc, self.sent_offsets)

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.subject.text, self.predicate.text, self.object.text

    def __iter__(self) -> Any:
        return iter((self.subject, self.predicate, self.object))

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Triple) and (*self, self.sent_offsets) == (
            *other,
            other.sent_offsets,
        )

    def __hash__(self) -> int:
        return hash((*self, self.sent_offsets))

    def __repr__(self) -> str:
        return f"Triple{self.texts!r}"
