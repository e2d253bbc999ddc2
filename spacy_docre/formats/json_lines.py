"""Our own JSON Lines, one line a document: `extract` writes them and `convert` reads them."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import DocreError
from .draft import Draft
from .offsets import Quoted
from .record import Record, Source
from .results import Result
from .text_files import Line


def json_line(result: Result) -> bytes:
    return json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def write_json_lines(results: Iterable[Result], path: Path) -> None:
    with path.open("wb") as stream:
        stream.writelines(map(json_line, results))


def parse_json_lines(lines: Iterable[Line], name: str) -> Iterator[tuple[int, Any]]:
    """The number of each line that is not blank, and its value or a DocreError."""
    for number, line in lines:
        if isinstance(line, DocreError):
            yield number, line
        elif line := line.strip():
            try:
                yield number, json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                fault = f"not JSON ({getattr(error, 'msg', error)})"
                yield number, DocreError(f"{name}:{number}: {fault}. Put one object on each line.")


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
                label = entity.get("label", "")
                draft.add(entity["id"], _quoted(span), label, is_pronoun=kind == "pronouns")
    for relation in item["relations"]:
        evidence = list(map(_quoted, relation.get("evidence", [])))
        draft.link(relation["head_id"], relation["tail_id"], relation["label"], evidence)
    return draft.finish()


def _quoted(span: dict[str, Any]) -> Quoted:
    return Quoted(int(span["start"]), int(span["end"]), span.get("text"))
