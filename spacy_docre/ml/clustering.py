"""Decodes the linker's scores into entities."""

import numpy as np

from ..features.antecedents import find_candidates
from ..features.arrays import Array
from ..features.mentions import Mentions
from ..features.names import Names
from ..features.words import Words
from .queries import Group
from .stages import RunStage


def cluster(
    run: RunStage,
    vectors: Array,
    words: Words,
    mentions: Mentions,
    names: Names,
    groups: list[Group],
    trust_labels: bool,
) -> list[list[int]]:
    """Join each open group to its likeliest earlier entity, if any. Gives each entity's groups."""
    root = np.arange(len(groups))
    is_open = np.array([group.open for group in groups], dtype=bool)[mentions.entities]
    labels = np.unique([group.label for group in groups], return_inverse=True)[1][mentions.entities]
    for block in find_candidates(words, mentions, names) if is_open.any() else ():
        later, earlier = block.anaphors[:, None], block.antecedents
        logits = np.full(earlier.shape, -np.inf, dtype=np.float32)
        logits[earlier >= 0] = run("linker", {"words": vectors, **block.inputs})[0]
        # The tagger's type for one entity can waver from one mention to the next.
        agree = labels[later] == labels[earlier] if trust_labels else True
        logits[~(agree & is_open[later] & is_open[earlier])] = -np.inf
        # Training spreads the odds over all of an entity's mentions. Having none has odds of 1.
        odds = np.exp(np.minimum(logits, 50))
        for row in np.flatnonzero(odds.sum(axis=1) > 1).tolist():
            roots = root[mentions.entities[earlier[row]]]
            best = ((roots[:, None] == roots) @ odds[row]).argmax()
            root[mentions.entities[block.anaphors[row]]] = roots[best]
    members: dict[int, list[int]] = {}
    for group, first in enumerate(root.tolist()):
        members.setdefault(first, []).append(group)
    return list(members.values())
