"""Reads triples off a Chinese clause."""

from ..tree import Fact, Word


def extract(words: list[Word]) -> list[Fact]:
    facts = []
    for root in (word for word in words if word.head is None):
        verb, subject = root.kid("cop") or root, root.kid("nsubj", "nsubjpass")
        rest = [word for word in words[verb.i + 1 :] if word.tag not in ("PU", "AS")]
        if subject and rest:
            facts.append(Fact(subject.subtree(), [*verb.kids("neg", "aux:modal"), verb], rest))
    return facts
