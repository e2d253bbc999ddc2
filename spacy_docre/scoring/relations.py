"""Precision, recall and F1 of relations, with given entities or predicted ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.gold import Annotations, read_annotations
from ..annotations.objects import Entity, Relation
from ..features.mentions import Mentions
from ..features.words import Words

NamedFact = tuple[str, str, str]
"""The wording of a head mention, a label, and the wording of a tail mention."""

_NOTHING = Annotations([], [], complete=True)


def make_relation_scorer() -> Callable[..., dict[str, Any]]:
    return score_relations


def score_relations(
    examples: Iterable[Example],
    *,
    attribute: str = "relations",
    entities_attribute: str = "entities",
    seen_facts: set[NamedFact] | None = None,
    **_: Any,
) -> dict[str, Any]:
    """Micro scores, as docs/benchmarks.md defines them. Ign F1 needs the facts seen in training."""
    tally = Tally(seen_facts or set())
    for doc, gold, predicted in annotated_pairs(examples, attribute, entities_attribute):
        tally.add(doc, gold, predicted)
    scores: dict[str, Any] = {f"rel_{name}": value for name, value in tally.all.to_dict().items()}
    for name in ("strict", "mention", "within", "cross", "evidence"):
        scores |= {f"rel_{name}_{k}": v for k, v in getattr(tally, name).to_dict().items()}
    scores["rel_calibration_error"] = calibration_error(tally.judged)
    if seen_facts is not None:
        scores["rel_ign_f"] = tally.ignoring_seen()
    scores["rel_per_type"] = {label: prf.to_dict() for label, prf in sorted(tally.labels.items())}
    return scores


def calibration_error(judged: list[tuple[float, bool]]) -> float:
    """The mean gap between score and precision, over bands of scores a tenth wide."""
    scores, hits = np.array(judged).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(scores * 10, 9).astype(int), weights=scores - hits)
    return float(np.abs(gaps).sum() / max(len(judged), 1))


def annotated_pairs(
    examples: Iterable[Example], attribute: str, entities_attribute: str
) -> Iterator[tuple[Doc, Annotations, Annotations]]:
    """The reference, its gold and the prediction, for each example that has gold relations."""
    for example in examples:
        gold = read_annotations(example.reference, attribute, entities_attribute)
        if gold is not None:
            predicted = read_annotations(example.predicted, attribute, entities_attribute)
            yield example.reference, gold, predicted or _NOTHING


def named_facts(relation: Relation) -> set[NamedFact]:
    heads, tails = ({span.text for span in e.mentions} for e in (relation.head, relation.tail))
    return {(head, relation.label, tail) for head in heads for tail in tails}


def match_relations(gold: Annotations, predicted: Annotations) -> dict[Relation, Relation | None]:
    """The gold relation that each prediction finds, best score first. A repeat finds none."""
    counterparts = _match_entities(gold.entities, predicted.entities)
    undirected = gold.undirected | predicted.undirected

    def fact(head: Entity | None, tail: Entity | None, label: str) -> Any:
        return (frozenset((head, tail)) if label in undirected else (head, tail)), label

    unfound = {fact(r.head, r.tail, r.label): r for r in gold.relations}
    return {
        r: unfound.pop(fact(counterparts.get(r.head), counterparts.get(r.tail), r.label), None)
        for r in sorted(predicted.relations, key=lambda relation: -relation.score)
    }


def _match_entities(gold: list[Entity], predicted: list[Entity]) -> dict[Entity, Entity]:
    """Each predicted entity stands for the gold one with which it shares most exact spans."""
    owners = defaultdict(list)
    for entity in gold:
        for offsets in entity.mention_offsets:
            owners[offsets].append(entity)
    matches = {}
    for entity in predicted:
        shared = Counter(owner for offsets in entity.mention_offsets for owner in owners[offsets])
        if shared:
            ranks = {g: (n, g == entity, -len(g.mention_offsets)) for g, n in shared.items()}
            matches[entity] = max(ranks, key=ranks.__getitem__)
    return matches


@dataclass
class Tally:
    seen_facts: set[NamedFact]
    seen_hits: int = 0
    judged: list[tuple[float, bool]] = field(default_factory=list)
    all: PRFScore = field(default_factory=PRFScore)
    strict: PRFScore = field(default_factory=PRFScore)
    mention: PRFScore = field(default_factory=PRFScore)
    within: PRFScore = field(default_factory=PRFScore)
    cross: PRFScore = field(default_factory=PRFScore)
    evidence: PRFScore = field(default_factory=PRFScore)
    labels: defaultdict[str, PRFScore] = field(default_factory=lambda: defaultdict(PRFScore))

    def add(self, doc: Doc, gold: Annotations, predicted: Annotations) -> None:
        self.mention.score_set(_mention_set(predicted), _mention_set(gold))
        self.strict.score_set(_strict_facts(predicted), _strict_facts(gold))
        words = Words.from_doc(doc)
        sentences = _sentences_by_entity(words, [*gold.entities, *predicted.entities])

        def tallies_of(relation: Relation) -> tuple[PRFScore, ...]:
            together = sentences[relation.head] & sentences[relation.tail]
            return self.all, self.labels[relation.label], self.within if together else self.cross

        matches = match_relations(gold, predicted)
        for guess, truth in matches.items():
            self.judged.append((guess.score, truth is not None))
            for prf in tallies_of(truth or guess):
                prf.tp += truth is not None
                prf.fp += truth is None
            if truth is None:
                continue
            if self.seen_facts and not self.seen_facts.isdisjoint(named_facts(truth)):
                self.seen_hits += 1
            if truth.evidence_offsets:
                self.evidence.score_set(_evidence_set(words, guess), _evidence_set(words, truth))
        for missed in set(gold.relations) - set(matches.values()):
            for prf in tallies_of(missed):
                prf.fn += 1

    def ignoring_seen(self) -> float:
        """DocRED's Ign F1: facts seen in training leave the precision, but not the recall."""
        precision = PRFScore(tp=self.all.tp - self.seen_hits, fp=self.all.fp).precision
        recall = self.all.recall
        return 2 * precision * recall / (precision + recall) if precision else 0.0


def _mention_set(annotations: Annotations) -> set[Any]:
    return {offsets for entity in annotations.entities for offsets in entity.mention_offsets}


def _strict_facts(annotations: Annotations) -> set[Any]:
    return {
        (tuple(r.head.mention_offsets), r.label, tuple(r.tail.mention_offsets))
        for r in annotations.relations
    }


def _sentences_by_entity(words: Words, entities: list[Entity]) -> dict[Entity, set[int]]:
    mentions = Mentions.at(words, [entity.mention_offsets for entity in entities])
    sentences: dict[Entity, set[int]] = {entity: set() for entity in entities}
    for entity, sentence in zip(mentions.entities, words.sentences[mentions.starts], strict=True):
        sentences[entities[entity]].add(int(sentence))
    return sentences


def _evidence_set(words: Words, relation: Relation) -> set[int]:
    """The reference's sentences that the evidence touches."""
    spans = Mentions.at(words, [relation.evidence_offsets])
    touched = [
        words.sentences[start:end] for start, end in zip(spans.starts, spans.ends, strict=True)
    ]
    return set(np.concatenate(touched).tolist()) if touched else set()
