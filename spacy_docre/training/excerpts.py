"""Cuts short texts out of training documents, and buries some in text that names nothing.

Encyclopedia paragraphs are all of one length and dense with names. A model that has seen nothing
else misses names in a single sentence, and after a long stretch without any.
"""

import random
from collections.abc import Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.gold import Annotations, read_annotations
from ..annotations.objects import Entity, Relation
from ..annotations.storage import write_entities, write_relations
from ..features.words import Offsets, Words

_MAX_SENTENCES = 3
_MAX_FILLER_WORDS = 440


def make_excerpts(nlp: Language, docs: list[Doc], count: int, buried_share: float) -> Iterator[Doc]:
    rng = random.Random(0)
    sources = [
        (doc.text, Words.from_doc(doc).sentence_offsets(), gold)
        for doc in docs
        if (gold := read_annotations(doc))
    ]
    fillers = [
        text[start:end]
        for text, sentences, gold in sources
        for start, end in sentences
        if not any(a < end and start < b for e in gold.entities for a, b in e.mention_offsets)
    ]
    for text, sentences, gold in rng.choices([one for one in sources if one[1]], k=count):
        # A first sentence names its subject, as a short text that stands alone does.
        first = rng.choice([0, rng.randrange(len(sentences))])
        chosen = sentences[first : first + rng.randint(1, _MAX_SENTENCES)]
        start, end = chosen[0][0], chosen[-1][1]
        before: list[str] = []
        after: list[str] = []
        if fillers and rng.random() < buried_share:
            filler = _filler(fillers, rng)
            cut = rng.choice([len(filler), rng.randint(0, len(filler))])
            before, after = filler[:cut], filler[cut:]
        doc = nlp.make_doc(" ".join([*before, text[start:end], *after]))
        _copy_annotations(gold, doc, (start, end), sum(len(part) + 1 for part in before) - start)
        yield doc


def _filler(sentences: list[str], rng: random.Random) -> list[str]:
    """Some repeat one phrase, as boilerplate does."""
    pool = rng.choices(sentences, k=rng.choice([1, 1, 3, 30]))
    if rng.random() < 0.4:
        pool = [" ".join([*sentence.split()[:-1][: rng.randint(2, 8)], "."]) for sentence in pool]
    mean_length = sum(len(sentence.split()) for sentence in pool) / len(pool)
    return rng.choices(pool, k=int(rng.randint(20, _MAX_FILLER_WORDS) / mean_length))


def _copy_annotations(gold: Annotations, doc: Doc, kept: Offsets, shift: int) -> None:
    """A fact's target falls by the share of its evidence that was cut off."""

    def moved(spans: list[Offsets]) -> list[Offsets]:
        return [(a + shift, b + shift) for a, b in spans if kept[0] <= a and b <= kept[1]]

    entities = {
        entity: Entity.from_offsets(doc, mentions, entity.label)
        for entity in gold.entities
        if (mentions := moved(entity.mention_offsets))
    }
    relations = []
    for r in gold.relations:
        head, tail, evidence = entities.get(r.head), entities.get(r.tail), moved(r.evidence_offsets)
        if head is not None and tail is not None and head != tail:
            share = len(evidence) / len(r.evidence_offsets) if r.evidence_offsets else 1
            relations.append(Relation.from_offsets(head, tail, r.label, r.score * share, evidence))
    write_entities(doc, entities.values())
    write_relations(doc, relations, complete=gold.complete, undirected=gold.undirected)
