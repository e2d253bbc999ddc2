"""The encoder's and the scorer's inputs, whichever kinds the model has."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..features.arrays import Array, Inputs
from ..features.mentions import Mentions
from ..features.names import Names
from ..features.passages import Passage, cut_passages
from ..features.pieces import Window, cut_windows
from ..features.words import Words
from .queries import Query
from .shim import NetworkShim


def reads_entities(shim: NetworkShim) -> bool:
    """Such an encoder runs twice: without entities to find them, and with them to relate them."""
    return shim.cfg["encoder"]["kind"] in ("bilstm", "entity")


def word_entities(words: Words, mentions: Mentions, types: Array) -> Inputs:
    """Each word's entity, numbered from 1 in order of appearance, and its type."""
    entities, kinds = np.zeros((2, len(words)), dtype=np.int64)
    numbers: dict[int, int] = {}
    for start, end, entity in zip(mentions.starts, mentions.ends, mentions.entities, strict=True):
        entities[start:end] = numbers.setdefault(entity, len(numbers) + 1)
        kinds[start:end] = types[entity]
    return {"word_types": kinds, "word_entities": entities}


def encoder_windows(
    shim: NetworkShim, query: Query, words: Words, entities: Inputs | None
) -> list[Window]:
    if query.vectors is not None:
        whole = slice(0, len(words))
        return [Window({"vectors": query.vectors[words.tokens]}, whole, whole)]
    windows = list(cut_windows(words, shim.tokenizer, shim.cfg["encoder"]))
    if reads_entities(shim):
        entities = entities or word_entities(words, Mentions.at(words, []), np.empty(0))
        for window in windows:
            window.inputs |= {name: value[window.words] for name, value in entities.items()}
    return windows


def scorer_passages(
    settings: dict[str, Any], words: Words, mentions: Mentions, names: Names, types: Array
) -> Iterator[Passage]:
    cue_buckets = settings["scorer"].get("cue_buckets", 0)
    return cut_passages(words, mentions, names, types, settings["max_sentence_gap"], cue_buckets)
