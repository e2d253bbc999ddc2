"""What was found in one document, as plain data. Every export and the viewer start from it."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NotRequired

from pydantic import Field
from spacy.tokens import Doc

# Pydantic, which checks these when they are read back, needs this form before Python 3.12.
from typing_extensions import TypedDict

from ..annotations.graph import WordGraph
from ..annotations.objects import Entity
from ..annotations.statements import Phrase
from ..annotations.storage import (
    entities_in,
    group_key,
    read_clauses,
    read_entities,
    read_relations,
    read_triples,
)

KINDS = ("entities", "relations", "clauses", "triples")

_UNSPACED = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]"
_BREAK_IN_UNSPACED_TEXT = re.compile(rf"(?<={_UNSPACED})\r?\n(?={_UNSPACED})")


class Quote(TypedDict):
    text: str
    start: int
    end: int


class EntityData(TypedDict):
    id: str
    text: str
    label: str
    kb_id: str
    mentions: list[Quote]
    pronouns: list[Quote]


class RelationData(TypedDict):
    head: str
    label: str
    tail: str
    head_id: str
    tail_id: str
    score: Annotated[float, Field(ge=0, le=1)]
    evidence: list[Quote]


class ClauseData(TypedDict):
    text: str
    spans: list[Quote]
    sentence: Quote


class TripleData(TypedDict):
    subject: str
    predicate: str
    object: str
    subject_id: str | None
    object_id: str | None
    """The entity that the phrase names or refers to, if any."""
    subject_spans: list[Quote]
    predicate_spans: list[Quote]
    object_spans: list[Quote]
    sentence: Quote


class WordGraphData(TypedDict):
    words: list[tuple[int, int]]
    edges: dict[str, list[tuple[int, int]]]
    """Pairs of places in `words`, by type."""


class Result(TypedDict):
    id: str
    text: str
    source_text: NotRequired[str]
    """The text as it was read, if the tokenizer changed it."""
    lang: NotRequired[str]
    entities: list[EntityData]
    relations: list[RelationData]
    clauses: NotRequired[list[ClauseData]]
    triples: NotRequired[list[TripleData]]
    settings: NotRequired[dict[str, Any]]
    """What `extract` ran with, so that `--resume` cannot mix two kinds of results."""
    word_graph: NotRequired[WordGraphData]
    doc: NotRequired[str]


def has_results(doc: Doc, attributes: Mapping[str, str]) -> bool:
    """Entities alone do not count: their relations are more likely under another name."""
    names = (name for kind, name in attributes.items() if kind != "entities")
    return any(group_key(name) in doc.spans for name in names)


def result_of(
    doc: Doc, identifier: str, attributes: Mapping[str, str], word_graph: bool = False
) -> Result:
    """`attributes` gives the name under `doc._` of each of the KINDS to include."""
    text = doc.text

    def quotes(offsets: Iterable[tuple[int, int]]) -> list[Quote]:
        return [{"text": text[start:end], "start": start, "end": end} for start, end in offsets]

    def stored(kind: str, read: Any) -> Any:
        return read(doc, attributes[kind]) if kind in attributes else None

    relations = stored("relations", read_relations) or []
    clauses, triples = stored("clauses", read_clauses), stored("triples", read_triples)
    referents = [phrase.entity for triple in triples or () for phrase in triple if phrase.entity]
    known = [*(stored("entities", read_entities) or []), *referents]
    entities: dict[Entity, EntityData] = {
        entity: {
            "id": f"e{i}",
            "text": one_line(entity.text),
            "label": entity.label,
            "kb_id": entity.kb_id,
            "mentions": quotes(entity.mention_offsets),
            "pronouns": quotes(entity.pronoun_offsets),
        }
        for i, entity in enumerate(entities_in(relations, known))
    }
    result: Result = {
        "id": identifier,
        "text": text,
        "lang": doc.lang_,
        "entities": list(entities.values()),
        "relations": [],
    }
    for relation in relations:
        head, tail = entities[relation.head], entities[relation.tail]
        result["relations"].append(
            {
                "head": head["text"],
                "label": relation.label,
                "tail": tail["text"],
                "head_id": head["id"],
                "tail_id": tail["id"],
                "score": round(relation.score, 4),
                "evidence": quotes(relation.evidence_offsets),
            }
        )
    if clauses is not None:
        result["clauses"] = [
            {
                "text": one_line(clause.text),
                "spans": quotes(clause.offsets),
                "sentence": quotes([clause.sent_offsets])[0],
            }
            for clause in clauses
        ]
    if triples is not None:
        named = {offsets: entity for entity in entities for offsets in entity.mention_offsets}

        def id_of(phrase: Phrase) -> str | None:
            offsets = phrase.offsets
            entity = phrase.entity or (named.get(offsets[0]) if len(offsets) == 1 else None)
            return entities[entity]["id"] if entity else None

        result["triples"] = [
            {
                "subject": one_line(triple.subject.text),
                "predicate": one_line(triple.predicate.text),
                "object": one_line(triple.object.text),
                "subject_id": id_of(triple.subject),
                "object_id": id_of(triple.object),
                "subject_spans": quotes(triple.subject.offsets),
                "predicate_spans": quotes(triple.predicate.offsets),
                "object_spans": quotes(triple.object.offsets),
                "sentence": quotes([triple.sent_offsets])[0],
            }
            for triple in triples
        ]
    if word_graph:
        result["word_graph"] = _word_graph_data(WordGraph(doc, list(entities)))
    return result


def _word_graph_data(graph: WordGraph) -> WordGraphData:
    places = {node: place for place, node in enumerate(graph.nodes)}
    tokens = (graph.doc[node] for node in graph.nodes)
    return {
        "words": [(token.idx, token.idx + len(token)) for token in tokens],
        "edges": {
            name: [(places[source], places[target]) for source, target in graph.edges(name)]
            for name in graph.types
        },
    }


def one_line(text: str) -> str:
    """The same however the lines were wrapped. In Chinese a line break stands for no space."""
    return " ".join(_BREAK_IN_UNSPACED_TEXT.sub("", text).split())
