"""Scores clauses and triples against labelled sentences."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.scorer import PRFScore

from ..formats.open_gold import GoldSentence, TextTriple
from .matching import Outcome, match_facts, match_one_to_one, same_clause, same_triple
from .simplification import sari_and_bleu


class Attempt(NamedTuple):
    """What a pipeline found in a labelled sentence. None if it has no component for that."""

    gold: GoldSentence
    clauses: list[str] | None
    triples: list[TextTriple] | None = None


class _Comparison(NamedTuple):
    kind: str
    found: Sequence[Any]
    expected: Sequence[Any]
    outcome: Outcome


def score_statements(attempts: Sequence[Attempt], lang: str) -> dict[str, float]:
    """Each score that the labels allow, from 0 to 1."""
    totals: dict[str, PRFScore] = {}
    for attempt in attempts:
        for kind, _, _, (right, wrong, missed) in _comparisons(attempt):
            total = totals.setdefault(kind, PRFScore())
            total += PRFScore(tp=right, fp=len(wrong), fn=len(missed))
    scores = {
        f"{kind}_{part}": value
        for kind, total in totals.items()
        for part, value in zip("fpr", (total.fscore, total.precision, total.recall), strict=True)
    }
    rewritings = [
        (gold.text, " ".join(clauses), " ".join(gold.clauses))
        for gold, clauses, _ in attempts
        if clauses is not None and gold.clauses is not None
    ]
    if rewritings:
        sources, outputs, references = zip(*rewritings, strict=True)
        scores |= sari_and_bleu(sources, outputs, references, lang)
    return scores


def list_mistakes(attempts: Sequence[Attempt]) -> Iterator[dict[str, Any]]:
    for attempt in attempts:
        for kind, found, expected, outcome in _comparisons(attempt):
            if outcome.wrong or outcome.missed:
                yield {
                    "text": attempt.gold.text,
                    "kind": kind,
                    "wrong": [found[i] for i in outcome.wrong],
                    "missed": [expected[i] for i in outcome.missed],
                }


def _comparisons(attempt: Attempt) -> Iterator[_Comparison]:
    gold, clauses, triples = attempt
    if clauses is not None and gold.clauses is not None:
        outcome = match_one_to_one(clauses, gold.clauses, same_clause)
        yield _Comparison("clause", clauses, gold.clauses, outcome)
    if triples is not None and gold.triples is not None:
        outcome = match_one_to_one(triples, gold.triples, same_triple)
        yield _Comparison("triple", triples, gold.triples, outcome)
    if triples is not None and gold.facts is not None:
        facts = [wordings for wordings in gold.facts if wordings]
        first_wordings = [wordings[0] for wordings in facts]
        yield _Comparison("benchie", triples, first_wordings, match_facts(triples, facts))
