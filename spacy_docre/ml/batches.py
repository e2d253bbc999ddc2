"""Lays training documents out as one batch of arrays, with their gold mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..features.antecedents import Candidates, find_candidates
from ..features.arrays import Array, Inputs
from ..features.mentions import Mentions
from ..features.names import Names
from ..features.passages import Passage
from ..features.words import Words
from .encoding import encoder_windows, reads_entities, scorer_passages, word_entities
from .entity_types import type_ids
from .queries import Query
from .shim import NetworkShim

Batch = dict[str, Any]
"""Arrays or tensors by name, in nested dicts."""


@dataclass
class Layout:
    """One document's features, apart from those that depend on the encoder."""

    query: Query
    words: Words
    mentions: Mentions
    types: Array
    links: list[Candidates]
    passages: list[Passage]


def lay_out(settings: dict[str, Any], query: Query) -> Layout:
    groups, words = query.groups or [], Words.from_doc(query.doc)
    mentions = Mentions.at(words, [group.offsets for group in groups])
    names = Names(words, mentions)
    types = type_ids([group.label for group in groups], settings["types"])
    links = list(find_candidates(words, mentions, names)) if settings["learn_mentions"] else []
    passages = list(scorer_passages(settings, words, mentions, names, types))
    return Layout(query, words, mentions, types, links, passages)


def batch_windows(shim: NetworkShim, layouts: Sequence[Layout]) -> Batch:
    """Padded windows, and the place among their words of each word of the documents."""
    windows = []
    for one in layouts:
        known = word_entities(one.words, one.mentions, one.types) if reads_entities(shim) else None
        windows += encoder_windows(shim, one.query, one.words, known)
    longest = max(window.words.stop - window.words.start for window in windows)
    kept = [i * longest + np.arange(w.kept.start, w.kept.stop) for i, w in enumerate(windows)]
    return {"inputs": stack([window.inputs for window in windows]), "kept": np.concatenate(kept)}


def batch_inputs(layouts: Sequence[Layout]) -> Batch:
    """The linker's and the scorer's inputs. Words are numbered through all the documents."""
    links, passages = [], []
    n_words = n_mentions = 0
    for one in layouts:
        for block in one.links:
            words, pairs = block.inputs["mention_words"], block.inputs["pairs"]
            shifted = {"mention_words": words + n_words, "pairs": pairs + n_mentions}
            links.append(block.inputs | shifted)
            n_mentions += len(words)
        for part in one.passages:
            words = n_words + np.arange(part.words.start, part.words.stop)
            passages.append({"words": words, **part.inputs})
        n_words += len(one.words)
    joined = {name: np.concatenate([one[name] for one in links]) for name in (links or [{}])[0]}
    return {"links": joined, "passages": stack(passages)}


def stack(parts: Sequence[Inputs]) -> Inputs:
    return {
        name: pad([part[name] for part in parts], -1 if name == "edges" else 0)
        for name in (parts[0] if parts else ())
    }


def pad(arrays: Sequence[Array], filler: int) -> Array:
    """The arrays along a new first axis, each grown to the largest on every other axis."""
    shape = map(max, zip(*(array.shape for array in arrays), strict=True))
    padded = np.full((len(arrays), *shape), filler, dtype=arrays[0].dtype)
    for place, array in zip(padded, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return padded


def to_device(batch: Batch, device: torch.device) -> Batch:
    return {
        name: to_device(value, device)
        if isinstance(value, dict)
        else torch.as_tensor(value).to(device, non_blocking=True)
        for name, value in batch.items()
    }
