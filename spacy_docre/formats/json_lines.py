"""Results as JSON Lines: one line a document."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from ..annotations.gold import Annotations
from ..annotations.objects import Offsets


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
    record = {"id": identifier, "entities": entities, "relations": relations}
    # A file name that is not UTF-8 holds lone surrogates, which this writes as JSON escapes.
    stream.write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
    stream.flush()
