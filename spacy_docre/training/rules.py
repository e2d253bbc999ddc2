"""Completes sparse labels with rules mined from fully labelled documents.

A rule says that one fact, or a path of two, implies another between the path's ends.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..annotations.gold import Annotations
from ..annotations.objects import Entity, Relation

Step = tuple[str, bool]
"""A label, and whether it is followed from head to tail."""
Premise = tuple[tuple[Step, ...], str, str]
"""A path, and the types of the entities at its ends."""
Rules = dict[Premise, dict[str, float]]
"""The labels that follow from each premise, each with the share of cases in which it held."""
Facts = dict[tuple[Entity, Entity, str], float]

_MIN_DOCUMENTS = 3
_ROUNDS = 3


def mine_rules(documents: Iterable[Annotations], min_confidence: float) -> Rules:
    cases: Counter[Premise] = Counter()
    hits: Counter[tuple[Premise, str]] = Counter()
    support: Counter[tuple[Premise, str]] = Counter()
    for document in documents:
        labels = defaultdict(list)
        for relation in document.relations:
            labels[relation.head, relation.tail].append(relation.label)
        paths = {(premise, a, c) for premise, a, c, _ in _paths(_facts_of(document))}
        cases.update(premise for premise, _, _ in paths)
        held = [(premise, label) for premise, a, c in paths for label in labels.get((a, c), ())]
        hits.update(held)
        support.update(set(held))
    rules: Rules = defaultdict(dict)
    for (premise, label), count in hits.items():
        # One imagined miss keeps a rule with few cases from looking certain.
        confidence = count / (cases[premise] + 1)
        restates = premise[0] == ((label, True),)
        supported = support[premise, label] >= _MIN_DOCUMENTS
        if supported and confidence >= min_confidence and not restates:
            rules[premise][label] = confidence
    return dict(rules)


def complete(document: Annotations, rules: Rules, min_confidence: float) -> list[Relation]:
    """The relations and those they imply, each scored by the confidence of its best derivation."""
    given = _facts_of(document)
    facts = dict(given)
    for _ in range(_ROUNDS):
        for premise, head, tail, trust in list(_paths(facts)):
            for label, confidence in rules.get(premise, {}).items():
                if trust * confidence >= max(min_confidence, facts.get((head, tail, label), 0)):
                    facts[head, tail, label] = trust * confidence
    implied = [Relation(*fact, score) for fact, score in facts.items() if fact not in given]
    return [*document.relations, *implied]


def _facts_of(document: Annotations) -> Facts:
    return {(r.head, r.tail, r.label): r.score for r in document.relations}


def _paths(facts: Facts) -> Iterator[tuple[Premise, Entity, Entity, float]]:
    steps = defaultdict(list)
    for (head, tail, label), score in facts.items():
        steps[head].append(((label, True), tail, score))
        steps[tail].append(((label, False), head, score))
    for a, onward in steps.items():
        for first, b, score in onward:
            yield ((first,), a.label, b.label), a, b, score
            for second, c, next_score in steps[b]:
                if c is not a:
                    yield ((first, second), a.label, c.label), a, c, score * next_score
