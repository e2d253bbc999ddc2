"""Array types and helpers that all features share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Inputs = dict[str, Array]
"""The arguments of one stage of the network, by name."""

_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 28, 40, 64, 100, 160, 256])
_BUCKET_OF = np.searchsorted(_BUCKET_EDGES, np.arange(_BUCKET_EDGES[-1] + 1), side="right")
N_BUCKETS = len(_BUCKET_EDGES) + 1


def bucket(counts: Array) -> Array:
    """Counts from 0 up, as one of 16 classes that widen with size."""
    return _BUCKET_OF[np.minimum(counts, _BUCKET_EDGES[-1])]


def signed_bucket(distances: Array) -> Array:
    """One of 32 classes: the upper 16 are for negative distances."""
    return bucket(np.abs(distances)) + N_BUCKETS * (distances < 0)


def one_hot(indices: Array, size: int) -> Array:
    """A size x len(indices) matrix whose row r marks the places that hold r."""
    return (np.arange(size)[:, None] == indices).astype(np.float32)
