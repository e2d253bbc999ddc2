"""Finds the entities that a doc's pronouns stand for."""

from spacy.tokens import Doc

from ..annotations.objects import Entity
from ..annotations.storage import group_key, read_entities
from ..features.words import Offsets
from .entities import DocEntities

_CLUSTERS = "coref_clusters"
_SCRATCH = "docre_pronoun_entities"


def entities_by_pronoun(doc: Doc, entities_attribute: str) -> dict[Offsets, Entity]:
    """From the doc's entities, or else straight from what a coreference component wrote."""
    entities = read_entities(doc, entities_attribute) or []
    if not any(entity.pronoun_offsets for entity in entities) and _has_coreference(doc):
        DocEntities(
            _SCRATCH, mentions="ents", cluster_prefix=_CLUSTERS, by_name=True, attribute=_SCRATCH
        )(doc)
        entities = read_entities(doc, _SCRATCH) or []
        del doc.spans[group_key(_SCRATCH)]
    return {pronoun: entity for entity in entities for pronoun in entity.pronoun_offsets}


def _has_coreference(doc: Doc) -> bool:
    in_spans = any(key.startswith(_CLUSTERS) for key in doc.spans)
    in_extensions = any(getattr(doc._, name, None) for name in (_CLUSTERS, "coref_chains"))
    return (in_spans or in_extensions) and bool(doc.ents)
