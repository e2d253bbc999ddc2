"""Reads users' entity labels as the types that a model knows."""

from collections.abc import Sequence

import numpy as np

from ..features.arrays import Array

_SPACY_LABELS = {
    "PER": ("PERSON",),
    "LOC": ("GPE", "FAC", "NORP"),
    "TIME": ("DATE",),
    "NUM": ("CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"),
    "MISC": ("WORK_OF_ART", "EVENT", "PRODUCT", "LAW", "LANGUAGE"),
}
_DOCRED_TYPES = {label: kind for kind, labels in _SPACY_LABELS.items() for label in labels}


def type_ids(labels: Sequence[str], types: Sequence[str]) -> Array:
    """Places in `types`, counted from 1. An unknown label gives 0."""
    ids = {name: i for i, name in enumerate(types, start=1)}
    found = [ids.get(label) or ids.get(_DOCRED_TYPES.get(label, label), 0) for label in labels]
    return np.array(found, dtype=np.int64)
