"""Scores clauses and triples for `nlp.evaluate` and `spacy train`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from ..annotations.storage import read_clauses, read_triples
from ..formats.open_gold import GoldSentence
from .statements import Attempt, score_statements


def score_examples(
    examples: Iterable[Example], clauses: str | None = None, triples: str | None = None
) -> dict[str, float]:
    """`clauses` and `triples` name the attributes to score. Gold may also have the default name."""
    attempts, lang = [], ""
    for example in examples:
        gold_clauses, found_clauses = _both(example, read_clauses, clauses, "text")
        gold_triples, found_triples = _both(example, read_triples, triples, "texts")
        gold = GoldSentence(example.reference.text, gold_clauses or None, gold_triples)
        attempts.append(Attempt(gold, found_clauses, found_triples))
        lang = example.reference.lang_
    return score_statements(attempts, lang)


def _both(
    example: Example, read: Callable[..., Any], attribute: str | None, field: str
) -> list[Any]:
    if attribute is None:
        return [None, None]
    gold = read(example.reference, attribute)
    sides = read(example.reference) if gold is None else gold, read(example.predicted, attribute)
    return [None if side is None else [getattr(item, field) for item in side] for side in sides]
