"""One document through the network: words, mentions, entities, facts."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ..errors import DocreError
from ..features.arrays import Array, Inputs
from ..features.mentions import Mentions
from ..features.names import Names
from ..features.passages import Passage
from ..features.words import Offsets, Words
from .clustering import cluster
from .encoding import encoder_windows, reads_entities, scorer_passages, word_entities
from .entity_types import type_ids
from .queries import Extraction, Fact, Query
from .shim import NetworkShim
from .stages import stage_runner
from .tagging import find_mentions
from .threads import map_in_threads


def extract(shim: NetworkShim, query: Query) -> Extraction:
    run, settings = stage_runner(shim), shim.cfg
    words = Words.from_doc(query.doc)
    groups = query.groups
    if not words or groups == []:
        groups = groups or []
        return Extraction(groups, [[i] for i in range(len(groups))], [g.label for g in groups], [])

    def encode(entities: Inputs | None) -> Array:
        windows = encoder_windows(shim, query, words, entities)
        parts = map_in_threads(lambda w: run("encoder", w.inputs)[0][w.kept], windows, shim.at_once)
        return np.concatenate(list(parts))

    needs_mentions = groups is None or any(group.open for group in groups)
    if needs_mentions and not settings["learn_mentions"]:
        raise DocreError(
            "This model was trained with learn_mentions = false, so it needs whole entities. "
            'Put "doc_entities" in front of it, and set mentions="entities".'
        )
    vectors = encode(None) if needs_mentions or not reads_entities(shim) else np.empty(0)
    if groups is None:
        groups = find_mentions(run, vectors, words, settings)
    mentions = Mentions.at(words, [group.offsets for group in groups])
    names = Names(words, mentions)

    members = cluster(run, vectors, words, mentions, names, groups, query.groups is not None)
    labels = [Counter(groups[i].label for i in part).most_common(1)[0][0] for part in members]
    entity_of_group = np.zeros(len(groups), dtype=np.int64)
    for entity, part in enumerate(members):
        entity_of_group[part] = entity
    mentions.entities = entity_of_group[mentions.entities]

    sentences = words.sentence_offsets()
    tuning = settings["tuning"]["found" if query.groups is None else "given"]
    if query.threshold is not None:
        tuning = tuning | {"threshold": query.threshold}

    def score(passage: Passage) -> list[Fact]:
        outputs = run("scorer", {"words": vectors[passage.words], **passage.inputs})
        return list(_read_facts(passage, outputs, sentences, settings, tuning))

    types = type_ids(labels, settings["types"])
    if reads_entities(shim):
        vectors = encode(word_entities(words, mentions, types))
    passages = scorer_passages(settings, words, mentions, names, types)
    facts: dict[tuple[int, int, str], Fact] = {}
    for fact in chain.from_iterable(map_in_threads(score, passages, shim.at_once)):
        if fact.score > facts.setdefault(fact[:3], fact).score:
            facts[fact[:3]] = fact
    return Extraction(groups, members, labels, list(facts.values()))


def _read_facts(
    passage: Passage,
    outputs: list[Array],
    sentences: list[Offsets],
    settings: dict[str, Any],
    tuning: dict[str, float],
) -> Iterator[Fact]:
    """Evidence is each likely sentence, or else the best one."""
    logits, evidence = outputs[:2]
    labels = settings["labels"]
    if undirected := [labels.index(label) for label in settings["undirected"]]:
        logits[..., undirected] = (logits + logits.swapaxes(0, 1))[..., undirected] / 2
    # Few pairs hold any fact, so only those are turned into scores.
    heads, tails = np.nonzero(
        passage.scored & (_scores(logits.max(-1), tuning) >= tuning["threshold"])
    )
    scores = _scores(logits[heads, tails], tuning)
    rows, label_ids = np.nonzero(scores >= tuning["threshold"])
    heads, tails = heads[rows], tails[rows]
    support = evidence[heads, tails]
    columns = (
        passage.entities[heads],
        passage.entities[tails],
        label_ids,
        scores[rows, label_ids],
        passage.sentences[np.argsort(-support, axis=1, kind="stable")],
        np.maximum((support > 0).sum(axis=1), 1),
    )
    facts = zip(*(column.tolist() for column in columns), strict=True)
    for head, tail, label, score, ranked, count in facts:
        yield Fact(head, tail, labels[label], score, [sentences[i] for i in ranked[:count]])


def _scores(logits: Array, tuning: dict[str, float]) -> Array:
    scores: Array = 0.5 + 0.5 * np.tanh((tuning["scale"] * logits + tuning["shift"]) / 2)
    return scores
