"""Labelled texts in a light form that can be edited and joined."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from spacy.tokens import Doc

from ..annotations.gold import read_annotations
from ..annotations.storage import read_entities
from ..features.words import Offsets, Words
from ..ml.queries import Answers, Fact, Group

Edit = tuple[int, int, str]
"""A start, an end, and the text to put there."""


@dataclass(frozen=True)
class Sample:
    text: str
    groups: list[Group]
    answers: Answers
    sentences: Sequence[Offsets] = ()

    @classmethod
    def of_doc(cls, doc: Doc, gold_mentions: bool = True) -> "Sample":
        gold = read_annotations(doc)
        entities = gold.entities if gold else read_entities(doc) or []
        index = {entity: i for i, entity in enumerate(entities)}
        facts = [
            Fact(index[r.head], index[r.tail], r.label, r.score, r.evidence_offsets)
            for r in (gold.relations if gold else ())
        ]
        groups = [Group(entity.mention_offsets, entity.label) for entity in entities]
        answers = Answers(facts if gold else None, bool(gold and gold.complete), gold_mentions)
        return cls(doc.text, groups, answers, Words.from_doc(doc).sentence_offsets())

    def without_facts(self) -> "Sample":
        return replace(self, answers=self.answers._replace(facts=None))

    def edited(self, edits: Iterable[Edit]) -> "Sample":
        """Of edits that overlap, the first is made. Spans that are left empty are dropped."""
        made: list[Edit] = []
        for edit in sorted(edits):
            if not made or made[-1][1] <= edit[0]:
                made.append(edit)
        ends = [end for _, end, _ in made]
        shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in made)]

        def moved(place: int) -> int:
            done = bisect_right(ends, place)
            inside = done < len(made) and made[done][0] < place
            return (made[done][0] if inside else place) + shifts[done]

        def kept(spans: Iterable[Offsets]) -> list[Offsets]:
            return [span for a, b in spans if (span := (moved(a), moved(b)))[0] < span[1]]

        starts = [start for start, _, _ in made] + [len(self.text)]
        news = [new for _, _, new in made] + [""]
        parts = zip([0, *ends], starts, news, strict=True)
        facts = self.answers.facts and [
            fact._replace(evidence=kept(fact.evidence)) for fact in self.answers.facts
        ]
        return Sample(
            "".join(self.text[start:end] + new for start, end, new in parts),
            [Group(kept(group.offsets), group.label) for group in self.groups],
            self.answers._replace(facts=facts),
            kept(self.sentences),
        )


def join(samples: Sequence[Sample], separator: str) -> Sample:
    """One text, in which no fact links two of the samples."""
    groups: list[Group] = []
    facts: list[Fact] = []
    shift = 0
    for sample in samples:
        first = len(groups)
        groups += [Group(_shifted(g.offsets, shift), g.label) for g in sample.groups]
        facts += [
            Fact(f.head + first, f.tail + first, f.label, f.score, _shifted(f.evidence, shift))
            for f in sample.answers.facts or ()
        ]
        shift += len(sample.text) + len(separator)
    answers = [sample.answers for sample in samples]
    joint = Answers(
        None if any(one.facts is None for one in answers) else facts,
        all(one.complete for one in answers),
        all(one.mentions for one in answers),
        all(one.certain for one in answers),
    )
    return Sample(separator.join(sample.text for sample in samples), groups, joint)


def _shifted(spans: list[Offsets], shift: int) -> list[Offsets]:
    return [(start + shift, end + shift) for start, end in spans]
