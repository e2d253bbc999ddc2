"""The stored form: plain data in the `attrs` of an empty span group.

Those attrs are the one place that a default DocBin keeps, and character offsets are the one
address that survives merged tokens. docs/formats.md describes the format.
"""

from collections.abc import Collection, Iterable
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..errors import DocreError
from .objects import Entity, Relation
from .pieces import Piece
from .statements import Clause, Phrase, Triple, Wording

FORMAT_VERSION = 1


def group_key(attribute: str) -> str:
    return f"spacy_docre:{attribute}"


def write_payload(doc: Doc, attribute: str, payload: dict[str, Any]) -> None:
    key = group_key(attribute)
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"format": FORMAT_VERSION, **payload})


def read_payload(doc: Doc, attribute: str) -> dict[str, Any] | None:
    """The stored data, or None if nothing was ever written."""
    group = doc.spans.get(group_key(attribute))
    if group is None:
        return None
    if "format" not in group.attrs:
        raise DocreError(
            f"The data of doc._.{attribute} was lost: Doc.from_docs and Doc.to_json do not keep "
            "it. Run the pipeline on this doc again, and store docs with DocBin."
        )
    if group.attrs["format"] > FORMAT_VERSION:
        raise DocreError(
            f"doc._.{attribute} was stored in format {group.attrs['format']}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-docre."
        )
    return group.attrs


def write_entities(doc: Doc, entities: Iterable[Entity], attribute: str = "entities") -> None:
    unique = dict.fromkeys(_checked(entities, Entity, attribute))
    ordered = sorted(unique, key=_place_of)
    write_payload(doc, attribute, {"entities": _entity_rows(doc, ordered)})


def read_entities(doc: Doc, attribute: str = "entities") -> list[Entity] | None:
    payload = read_payload(doc, attribute)
    return None if payload is None else _entities_from(doc, payload)


def write_relations(
    doc: Doc,
    relations: Iterable[Relation],
    attribute: str = "relations",
    *,
    complete: bool = True,
    undirected: Collection[str] = (),
) -> None:
    """Store relations, one for each head, tail and label.

    complete: False tells training that true facts may be missing.
    undirected: Labels with no direction. Their head is the entity that comes first.
    """
    best: dict[tuple[Entity, Entity, str], Relation] = {}
    for relation in _checked(relations, Relation, attribute):
        if relation.label in undirected:
            head, tail = sorted((relation.head, relation.tail), key=_place_of)
            rest = relation.label, relation.score, relation.evidence_offsets
            relation = Relation.from_offsets(head, tail, *rest)
        fact = (relation.head, relation.tail, relation.label)
        if relation.score > best.setdefault(fact, relation).score:
            best[fact] = relation
    ordered = sorted(
        best.values(),
        key=lambda r: (r.head.mention_offsets[0], r.tail.mention_offsets[0], r.label),
    )
    # Relations keep their own entity table, so replacing doc._.entities cannot break them.
    index = {entity: i for i, entity in enumerate(entities_in(ordered))}
    rows = [
        [index[r.head], index[r.tail], r.label, r.score, _lists(r.evidence_offsets)]
        for r in ordered
    ]
    payload = {"entities": _entity_rows(doc, list(index)), "relations": rows, "complete": complete}
    write_payload(doc, attribute, {**payload, "undirected": sorted(undirected)})


def read_relations(doc: Doc, attribute: str = "relations") -> list[Relation] | None:
    payload = read_payload(doc, attribute)
    if payload is None:
        return None
    entities = _entities_from(doc, payload)
    return [
        Relation.from_offsets(entities[head], entities[tail], label, score, evidence)
        for head, tail, label, score, evidence in payload["relations"]
    ]


def write_clauses(doc: Doc, clauses: Iterable[Clause], attribute: str = "clauses") -> None:
    items = _checked(clauses, Clause, attribute)
    _check_same_text(doc, items, "clauses")
    rows = [[list(clause.sent_offsets), _piece_rows(clause)] for clause in items]
    write_payload(doc, attribute, {"clauses": rows})


def read_clauses(doc: Doc, attribute: str = "clauses") -> list[Clause] | None:
    payload = read_payload(doc, attribute)
    if payload is None:
        return None
    text = doc.text
    return [
        Clause.from_pieces(doc, text, _pieces_from(pieces), (start, end))
        for (start, end), pieces in payload["clauses"]
    ]


def write_triples(doc: Doc, triples: Iterable[Triple], attribute: str = "triples") -> None:
    items = _checked(triples, Triple, attribute)
    phrases = [phrase for triple in items for phrase in triple]
    _check_same_text(doc, phrases, "triples")
    entities = dict.fromkeys(phrase.entity for phrase in phrases if phrase.entity)
    index = {entity: i for i, entity in enumerate(entities)}
    rows = [
        [list(triple.sent_offsets), *([_piece_rows(p), index.get(p.entity)] for p in triple)]
        for triple in items
    ]
    write_payload(doc, attribute, {"entities": _entity_rows(doc, list(index)), "triples": rows})


def read_triples(doc: Doc, attribute: str = "triples") -> list[Triple] | None:
    payload = read_payload(doc, attribute)
    if payload is None:
        return None
    text, entities = doc.text, _entities_from(doc, payload)

    def phrase(pieces: list[Any], entity: int | None) -> Phrase:
        return Phrase(doc, text, _pieces_from(pieces), None if entity is None else entities[entity])

    return [
        Triple(phrase(*subject), phrase(*predicate), phrase(*object_), (start, end))
        for (start, end), subject, predicate, object_ in payload["triples"]
    ]


def entities_in(relations: Iterable[Relation], known: Iterable[Entity] = ()) -> list[Entity]:
    """The known entities, then any others that the relations use."""
    used = (entity for relation in relations for entity in (relation.head, relation.tail))
    return list(dict.fromkeys([*known, *used]))


def _place_of(entity: Entity) -> tuple[Any, ...]:
    return entity.mention_offsets, entity.kb_id, entity.label


def _checked(values: Iterable[Any], kind: type, attribute: str) -> list[Any]:
    items = list(values) if isinstance(values, Iterable) else [None]
    if not all(isinstance(item, kind) for item in items):
        raise DocreError(f"doc._.{attribute} takes a list of spacy_docre.{kind.__name__} objects.")
    return items


def _check_same_text(doc: Doc, items: Iterable[Entity | Wording], kind: str) -> None:
    other_docs = {item.doc for item in items} - {doc}
    if any(other.text != doc.text for other in other_docs):
        raise DocreError(f"These {kind} belong to a Doc with another text. Use this doc's spans.")


def _piece_rows(wording: Wording) -> list[Any]:
    return [piece if isinstance(piece, str) else list(piece) for piece in wording.pieces]


def _pieces_from(rows: list[Any]) -> list[Piece]:
    return [row if isinstance(row, str) else (row[0], row[1]) for row in rows]


def _entity_rows(doc: Doc, entities: list[Entity]) -> list[list[Any]]:
    _check_same_text(doc, entities, "entities")
    return [
        [_lists(entity.mention_offsets), entity.label, entity.kb_id, _lists(entity.pronoun_offsets)]
        for entity in entities
    ]


def _entities_from(doc: Doc, payload: dict[str, Any]) -> list[Entity]:
    return [Entity.from_offsets(doc, *row) for row in payload["entities"]]


def _lists(offsets: Iterable[tuple[int, int]]) -> list[list[int]]:
    return [[start, end] for start, end in offsets]
