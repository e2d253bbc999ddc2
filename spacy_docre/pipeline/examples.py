"""Reads training examples for the model."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.training import Example

from ..annotations.gold import Annotations, read_annotations
from ..errors import DocreError
from ..ml.extraction import Fact, Group, Query
from ..ml.initialization import LabelCounts

_PARSED_SHARE = 0.5


@dataclass
class Survey:
    labels: list[str]
    types: list[str]
    complete: LabelCounts
    incomplete: LabelCounts


@dataclass
class GoldReader:
    attribute: str
    entities_attribute: str

    def survey(self, examples: Iterable[Example]) -> Survey:
        types: set[str] = set()
        complete, incomplete = LabelCounts(), LabelCounts()
        for example in examples:
            gold = read_annotations(example.reference, self.attribute, self.entities_attribute)
            if gold is not None:
                types.update(entity.label for entity in gold.entities)
                counts = complete if gold.complete else incomplete
                counts.pairs += len(gold.entities) * (len(gold.entities) - 1)
                counts.facts.update(relation.label for relation in gold.relations)
        return Survey(
            sorted(complete.facts | incomplete.facts), sorted(types), complete, incomplete
        )

    def query(self, example: Example) -> Query:
        """Where the corpus has a parse, the model sees it half of the time.

        One model then serves pipelines with and without a parser.
        """
        doc = example.predicted
        if doc.text != example.reference.text:
            # Gold offsets count the characters of the reference.
            doc = example.reference
        if example.reference.has_annotation("DEP") and random.random() < _PARSED_SHARE:
            doc = example.reference
        return Query(doc, [Group(e.mention_offsets, e.label) for e in self._read(example).entities])

    def facts(self, example: Example, labels: list[str]) -> tuple[list[Fact], bool]:
        """The gold facts, and whether they are complete."""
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
        return facts, gold.complete

    def _read(self, example: Example) -> Annotations:
        gold = read_annotations(example.reference, self.attribute, self.entities_attribute)
        if gold is None:
            raise DocreError(
                f"The training doc {example.reference[:8].text!r}... has no "
                f"doc._.{self.attribute}. Set it, to [] if there are none. The corpus settings "
                "max_length, gold_preproc and augmenter drop it."
            )
        return gold
