"""doccano's "JSONL(relation)" export."""

from typing import Any

from .draft import Draft
from .offsets import Quoted
from .record import Record, Source


def is_doccano(item: dict[str, Any]) -> bool:
    return {"text", "entities", "relations"} <= item.keys()


def read_doccano(item: dict[str, Any], source: Source) -> Record:
    draft = Draft(source, str(item.get("id", source.place)), item["text"])
    for span in item["entities"]:
        draft.add(span["id"], Quoted(span["start_offset"], span["end_offset"]), span["label"])
    for relation in item["relations"]:
        draft.link(relation["from_id"], relation["to_id"], relation["type"])
    return draft.finish()
