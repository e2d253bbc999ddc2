"""One document through the network: words, mentions, entities, facts."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..features.antecedents import find_candidates
from ..features.arrays import Array
from ..features.mentions import Mentions, possible_spans
from ..features.names import Names
from ..features.passages import cut_passages
from ..features.pieces import cut_windows
from ..features.words import Words
from .entity_types import type_ids
from .shim import NetworkShim
from .stages import RunStage, stage_runner

Offsets = tuple[int, int]

_WORDS_TAGGED_AT_ONCE = 1024
_MENTION_THRESHOLD = 0.5


class Group(NamedTuple):
    """Mentions that are known to name one entity."""

    offsets: list[Offsets]
    label: str
    open: bool = False
    """Whether clustering may join it with other open groups. An open group has one mention."""


class Fact(NamedTuple):
    head: int
    tail: int
    label: str
    score: float
    evidence: list[Offsets]


@dataclass
class Query:
    doc: Doc
    groups: list[Group] | None
    """None has the model find the mentions."""
    threshold: float = 0.5


@dataclass
class Extraction:
    groups: list[Group]
    members: list[list[int]]
    """Each entity's groups."""
    labels: list[str]
    """Each entity's type."""
    facts: list[Fact]


def extract(shim: NetworkShim, query: Query) -> Extraction:
    run, settings = stage_runner(shim), shim.cfg
    words = Words.from_doc(query.doc)
    groups = query.groups
    if not words or groups == []:
        groups = groups or []
        return Extraction(groups, [[i] for i in range(len(groups))], [g.label for g in groups], [])

    windows = cut_windows(words, shim.tokenizer, settings["encoder"])
    vectors = np.concatenate([run("encoder", window.inputs)[0][window.kept] for window in windows])
    if groups is None:
        groups = _find_mentions(run, vectors, words, settings)
    mentions = Mentions.at(words, [group.offsets for group in groups])
    names = Names(words, mentions)

    members = _cluster(run, vectors, words, mentions, names, groups, query.groups is not None)
    labels = [Counter(groups[i].label for i in part).most_common(1)[0][0] for part in members]
    entity_of_group = np.zeros(len(groups), dtype=np.int64)
    for entity, part in enumerate(members):
        entity_of_group[part] = entity
    mentions.entities = entity_of_group[mentions.entities]

    bounds = words.sentence_bounds()
    sentences = words.offsets(bounds[:-1], bounds[1:])
    facts: dict[tuple[int, int, str], Fact] = {}
    for passage in cut_passages(words, mentions, names, type_ids(labels, settings["types"])):
        logits, evidence, *_ = run("scorer", {"words": vectors[passage.words], **passage.inputs})
        for head, tail, label, score, order in _read_facts(logits, evidence, query.threshold):
            key = (
                int(passage.entities[head]),
                int(passage.entities[tail]),
                settings["labels"][label],
            )
            if key not in facts or score > facts[key].score:
                facts[key] = Fact(*key, score, [sentences[i] for i in passage.sentences[order]])
    return Extraction(groups, members, labels, list(facts.values()))


def _find_mentions(
    run: RunStage, vectors: Array, words: Words, settings: dict[str, Any]
) -> list[Group]:
    """The likeliest spans that do not overlap."""
    max_length = settings["tagger"]["max_length"]
    logits = np.concatenate(
        [
            run("tagger", {"words": vectors[start : start + _WORDS_TAGGED_AT_ONCE + max_length]})[
                0
            ][:_WORDS_TAGGED_AT_ONCE]
            for start in range(0, len(words), _WORDS_TAGGED_AT_ONCE)
        ]
    )
    odds = np.exp(np.minimum(logits[..., 1:] - logits[..., :1], 50)).sum(-1)
    likely = odds > _MENTION_THRESHOLD / (1 - _MENTION_THRESHOLD)
    starts, lengths = np.nonzero(likely & possible_spans(words, max_length))
    ends = starts + lengths + 1
    taken = bytearray(len(words))
    chosen = []
    for i in np.argsort(-odds[starts, lengths], kind="stable").tolist():
        start, end = int(starts[i]), int(ends[i])
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            chosen.append(i)
    chosen.sort()
    types = logits[starts[chosen], lengths[chosen], 1:].argmax(-1).tolist()
    offsets = words.offsets(starts[chosen], ends[chosen])
    return [
        Group([o], settings["types"][t], open=True) for o, t in zip(offsets, types, strict=True)
    ]


def _cluster(
    run: RunStage,
    vectors: Array,
    words: Words,
    mentions: Mentions,
    names: Names,
    groups: list[Group],
    trust_labels: bool,
) -> list[list[int]]:
    """Join each open group to its best antecedent, if any. Gives each entity's groups."""
    root = list(range(len(groups)))
    is_open = np.array([group.open for group in groups], dtype=bool)[mentions.entities]
    labels = np.unique([group.label for group in groups], return_inverse=True)[1][mentions.entities]
    for block in find_candidates(words, mentions, names) if is_open.any() else ():
        later, earlier = block.anaphors[:, None], block.antecedents
        logits = np.full(earlier.shape, -np.inf, dtype=np.float32)
        logits[earlier >= 0] = run("linker", {"words": vectors, **block.inputs})[0]
        agree = labels[later] == labels[earlier]
        if not trust_labels:
            # The tagger's type for one name can waver from one mention to the next.
            agree |= names.plain[later] == names.plain[earlier]
        logits[~(agree & is_open[later] & is_open[earlier])] = -np.inf
        linked = np.flatnonzero(logits.max(axis=1) > 0)
        best = earlier[linked, logits[linked].argmax(axis=1)]
        for anaphor, antecedent in zip(block.anaphors[linked], best, strict=True):
            root[mentions.entities[anaphor]] = root[mentions.entities[antecedent]]
    members: dict[int, list[int]] = {}
    for group, first in enumerate(root):
        members.setdefault(first, []).append(group)
    return list(members.values())


def _read_facts(
    logits: Array, evidence: Array, threshold: float
) -> list[tuple[int, int, int, float, Array]]:
    """Head, tail, label, score and evidence. The best sentence is evidence even if unlikely."""
    scores = 0.5 + 0.5 * np.tanh(logits / 2)
    np.einsum("iil->il", scores)[:] = -1
    heads, tails, labels = np.nonzero(scores >= threshold)
    support = evidence[heads, tails]
    orders = np.argsort(-support, axis=1, kind="stable")
    counts = np.maximum((support > 0).sum(axis=1), 1)
    columns = (heads, tails, labels, scores[heads, tails, labels])
    sentences = [order[:count] for order, count in zip(orders, counts, strict=True)]
    return list(zip(*(column.tolist() for column in columns), sentences, strict=True))
