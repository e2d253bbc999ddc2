"""Prodigy's export of the `rel.manual` recipe."""

from typing import Any

from .draft import Draft
from .offsets import Quoted
from .record import Record, Source


def is_prodigy(item: dict[str, Any]) -> bool:
    return "text" in item and ("answer" in item or "spans" in item)


def read_prodigy(item: dict[str, Any], source: Source) -> Record | None:
    if item.get("answer", "accept") != "accept":
        source.note(f"skipped a task whose answer is {item['answer']!r}")
        return None
    draft = Draft(source, str(item.get("id", item.get("_input_hash", source.place))), item["text"])
    tokens = item.get("tokens", [])
    labels: dict[tuple[int, int], list[str]] = {}

    def add(span: dict[str, Any], label: str) -> None:
        quote = span.get("text")
        if quote is None and "token_start" in span:
            inside = tokens[span["token_start"] : span["token_end"] + 1]
            # A span that was selected by characters covers only part of its tokens.
            if inside and (inside[0]["start"], inside[-1]["end"]) == (span["start"], span["end"]):
                quote = "".join(token["text"] for token in inside)
        labels.setdefault((span["start"], span["end"]), []).append(label)
        key = (span["start"], span["end"], label)
        draft.add(key, Quoted(span["start"], span["end"], quote), label)

    def key_of(span: dict[str, Any]) -> tuple[int, int, str]:
        # A relation may end on a bare token, which is in no list of spans.
        if (span["start"], span["end"]) not in labels:
            add(span, span.get("label") or "")
        known = labels[span["start"], span["end"]]
        return span["start"], span["end"], span["label"] if span.get("label") in known else known[0]

    for span in item.get("spans") or []:
        add(span, span["label"])
    for relation in item.get("relations") or []:
        draft.link(key_of(relation["head_span"]), key_of(relation["child_span"]), relation["label"])
    return draft.finish()
