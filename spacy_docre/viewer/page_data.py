"""A result as the page's script reads it. Spans are [start, end], with no copy of their text."""

from collections.abc import Iterable
from typing import Any

from ..formats.facts import Node, facts_in, node_of
from ..formats.results import Quote, Result


def document_data(result: Result) -> dict[str, Any]:
    nodes: dict[str, list[str]] = {}

    def add(node: Node) -> str:
        nodes.setdefault(key := node.id, [node.name, node.type, node.kb_id])
        return key

    entities = {
        entity["id"]: {
            "node": add(node_of(entity)),
            "mentions": _spans(entity["mentions"]),
            "pronouns": _spans(entity["pronouns"]),
        }
        for entity in result["entities"]
    }
    # A relation points at its entities, which may have thousands of mentions. A triple has words.
    places: list[dict[str, Any]] = [
        {"entities": [relation["head_id"], relation["tail_id"]]} for relation in result["relations"]
    ]
    places += (
        {
            "words": [
                _spans(t["subject_spans"]),
                _spans(t["predicate_spans"]),
                _spans(t["object_spans"]),
            ]
        }
        for t in result.get("triples", ())
    )
    facts = [
        {
            "kind": fact.kind,
            "head": add(fact.head),
            "label": fact.label,
            "tail": add(fact.tail),
            "score": fact.score,
            "evidence": _spans(fact.evidence),
            **place,
        }
        for fact, place in zip(facts_in(result), places, strict=True)
    ]
    clauses = [
        {"text": c["text"], "spans": _spans(c["spans"]), "sentence": _spans([c["sentence"]])[0]}
        for c in result.get("clauses", ())
    ]
    return {
        "id": result["id"],
        "text": result["text"],
        "lang": result.get("lang", ""),
        "open": "triples" in result or "clauses" in result,
        "nodes": nodes,
        "entities": entities,
        "facts": facts,
        "clauses": clauses,
        "wordGraph": result.get("word_graph"),
    }


def _spans(quotes: Iterable[Quote]) -> list[tuple[int, int]]:
    return [(quote["start"], quote["end"]) for quote in quotes]
