"""The network as a Thinc model. Its one layer, if it has any, is a spaCy encoder or listener."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model

from . import files as saved
from .batches import Layout, batch_inputs, batch_windows, lay_out, to_device
from .extraction import extract
from .learning import Logits, run_batch
from .queries import Query
from .shim import NetworkShim
from .threads import map_in_threads

Gradients = tuple[torch.Tensor | None, ...]
"""One for each of a trace's outputs, or None where the loss did not use it."""


@dataclass
class Trace:
    """A training pass over some of a batch's documents."""

    places: list[int]
    layouts: list[Layout]
    logits: Logits
    given_vectors: torch.Tensor | None

    @property
    def outputs(self) -> list[torch.Tensor]:
        return [part for part in self.logits.values() if part.requires_grad]


def wrap(shim: NetworkShim, tok2vec: Model | None = None) -> Model[list[Query], list[Any]]:
    """The model gives an `Extraction` for each query, or in training some `Trace`s."""
    layers = [] if tok2vec is None else [tok2vec]
    attrs = {"dropout_rate": 0.0}
    refs: Any = {"tok2vec": tok2vec} if layers else {}
    return Model("doc_relations", _forward, shims=[shim], layers=layers, refs=refs, attrs=attrs)


def initialize_layers(model: Model, docs: list[Doc]) -> None:
    for layer in model.layers:
        layer.initialize(X=docs)


def to_files(model: Model) -> saved.Files:
    files = _shim_of(model).to_files()
    for layer in model.layers:
        files[saved.TOK2VEC] = layer.to_bytes()
    return files


def load_files(model: Model, files: saved.Files) -> None:
    for layer in model.layers:
        with saved.parsing(saved.TOK2VEC):
            layer.from_bytes(files.pop(saved.TOK2VEC))
    _shim_of(model).from_files(files)


def _shim_of(model: Model) -> NetworkShim:
    (shim,) = model.shims
    assert isinstance(shim, NetworkShim)
    return shim


def _forward(
    model: Model[list[Query], list[Any]], queries: list[Query], is_train: bool
) -> tuple[list[Any], Callable[[list[Gradients]], list[Query]]]:
    shim = _shim_of(model)
    backprop_tok2vec = None
    if model.layers and queries:
        vectors, backprop_tok2vec = model.layers[0]([query.doc for query in queries], is_train)
        arrays = map(model.ops.to_numpy, vectors)
        queries = [replace(query, vectors=one) for query, one in zip(queries, arrays, strict=True)]
    if not is_train:
        return list(map_in_threads(partial(extract, shim), queries, shim.at_once)), lambda _: []

    shim.network.train().set_dropout(model.attrs["dropout_rate"])
    # A GPU takes the batch whole. A CPU gives each doc a thread, longest first, and pads nothing.
    order = sorted(range(len(queries)), key=lambda place: -len(queries[place].doc))
    groups = [order] if shim.device.type == "cuda" else [[place] for place in order]
    traces = list(filter(None, map_in_threads(partial(_trace, shim, queries), groups)))

    def backprop(gradients: list[Gradients]) -> list[Query]:
        list(map_in_threads(_backward, zip(traces, gradients, strict=True)))
        if backprop_tok2vec is not None:
            backprop_tok2vec(list(map(model.ops.asarray, _token_gradients(queries, traces))))
        return []

    return traces, backprop


def _trace(shim: NetworkShim, queries: list[Query], places: list[int]) -> Trace | None:
    laid_out = {place: lay_out(shim.cfg, queries[place]) for place in places}
    places = [place for place in places if laid_out[place].words]
    if not places:
        return None
    layouts = [laid_out[place] for place in places]
    windows = to_device(batch_windows(shim, layouts), shim.device)
    if (vectors := windows["inputs"].get("vectors")) is not None:
        vectors.requires_grad_()
    inputs = to_device(batch_inputs(layouts), shim.device)
    return Trace(places, layouts, run_batch(shim.network, shim.cfg, windows, inputs), vectors)


def _backward(job: tuple[Trace, Gradients]) -> None:
    trace, gradients = job
    used = [pair for pair in zip(trace.outputs, gradients, strict=True) if pair[1] is not None]
    outputs, used_gradients = zip(*used, strict=True)
    torch.autograd.backward(outputs, used_gradients)


def _token_gradients(queries: list[Query], traces: list[Trace]) -> list[Any]:
    gradients = [np.zeros_like(query.vectors) for query in queries]
    for trace in traces:
        assert trace.given_vectors is not None
        assert trace.given_vectors.grad is not None
        by_doc = trace.given_vectors.grad.cpu().numpy()
        for place, layout, by_word in zip(trace.places, trace.layouts, by_doc, strict=True):
            gradients[place][layout.words.tokens] = by_word[: len(layout.words)]
    return gradients
