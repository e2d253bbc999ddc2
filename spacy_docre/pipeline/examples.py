"""Reads training examples for the model."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from spacy.training import Example

from ..annotations.gold import Annotations, read_annotations
from ..errors import DocreError
from ..ml.initialization import Survey
from ..ml.queries import Answers, Fact, Group, Query

_PARSED_SHARE = 0.5


@dataclass
class GoldReader:
    attribute: str
    entities_attribute: str

    def survey(self, examples: Iterable[Example]) -> Survey:
        survey = Survey()
        for example in examples:
            gold = read_annotations(example.reference, self.attribute, self.entities_attribute)
            if gold is None:
                continue
            survey.types.update(entity.label for entity in gold.entities)
            survey.undirected.update(gold.undirected)
            counts = survey.complete if gold.complete else survey.incomplete
            counts.pairs += len(gold.entities) * (len(gold.entities) - 1)
            counts.facts.update(relation.label for relation in gold.relations)
            spans = sorted({pair for entity in gold.entities for pair in entity.mention_offsets})
            survey.mentions += len(spans)
            survey.overlaps += sum(start < end for (_, end), (start, _) in pairwise(spans))
        return survey

    def query(self, example: Example, keep_tokens: bool = False) -> Query:
        """Where the corpus has a parse, the model sees it half of the time.

        One model then serves pipelines with and without a parser. `keep_tokens` insists on the
        predicted doc, which is the one that a listener's vectors belong to.
        """
        doc = example.predicted
        if doc.text != example.reference.text:
            # Gold offsets count the characters of the reference.
            doc = example.reference
        parsed = example.reference.has_annotation("DEP") and not doc.has_annotation("DEP")
        if parsed and not keep_tokens and random.random() < _PARSED_SHARE:
            doc = example.reference
        return Query(doc, [Group(e.mention_offsets, e.label) for e in self._read(example).entities])

    def answers(self, example: Example, labels: list[str], undirected: list[str]) -> Answers:
        """Undirected facts are given both ways."""
        gold = self._read(example)
        if unknown := sorted({relation.label for relation in gold.relations} - set(labels)):
            raise DocreError(
                f"The model has no label {unknown[0]!r}. Call initialize with examples that "
                "hold all labels before you train."
            )
        index = {entity: i for i, entity in enumerate(gold.entities)}
        facts = [
            Fact(index[r.head], index[r.tail], r.label, r.score, r.evidence_offsets)
            for r in gold.relations
        ]
        turned = [Fact(f.tail, f.head, *f[2:]) for f in facts if f.label in undirected]
        return Answers(facts + turned, gold.complete)

    def _read(self, example: Example) -> Annotations:
        gold = read_annotations(example.reference, self.attribute, self.entities_attribute)
        if gold is None:
            raise DocreError(
                f"The training doc {example.reference[:8].text!r}... has no "
                f"doc._.{self.attribute}. Set it, to [] if there are none. The corpus settings "
                "max_length, gold_preproc and augmenter drop it."
            )
        return gold
