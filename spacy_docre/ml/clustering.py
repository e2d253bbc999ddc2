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
