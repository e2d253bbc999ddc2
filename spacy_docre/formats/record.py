"""An annotated document as a reader gives it, and its way into a Doc."""

from dataclasses import dataclass, field

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.objects import Entity, Offsets, Relation
from ..annotations.storage import write_entities, write_relations


@dataclass
class RecordEntity:
    mentions: list[Offsets]
    label: str
    kb_id: str = ""


@dataclass
class RecordRelation:
    head: int
    tail: int
    label: str
    evidence: list[Offsets] = field(default_factory=list)


@dataclass
class Record:
    """All offsets count characters, and ends are exclusive."""

    id: str
    text: str
    entities: list[RecordEntity]
    relations: list[RecordRelation] | None
    """None where the labels are withheld, as in a blind test set."""
    sentences: list[Offsets] = field(default_factory=list)


def record_to_doc(record: Record, nlp: Language) -> tuple[Doc, list[str]]:
    """The doc, and a note on each annotation that was moved or dropped.

    A mention loses white space at its edges and then grows to whole tokens.
    """
    doc = nlp.make_doc(record.text)
    doc.user_data["id"] = record.id
    if record.sentences:
        starts = {start for start, _ in record.sentences}
        for token in doc:
            token.is_sent_start = token.idx in starts or token.i == 0

    notes: list[str] = []
    entities: dict[int, Entity] = {}
    for i, entity in enumerate(record.entities):
        aligned = [_align(doc, record.text, offsets, notes) for offsets in entity.mentions]
        if mentions := [offsets for offsets in aligned if offsets is not None]:
            entities[i] = Entity.from_offsets(
                doc, record.text, mentions, entity.label, entity.kb_id
            )
    write_entities(doc, entities.values())
    if record.relations is None:
        return doc, notes

    relations = []
    for relation in record.relations:
        head, tail = entities.get(relation.head), entities.get(relation.tail)
        if head is None or tail is None:
            notes.append(f"dropped a {relation.label!r} relation to a missing entity")
        elif head == tail:
            notes.append(f"dropped a {relation.label!r} relation of {head.text!r} to itself")
        else:
            relations.append(
                Relation.from_offsets(head, tail, relation.label, 1, relation.evidence)
            )
    write_relations(doc, relations)
    return doc, notes


def _align(doc: Doc, text: str, offsets: Offsets, notes: list[str]) -> Offsets | None:
    start, end = offsets
    quoted = text[start:end]
    if not 0 <= start < end <= len(text) or quoted.isspace():
        notes.append(f"dropped a blank or misplaced mention at characters {start} to {end}")
        return None
    start, end = end - len(quoted.lstrip()), start + len(quoted.rstrip())
    span = doc.char_span(start, end, alignment_mode="expand")
    if (span.start_char, span.end_char) != (start, end):
        notes.append(f"moved the mention {quoted!r} to the token edges {span.text!r}")
    return span.start_char, span.end_char
