"""A document's entities and relations, read together for training or scoring."""

from dataclasses import dataclass

from spacy.tokens import Doc

from .objects import Entity, Relation
from .storage import entities_in, group_key, read_entities, read_payload, read_relations


@dataclass
class Annotations:
    entities: list[Entity]
    relations: list[Relation]
    complete: bool
    """Whether a fact that is not listed can be taken as false."""
    undirected: frozenset[str] = frozenset()


def read_annotations(
    doc: Doc, attribute: str = "relations", entities_attribute: str = "entities"
) -> Annotations | None:
    """None if the doc's relations were never set.

    Converted corpora use the default names, so those serve a component with other names too.
    """
    if group_key(attribute) not in doc.spans:
        attribute = "relations"
    if group_key(entities_attribute) not in doc.spans:
        entities_attribute = "entities"
    payload = read_payload(doc, attribute)
    if payload is None:
        return None
    relations = read_relations(doc, attribute) or []
    entities = entities_in(relations, read_entities(doc, entities_attribute) or [])
    return Annotations(
        entities, relations, payload["complete"], frozenset(payload.get("undirected", ()))
    )
