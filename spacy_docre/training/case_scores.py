"""Whether a pipeline finds what everyday cases state, and leaves what they do not."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from spacy.language import Language

from ..annotations.objects import Entity
from .cases import Case, Claim
from .variation import fill_case


class Verdict(NamedTuple):
    text: str
    claim: Claim
    stated: bool
    asserted: bool


def judge(nlp: Language, cases: list[Case]) -> Iterator[Verdict]:
    """Between entities that have no stated fact, any relation asserts the unstated one."""
    samples = [fill_case(case, Random(0), None) for case in cases]
    docs = nlp.pipe(sample.text for sample in samples)
    for case, sample, doc in zip(cases, samples, docs, strict=True):
        spans = [
            (key, start, end)
            for key, group in zip(case.kinds, sample.groups, strict=True)
            for start, end in group.offsets
        ]
        found = {
            Claim(head, relation.label, tail)
            for relation in doc._.relations
            for head in _overlapping(relation.head, spans)
            for tail in _overlapping(relation.tail, spans)
        }
        related = {_pair(claim) for ways in case.stated for claim in ways}
        guessed = set(map(_pair, found)) - related
        for ways in case.stated:
            yield Verdict(doc.text, ways[0], True, not found.isdisjoint(ways))
        for ways in case.unstated:
            asserted = not found.isdisjoint(ways) or _pair(ways[0]) in guessed
            yield Verdict(doc.text, ways[0], False, asserted)


def _overlapping(entity: Entity, spans: list[tuple[str, int, int]]) -> set[str]:
    own = entity.mention_offsets
    return {key for key, start, end in spans if any(a < end and start < b for a, b in own)}


def _pair(claim: Claim) -> frozenset[str]:
    return frozenset((claim.head, claim.tail))
