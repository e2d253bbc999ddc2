"""Facts as a table: one row for each relation or triple in each document."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .facts import facts_in
from .results import Result, one_line


class FactRow(NamedTuple):
    document: str
    kind: str
    head: str
    label: str
    tail: str
    score: float | None
    evidence: list[str]
    head_type: str
    tail_type: str
    head_kb_id: str
    tail_kb_id: str


def fact_rows(results: Iterable[Result]) -> Iterator[FactRow]:
    for result in results:
        for kind, head, label, tail, score, evidence in facts_in(result):
            sentences = [one_line(sentence["text"]) for sentence in evidence]
            ends = head.type, tail.type, head.kb_id, tail.kb_id
            yield FactRow(result["id"], kind, head.name, label, tail.name, score, sentences, *ends)
