"""An annotated document as a reader gives it, and its way into a Doc."""

from collections.abc import Callable
from dataclasses import dataclass, field

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.objects import Entity, Relation, span_at
from ..annotations.storage import write_entities, write_relations
from ..errors import DocreError
from ..features.words import Offsets


@dataclass
class Source:
    """Where a record comes from, and who hears of what was moved or dropped in it."""

    place: str
    report: Callable[[str], None]

    def note(self, message: str) -> None:
        self.report(f"{self.place}: {message}")

    def at(self, part: str) -> "Source":
        return Source(f"{self.place}, {part}", self.report)


@dataclass
class RecordEntity:
    mentions: list[Offsets]
    label: str
    kb_id: str = ""
    pronouns: list[Offsets] = field(default_factory=list)


@dataclass
class RecordRelation:
    """Head and tail are places in the record's entities, or None for one that is missing."""

    head: int | None
    tail: int | None
    label: str
    evidence: list[Offsets] = field(default_factory=list)


@dataclass
class Record:
    """All offsets count characters, and ends are exclusive."""

    source: Source
    id: str
    text: str
    entities: list[RecordEntity]
    relations: list[RecordRelation] | None
    """None where the labels are withheld, as in a blind test set."""
    sentences: list[Offsets] = field(default_factory=list)
    undirected: set[str] = field(default_factory=set)


def record_to_doc(record: Record, nlp: Language) -> Doc:
    """A mention loses white space at its edges and then grows to whole tokens."""
    try:
        doc = nlp.make_doc(record.text)
    except ValueError as error:
        raise DocreError(f"{record.source.place}: cannot tokenize the text. {error}") from error
    doc.user_data["id"] = record.id
    if record.sentences:
        starts = {start for start, _ in record.sentences}
        for token in doc:
            token.is_sent_start = token.idx in starts or token.i == 0

    def aligned(spans: list[Offsets]) -> list[Offsets]:
        return [found for offsets in spans if (found := _align(doc, record, offsets))]

    entities: dict[int | None, Entity] = {
        i: Entity.from_offsets(doc, mentions, entity.label, entity.kb_id, aligned(entity.pronouns))
        for i, entity in enumerate(record.entities)
        if (mentions := aligned(entity.mentions))
    }
    write_entities(doc, entities.values())
    if record.relations is None:
        return doc

    relations = []
    for relation in record.relations:
        head, tail, label = entities.get(relation.head), entities.get(relation.tail), relation.label
        if head is None or tail is None:
            record.source.note(f"dropped a {label!r} relation to a missing entity")
        elif head == tail:
            record.source.note(f"dropped a {label!r} relation of {head.text!r} to itself")
        else:
            evidence = [(a, b) for a, b in relation.evidence if 0 <= a < b <= len(record.text)]
            if len(evidence) < len(relation.evidence):
                record.source.note(f"dropped misplaced evidence of a {label!r} relation")
            relations.append(Relation.from_offsets(head, tail, label, 1, evidence))
    write_relations(doc, relations, undirected=record.undirected)
    return doc


def _align(doc: Doc, record: Record, offsets: Offsets) -> Offsets | None:
    start, end = offsets
    quoted = record.text[start:end]
    if not 0 <= start < end <= len(record.text) or quoted.isspace():
        record.source.note(f"dropped a blank or misplaced mention at characters {start} to {end}")
        return None
    start, end = end - len(quoted.lstrip()), start + len(quoted.rstrip())
    span = span_at(doc, (start, end))
    if (span.start_char, span.end_char) != (start, end):
        record.source.note(f"moved the mention {quoted!r} to the token edges {span.text!r}")
    return span.start_char, span.end_char
