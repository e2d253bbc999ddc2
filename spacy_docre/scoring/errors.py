"""Lists the facts that a pipeline missed or got wrong."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.training import Example

from .relations import annotated_pairs, match_relations


def list_errors(
    examples: Iterable[Example], attribute: str, entities_attribute: str
) -> Iterator[dict[str, Any]]:
    for doc, gold, predicted in annotated_pairs(examples, attribute, entities_attribute):
        matches = match_relations(gold, predicted)
        found = set(matches.values())
        errors = [("wrong", guess) for guess, truth in matches.items() if truth is None]
        errors += [("missed", truth) for truth in gold.relations if truth not in found]
        for kind, relation in errors:
            yield {
                "id": doc.user_data.get("id"),
                "error": kind,
                "head": relation.head.text,
                "label": relation.label,
                "tail": relation.tail.text,
                "score": round(relation.score, 4) if kind == "wrong" else None,
                "evidence": [sentence.text for sentence in relation.evidence],
            }
