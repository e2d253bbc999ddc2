"""Our own JSON Lines, one line a document: `extract` writes them and `convert` reads them."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from ..annotations.gold import Annotations
from ..features.words import Offsets
from .draft import Draft
from .offsets import Quoted
from .record import Record, Source


def write_json_line(stream: BinaryIO, identifier: str, text: str, found: Annotations) -> None:
    def spans(offsets: Iterable[Offsets]) -> list[dict[str, Any]]:
        return [{"text": text[start:end], "start": start, "end": end} for start, end in offsets]

    ids = {entity: f"e{i}" for i, entity in enumerate(found.entities)}
    entities = [
        {
            "id": entity_id,
            "text": entity.text,
            "label": entity.label,
            "kb_id": entity.kb_id,
            "mentions": spans(entity.mention_offsets),
            "pronouns": spans(entity.pronoun_offsets),
        }
        for entity, entity_id in ids.items()
    ]
    relations = [
        {
            "head": relation.head.text,
            "label": relation.label,
            "tail": relation.tail.text,
            "head_id": ids[relation.head],
            "tail_id": ids[relation.tail],
            "score": round(relation.score, 4),
            "evidence": spans(relation.evidence_offsets),
        }
        for relation in found.relations
    ]
    record = {"id": identifier, "text": text, "entities": entities, "relations": relations}
    # A file name that is not UTF-8 holds lone surrogates, which this writes as JSON escapes.
    stream.write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
    stream.flush()


def is_json_line(item: dict[str, Any]) -> bool:
    entities = item.get("entities")
    return bool(entities) and isinstance(entities, list) and "mentions" in entities[0]


def read_json_line(item: dict[str, Any], source: Source) -> Record:
    """Every listed relation counts as true, whatever its score."""
    draft = Draft(source, str(item.get("id", source.place)), item["text"])
    for entity in item["entities"]:
        if entity.get("kb_id"):
            draft.kb_ids[entity["id"]] = str(entity["kb_id"])
        for kind in ("mentions", "pronouns"):
            for span in entity.get(kind, []):
                quoted = Quoted(span["start"], span["end"], span.get("text"))
                draft.add(
                    entity["id"], quoted, entity.get("label", ""), is_pronoun=kind == "pronouns"
                )
    for relation in item["relations"]:
        evidence = [(span["start"], span["end"]) for span in relation.get("evidence", [])]
        draft.link(relation["head_id"], relation["tail_id"], relation["label"], evidence)
    return draft.finish()
