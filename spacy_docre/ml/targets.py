"""What a batch's logits should be. A negative target means "no opinion"."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..features.arrays import Array
from ..features.mentions import possible_spans
from ..features.passages import Passage
from ..features.words import Words
from .batches import Batch, Layout, pad
from .queries import Answers, Fact


def batch_targets(
    layouts: Sequence[Layout], answers: Sequence[Answers], settings: dict[str, Any]
) -> Batch:
    """Beside the targets stand masks of the spans, candidates and pairs that exist at all."""
    documents = list(zip(layouts, answers, strict=True))
    targets = _span_targets(documents, settings["tagger"]["max_length"])
    if any(layout.links for layout in layouts):
        candidates, same = map(np.concatenate, zip(*_link_targets(documents), strict=True))
        targets |= {"candidates": candidates, "same_entity": same}
    if any(layout.passages for layout in layouts):
        targets |= _pair_targets(documents, settings["labels"])
    return targets


def _span_targets(documents: list[tuple[Layout, Answers]], max_length: int) -> Batch:
    parts = []
    for layout, answers in documents:
        possible = possible_spans(layout.words, np.arange(len(layout.words)), max_length)
        classes = np.where(possible, 0, -1)
        mentions = layout.mentions[layout.mentions.ends - layout.mentions.starts <= max_length]
        types = layout.types[mentions.entities]
        classes[mentions.starts, mentions.ends - mentions.starts - 1] = np.where(types, types, -1)
        openings = np.zeros(len(classes), dtype=np.float32)
        openings[mentions.starts] = 1
        if not answers.mentions:
            classes[:], openings[:] = -1, -1
        parts.append((possible, classes, openings))
    columns = map(np.concatenate, zip(*parts, strict=True))
    return dict(zip(("possible_spans", "span_classes", "openings"), columns, strict=True))


def _link_targets(documents: list[tuple[Layout, Answers]]) -> Iterator[tuple[Array, Array]]:
    for layout, answers in documents:
        entities = layout.mentions.entities
        for block in layout.links:
            same = entities[block.anaphors, None] == entities[block.antecedents]
            candidates = block.antecedents >= 0
            yield candidates, np.where(candidates & answers.mentions, same, -1)


def _pair_targets(documents: list[tuple[Layout, Answers]], labels: list[str]) -> Batch:
    """Facts are listed, since a table of all pairs and labels is large and nearly empty."""
    passages = [(one.words, part, known) for one, known in documents for part in one.passages]
    label_ids = {label: i for i, label in enumerate(labels)}
    rows, scores, supports = [], [], []
    for number, (words, passage, answers) in enumerate(passages):
        places = {entity: i for i, entity in enumerate(passage.entities.tolist())}
        facts = [
            Fact(places[fact.head], places[fact.tail], *fact[2:])
            for fact in answers.facts or ()
            if fact.head in places and fact.tail in places
        ]
        rows += [(number, fact.head, fact.tail, label_ids[fact.label]) for fact in facts]
        scores += [fact.score for fact in facts]
        supports.append(_support(words, passage, facts))
    return {
        "scored": pad([passage.scored for _, passage, _ in passages], 0),
        "sentences": pad([np.ones(len(part.sentences), bool) for _, part, _ in passages], 0),
        "known": np.array([answers.facts is not None for *_, answers in passages]),
        "complete": np.array([answers.complete for *_, answers in passages]),
        "certain": np.array([answers.certain for *_, answers in passages]),
        "facts": np.array(rows, dtype=np.int64).reshape(-1, 4),
        "fact_scores": np.array(scores, dtype=np.float32),
        "support": pad(supports, -1),
    }


def _support(words: Words, passage: Passage, facts: list[Fact]) -> Array:
    """Entities x entities x sentences: whether the sentence is evidence for the pair."""
    support = np.full((*passage.scored.shape, len(passage.sentences)), -1, dtype=np.int8)
    bounds = words.sentence_bounds()
    middles = words.start_chars[(bounds[passage.sentences] + bounds[passage.sentences + 1]) // 2]
    for head, tail, _, _, evidence in facts:
        for start, end in evidence:
            inside = (start <= middles) & (middles < end)
            support[head, tail] = np.maximum(support[head, tail], inside)
    return support
