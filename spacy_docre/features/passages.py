"""Overlapping stretches of a document, within which all entity pairs are scored.

Bounding a passage's words and entities bounds its cost, so a document's cost is linear.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import N_BUCKETS, Array, Inputs, bucket, one_hot, signed_bucket
from .cues import hashed_cues
from .graph import build_edges
from .mentions import Mentions
from .names import Names
from .words import Words

MAX_WORDS = 512
MAX_ENTITIES = 48
_MENTIONS_PER_ENTITY = 4
_CONTEXT_WORDS = 64


@dataclass
class Passage:
    words: slice
    entities: Array
    """The document's number for each entity of the passage, in order of appearance."""
    sentences: Array
    """The document's number for each sentence of the passage."""
    scored: Array
    """Entities x entities: whether the pair can hold a fact."""
    inputs: Inputs


def cut_passages(
    words: Words,
    mentions: Mentions,
    names: Names,
    types: Array,
    max_sentence_gap: int | None = None,
    cue_buckets: int = 0,
) -> Iterator[Passage]:
    """Passages with two or more entities. `types` holds each entity's type id."""
    bounds = words.sentence_bounds()
    for rows in mention_runs(mentions):
        run = mentions[rows]
        first, last = int(run.starts[0]), int(run.ends.max())
        start, end = 0, len(words)
        if len(run) < len(mentions) or end > MAX_WORDS:
            start = max(bounds[words.sentences[first]], first - _CONTEXT_WORDS)
            end = min(bounds[words.sentences[last - 1] + 1], last + _CONTEXT_WORDS)
        places = {entity: i for i, entity in enumerate(dict.fromkeys(run.entities.tolist()))}
        if len(places) < 2:
            continue
        entities = np.array(list(places))
        owners = np.array([places[entity] for entity in run.entities.tolist()])
        local = Mentions(run.starts - start, run.ends - start, owners)
        first_mentions = rows.start + np.unique(owners, return_index=True)[1]
        own_words = words.between(start, end)
        inputs = _describe(own_words, local, _name_classes(names, first_mentions))
        if cue_buckets:
            inputs["cues"] = hashed_cues(own_words, local, cue_buckets)
        scored = ~np.eye(len(entities), dtype=bool)
        if max_sentence_gap is not None:
            sentences = words.sentences[run.starts]
            near = np.abs(sentences[:, None] - sentences) <= max_sentence_gap
            scored &= inputs["members"] @ near @ inputs["members"].T > 0
        yield Passage(
            slice(start, end),
            entities,
            np.arange(words.sentences[start], words.sentences[end - 1] + 1),
            scored,
            {"types": types[entities], **inputs},
        )


def mention_runs(mentions: Mentions) -> Iterator[slice]:
    """Any two mentions within half of the limits of each other share a run."""
    starts, entities = mentions.starts.tolist(), mentions.entities.tolist()

    def count_fitting(rows: range, max_words: int, max_entities: int) -> int:
        rows = rows[: max_entities * _MENTIONS_PER_ENTITY]
        seen = set()
        for count, row in enumerate(rows):
            seen.add(entities[row])
            if len(seen) > max_entities or abs(starts[row] - starts[rows[0]]) > max_words:
                return count
        return len(rows)

    start = 0
    while start < len(mentions):
        end = start + count_fitting(range(start, len(mentions)), MAX_WORDS, MAX_ENTITIES)
        yield slice(start, end)
        if end == len(mentions):
            return
        start = end + 1 - count_fitting(range(end, start, -1), MAX_WORDS // 2, MAX_ENTITIES // 2)


def _name_classes(names: Names, mentions: Array) -> Array:
    """Entities x entities: how their first names overlap ("Oslo" in "Oslo University")."""
    a, b = np.meshgrid(mentions, mentions, indexing="ij")
    like = names.compare(a, b)
    flags = [like["inside"], like["around"], like["stem"], like["last"], like["share_a"] > 0]
    classes: Array = np.stack(flags, axis=-1) @ (1 << np.arange(len(flags)))
    return classes


def _describe(words: Words, mentions: Mentions, name_classes: Array) -> Inputs:
    n_entities = len(name_classes)
    members = one_hot(mentions.entities, n_entities)
    sentence_words = one_hot(words.sentences, int(words.sentences[-1]) + 1)
    sentences = words.sentences[mentions.starts]

    nearest = _nearest_mentions(mentions, n_entities)
    starts, ends = mentions.starts[nearest], mentions.ends[nearest]
    gap_starts = np.minimum(ends, ends.T)
    gap_ends = np.maximum(np.maximum(starts, starts.T), gap_starts)
    pair_classes = [
        signed_bucket(np.where(starts <= starts.T, 1, -1) * (gap_ends - gap_starts + 1)),
        signed_bucket(np.clip(sentences[nearest].T - sentences[nearest], -10, 10)),
        signed_bucket(np.clip(nearest.T - nearest, -28, 28)),
        name_classes,
    ]
    counts = np.minimum(members.sum(axis=1).astype(np.int64), 7)
    entity_classes = [bucket(np.minimum(np.arange(n_entities), 28)), bucket(counts)]

    positions = np.arange(len(words))
    reach = positions - np.clip(positions, mentions.starts[:, None], mentions.ends[:, None] - 1)
    elsewhere = words.sentences != sentences[:, None]
    return {
        "edges": np.stack(build_edges(words, mentions), axis=1),
        "mention_words": mentions.sample_words(),
        "members": members,
        "word_distances": signed_bucket(reach) + 2 * N_BUCKETS * elsewhere,
        "entity_classes": np.stack(entity_classes, axis=-1),
        "nearest": nearest,
        "gaps": np.stack([gap_starts, gap_ends], axis=-1),
        "pair_classes": np.stack(pair_classes, axis=-1),
        "sentence_words": sentence_words,
        "entity_sentences": np.minimum(members @ sentence_words.T[mentions.starts], 1),
    }


def _nearest_mentions(mentions: Mentions, n_entities: int) -> Array:
    """At [a, b]: the mention of entity a in the closest pair of an a and a b mention."""
    count = len(mentions)
    rows = np.arange(count)
    gaps = np.maximum(mentions.starts[:, None] - mentions.ends, 0)
    # The rank is the same from both sides, so [a, b] and [b, a] choose the same pair.
    ranks = ((gaps + gaps.T) * 2 * count + rows[:, None] + rows) * count + rows[:, None]
    best = np.full((n_entities, n_entities), ranks.max())
    np.minimum.at(best, (mentions.entities[:, None], mentions.entities), ranks)
    nearest: Array = best % count
    return nearest
