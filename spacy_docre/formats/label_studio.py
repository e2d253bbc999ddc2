"""Label Studio's JSON export. JSON-MIN leaves relations out."""

from typing import Any

from ..errors import DocreError
from .draft import Draft
from .offsets import Quoted
from .record import Record, Source

_UNNAMED_RELATION = "related to"


def is_label_studio(item: dict[str, Any]) -> bool:
    return {"data", "annotations"} <= item.keys()


def read_label_studio(item: dict[str, Any], source: Source) -> Record | None:
    annotations = [one for one in item["annotations"] if not one.get("was_cancelled")]
    if not annotations:
        source.note("skipped a task that has no annotation, or only cancelled ones")
        return None
    chosen = max(
        reversed(annotations),
        key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at") or ""),
    )
    if len(annotations) > 1:
        which = "ground truth" if chosen.get("ground_truth") else "latest"
        source.note(f"kept the {which} of {len(annotations)} annotations")

    if unread := {str(result["type"]) for result in chosen["result"]} - {"labels", "relation"}:
        source.note(f"skipped results that are no text spans or relations: {sorted(unread)}")
    spans = [result for result in chosen["result"] if result["type"] == "labels"]
    draft = Draft(source, str(item.get("id", source.place)), _text_of(item["data"], spans, source))
    for span in spans:
        value = span["value"]
        label, *others = value["labels"] or [""]
        if others:
            source.note(f"kept only the first label of a span with {value['labels']}")
        draft.add(
            span.get("id", object()), Quoted(value["start"], value["end"], value.get("text")), label
        )
    for relation in chosen["result"]:
        if relation["type"] != "relation":
            continue
        if not relation.get("labels"):
            source.note(f"gave a relation with no label the label {_UNNAMED_RELATION!r}")
        ends = (relation["from_id"], relation["to_id"])
        ways = {"right": [ends], "left": [ends[::-1]], "bi": [ends, ends[::-1]]}
        for head, tail in ways[relation.get("direction", "right")]:
            for label in relation.get("labels") or [_UNNAMED_RELATION]:
                draft.link(head, tail, label)
    return draft.finish()


def _text_of(data: dict[str, Any], spans: list[dict[str, Any]], source: Source) -> str:
    """The export does not say which field was labelled: take the one that holds most quotes."""
    quotes = [span["value"].get("text") or "" for span in spans]
    named = {span.get("to_name") for span in spans}
    ranks = {
        key: (sum(quote in text for quote in quotes), key in named, key == "text", len(text))
        for key, text in data.items()
        if isinstance(text, str)
    }
    if not ranks:
        raise DocreError(f'{source.place}: the task has no text in its "data".')
    return str(data[max(ranks, key=ranks.__getitem__)])
