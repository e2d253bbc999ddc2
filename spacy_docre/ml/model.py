"""The network as a Thinc model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from thinc.api import Model

from .extraction import extract
from .learning import trace
from .queries import Query
from .shim import NetworkShim
from .threads import map_in_threads

Gradients = tuple[torch.Tensor | None, ...]
"""One for each of a trace's logits, or None where the loss did not use them."""


def wrap(shim: NetworkShim) -> Model[list[Query], list[Any]]:
    """The model gives an `Extraction` for each query, or in training a `Trace`."""
    return Model("doc_relations", _forward, shims=[shim], attrs={"dropout_rate": 0.0})


def _forward(
    model: Model[list[Query], list[Any]], queries: list[Query], is_train: bool
) -> tuple[list[Any], Callable[[list[Gradients]], list[Query]]]:
    (shim,) = model.shims
    assert isinstance(shim, NetworkShim)
    if not is_train:
        return list(map_in_threads(partial(extract, shim), queries, shim.at_once)), lambda _: []

    shim.network.train().set_dropout(model.attrs["dropout_rate"])
    traces = list(map_in_threads(partial(trace, shim), queries, shim.at_once))

    def backprop(gradients: list[Gradients]) -> list[Query]:
        jobs = [job for job in zip(traces, gradients, strict=True) if job[0] is not None]
        list(map_in_threads(_backward, jobs, shim.at_once))
        return []

    return traces, backprop


def _backward(job: tuple[Any, Gradients]) -> None:
    traced, gradients = job
    used = [i for i, gradient in enumerate(gradients) if gradient is not None]
    logits = traced.logits
    torch.autograd.backward([logits[i] for i in used], [g for g in gradients if g is not None])
