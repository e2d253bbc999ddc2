"""One document's training pass, with gold mentions, and its loss."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..features.antecedents import Candidates, find_candidates
from ..features.arrays import Array
from ..features.mentions import Mentions, possible_spans
from ..features.names import Names
from ..features.passages import Passage, cut_passages
from ..features.pieces import cut_windows
from ..features.words import Words
from ..nn import losses
from .entity_types import type_ids
from .queries import Fact, Query
from .shim import NetworkShim
from .stages import call_stage

_EVIDENCE_WEIGHT = 0.3


@dataclass
class Trace:
    """The logits of a training pass, beside the inputs that give them meaning."""

    words: Words
    mentions: Mentions
    types: Array
    spans: Tensor
    links: list[tuple[Candidates, Tensor]]
    passages: list[tuple[Passage, tuple[Tensor, Tensor, Tensor]]]

    @property
    def logits(self) -> list[Tensor]:
        scored = [part for _, parts in self.passages for part in parts]
        return [self.spans, *(logits for _, logits in self.links), *scored]


def trace(shim: NetworkShim, query: Query) -> Trace | None:
    """None for a doc with no words."""
    network, groups = shim.network, query.groups or []
    words = Words.from_doc(query.doc)
    if not words:
        return None
    mentions = Mentions.at(words, [group.offsets for group in groups])
    names = Names(words, mentions)
    types = type_ids([group.label for group in groups], shim.cfg["types"])
    windows = cut_windows(words, shim.tokenizer, shim.cfg["encoder"])
    vectors = torch.cat([call_stage(network, "encoder", w.inputs)[w.kept] for w in windows])
    links = [
        (block, call_stage(network, "linker", {"words": vectors, **block.inputs}))
        for block in find_candidates(words, mentions, names)
    ]
    passages = [
        (part, call_stage(network, "scorer", {"words": vectors[part.words], **part.inputs}))
        for part in cut_passages(words, mentions, names, types)
    ]
    return Trace(words, mentions, types, network.tagger(vectors), links, passages)


def loss_of(trace: Trace, facts: list[Fact], complete: bool, labels: list[str]) -> Tensor:
    """`facts` number their entities as the query's groups did. A fact's score is its target."""

    def tensor(array: Array) -> Tensor:
        return torch.as_tensor(array, device=trace.spans.device)

    loss = losses.span_loss(trace.spans, tensor(_span_classes(trace)))
    entities = trace.mentions.entities
    for block, logits in trace.links:
        same = entities[block.anaphors, None] == entities[block.antecedents]
        loss = loss + losses.antecedent_loss(
            logits, tensor(np.where(block.antecedents < 0, -1, same))
        )
    for passage, (true, evidence, labelled) in trace.passages:
        targets, support = map(tensor, _pair_targets(trace.words, passage, facts, labels))
        if complete:
            loss = loss + losses.binary_loss(true, targets)
        else:
            loss = loss + losses.incomplete_label_loss(true, labelled, targets)
        loss = loss + _EVIDENCE_WEIGHT * losses.binary_loss(evidence, support)
    return loss


def _span_classes(trace: Trace) -> Array:
    max_length = trace.spans.shape[1]
    classes = np.where(possible_spans(trace.words, max_length), 0, -1)
    mentions = trace.mentions[trace.mentions.ends - trace.mentions.starts <= max_length]
    types = trace.types[mentions.entities]
    classes[mentions.starts, mentions.ends - mentions.starts - 1] = np.where(types > 0, types, -1)
    return classes


def _pair_targets(
    words: Words, passage: Passage, facts: list[Fact], labels: list[str]
) -> tuple[Array, Array]:
    places = {entity: i for i, entity in enumerate(passage.entities.tolist())}
    label_ids = {label: i for i, label in enumerate(labels)}
    size = len(places)
    targets = np.zeros((size, size, len(labels)), dtype=np.float32)
    targets[np.arange(size), np.arange(size)] = -1
    support = np.full((size, size, len(passage.sentences)), -1, dtype=np.float32)
    bounds = words.sentence_bounds()
    middles = words.start_chars[(bounds[passage.sentences] + bounds[passage.sentences + 1]) // 2]
    for fact in facts:
        if fact.head in places and fact.tail in places:
            pair = places[fact.head], places[fact.tail]
            targets[(*pair, label_ids[fact.label])] = fact.score
            for start, end in fact.evidence:
                support[pair] = np.maximum(support[pair], (start <= middles) & (middles < end))
    return targets, support
