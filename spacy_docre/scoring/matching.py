"""Clause F1, triple F1 and BenchIE F1: which predictions match which right answers."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import networkx as nx

from ..formats.open_gold import TextTriple

_CLAUSE_OVERLAP = 0.9
_SLOT_OVERLAP = 0.6
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")

T = TypeVar("T")


class Outcome(NamedTuple):
    right: int
    wrong: list[int]
    """Indexes of the predictions that match nothing."""
    missed: list[int]
    """Indexes of the right answers that nothing matches."""


def characters_of(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, text))


def character_f1(a: Counter[str], b: Counter[str]) -> float:
    return 2 * (a & b).total() / (a.total() + b.total() or 1)


def same_clause(a: str, b: str) -> bool:
    return character_f1(characters_of(a), characters_of(b)) >= _CLAUSE_OVERLAP


def same_triple(a: TextTriple, b: TextTriple) -> bool:
    return all(
        character_f1(characters_of(x), characters_of(y)) >= _SLOT_OVERLAP
        for x, y in zip(a, b, strict=True)
    )


def match_one_to_one(
    found: Sequence[T], gold: Sequence[T], same: Callable[[T, T], bool]
) -> Outcome:
    """Pair as many as can be paired."""
    graph = nx.Graph()
    graph.add_nodes_from(range(len(found)))
    graph.add_edges_from(
        (i, ~j) for i, a in enumerate(found) for j, b in enumerate(gold) if same(a, b)
    )
    paired = nx.bipartite.maximum_matching(graph, top_nodes=range(len(found)))
    wrong = [i for i in range(len(found)) if i not in paired]
    return Outcome(len(paired) // 2, wrong, [j for j in range(len(gold)) if ~j not in paired])


def match_facts(found: Sequence[TextTriple], facts: Sequence[Sequence[TextTriple]]) -> Outcome:
    """BenchIE's rule. A second wording of a fact that was found is neither right nor wrong."""
    covered: set[int] = set()
    wrong = []
    for i, triple in enumerate(found):
        stated = (j for j, fact in enumerate(facts) if any(_words(w, triple) for w in fact))
        if (first := next(stated, None)) is None:
            wrong.append(i)
        else:
            covered.add(first)
    return Outcome(len(covered), wrong, [j for j in range(len(facts)) if j not in covered])


def _words(wording: TextTriple, triple: TextTriple) -> bool:
    return all(_fills(slot, text) for slot, text in zip(wording, triple, strict=True))


def _fills(slot: str, text: str) -> bool:
    """Whether some choice of the slot's optional parts spells the text, spaces aside."""
    text = "".join(text.split())
    reached = {0}
    for i, part in enumerate(_OPTIONAL.split("".join(slot.split()))):
        further = {start + len(part) for start in reached if text.startswith(part, start)}
        reached = further | reached if i % 2 else further
    return len(text) in reached
