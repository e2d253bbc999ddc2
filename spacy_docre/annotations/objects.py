"""The objects that users read and build."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import DocreError
from ..features.words import Offsets


class Entity:
    """A thing that a document names, once or more.

    mentions: The spans that name it. They must belong to one doc.
    label: Its type. Defaults to the label of the first mention.
    kb_id: Its id in a knowledge base, or "" for none.
    pronouns: Spans that refer to it without naming it.
    """

    __slots__ = ("doc", "kb_id", "label", "mention_offsets", "pronoun_offsets")

    def __init__(
        self,
        mentions: Iterable[Span],
        label: str | None = None,
        kb_id: str = "",
        pronouns: Iterable[Span] = (),
    ) -> None:
        spans = list(mentions)
        if not spans or not isinstance(spans[0], Span):
            raise DocreError("An Entity needs a list of one or more spans: Entity([doc[0:2]]).")
        self.doc: Doc = spans[0].doc
        self.mention_offsets = sorted(set(_offsets_of(spans, self.doc)))
        self.pronoun_offsets = sorted(set(_offsets_of(pronouns, self.doc)))
        self.label = _checked_text(spans[0].label_ if label is None else label, "An entity label")
        self.kb_id = _checked_text(kb_id, "A kb_id")

    @classmethod
    def from_offsets(
        cls,
        doc: Doc,
        mentions: Iterable[Offsets],
        label: str,
        kb_id: str = "",
        pronouns: Iterable[Offsets] = (),
    ) -> "Entity":
        """Build from character offsets."""
        entity = cls.__new__(cls)
        entity.doc, entity.label, entity.kb_id = doc, label, kb_id
        entity.mention_offsets = sorted({(start, end) for start, end in mentions})
        entity.pronoun_offsets = sorted({(start, end) for start, end in pronouns})
        return entity

    @property
    def text(self) -> str:
        """Its best name: the longest mention, or the first of several as long."""
        start, end = max(self.mention_offsets, key=lambda pair: pair[1] - pair[0])
        # The tokens may have been merged into more than the mention.
        span = span_at(self.doc, (start, end))
        return span.text[start - span.start_char : end - span.start_char]

    @property
    def mentions(self) -> list[Span]:
        """The spans that name the entity, in text order."""
        return [span_at(self.doc, pair, self.label, self.kb_id) for pair in self.mention_offsets]

    @property
    def pronouns(self) -> list[Span]:
        """The resolved pronouns, in text order."""
        return [span_at(self.doc, pair) for pair in self.pronoun_offsets]

    def _key(self) -> tuple[Any, ...]:
        return self.label, self.kb_id, self.mention_offsets, self.pronoun_offsets

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Entity) or self._key() != other._key():
            return False
        return self.doc is other.doc or self.text == other.text

    def __hash__(self) -> int:
        return hash((self.mention_offsets[0], self.label, self.kb_id))

    def __repr__(self) -> str:
        return f"Entity({self.text!r}, {self.label!r})"


class Relation:
    """A fact: `head` stands in the relation `label` to `tail`.

    score: The probability that the fact holds.
    evidence: The sentences that support it, best first. Empty means unknown.
    """

    __slots__ = ("evidence_offsets", "head", "label", "score", "tail")

    def __init__(
        self,
        head: Entity,
        tail: Entity,
        label: str,
        score: float = 1.0,
        evidence: Iterable[Span] = (),
    ) -> None:
        if not (isinstance(head, Entity) and isinstance(tail, Entity)):
            raise DocreError(
                "A Relation takes two entities and then a label: "
                'Relation(Entity([span]), Entity([span]), "employer").'
            )
        if head.doc is not tail.doc:
            raise DocreError("The head and tail of a Relation must belong to the same Doc.")
        if head == tail:
            raise DocreError(f"{head!r} cannot relate to itself. Give two different entities.")
        if not 0 <= score <= 1:
            raise DocreError(f"A score is a probability from 0 to 1, not {score!r}.")
        self.head, self.tail = head, tail
        self.label = _checked_text(label, "A relation label")
        self.score = float(score)
        self.evidence_offsets = _offsets_of(evidence, head.doc)

    @classmethod
    def from_offsets(
        cls, head: Entity, tail: Entity, label: str, score: float, evidence: Iterable[Offsets]
    ) -> "Relation":
        """Build from values that need no check, with the evidence as character offsets."""
        relation = cls.__new__(cls)
        relation.head, relation.tail = head, tail
        relation.label, relation.score = label, float(score)
        relation.evidence_offsets = [(start, end) for start, end in evidence]
        return relation

    @property
    def evidence(self) -> list[Span]:
        """The supporting sentences, best first."""
        return [span_at(self.head.doc, pair) for pair in self.evidence_offsets]

    def _key(self) -> tuple[Any, ...]:
        return self.head, self.tail, self.label, self.score, self.evidence_offsets

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Relation) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self.head, self.tail, self.label))

    def __repr__(self) -> str:
        return f"Relation({self.head.text!r}, {self.label!r}, {self.tail.text!r}, {self.score:.2f})"


def _checked_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise DocreError(f"{what} must be a string, not {value!r}.")
    return str(value)


def _offsets_of(spans: Iterable[Span], doc: Doc) -> list[Offsets]:
    offsets = []
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc or not len(span):
            raise DocreError(
                f"Expected a non-empty Span of the entity's own Doc, not {span!r}. "
                "If it came from doc.char_span, pass alignment_mode='expand'."
            )
        offsets.append((span.start_char, span.end_char))
    return offsets


def span_at(doc: Doc, offsets: Offsets, label: str = "", kb_id: str = "") -> Span:
    """The tokens that these characters touch."""
    span = doc.char_span(offsets[0], offsets[1], label, kb_id, alignment_mode="expand")
    if span is None:
        raise DocreError(f"Characters {offsets[0]} to {offsets[1]} are not in this Doc.")
    return span
