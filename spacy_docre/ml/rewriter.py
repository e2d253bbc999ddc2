"""A network that rewrites sentences, as a Thinc model."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import torch
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..errors import DocreError
from ..nn.rewriter import END, PAD, START, beam_search
from .rewriter_networks import NETWORKS
from .rewriter_shim import RewriterShim

_BEAM_BATCH = 8
_GROWTH, _SLACK = 2, 16
"""Clauses may have this many times the characters of their sentence, and this many more."""


class Task(NamedTuple):
    sentence: str
    clauses: str = ""
    """For training: what to write."""


class Trace(NamedTuple):
    log_probs: Tensor
    right: Tensor


def build_rewriter(
    network: str, name: str, width: int, learn_rate_scale: float, max_length: int, beam_size: int
) -> Model:
    """The model gives each task's rewriting or None. In training it gives one `Trace` or None."""
    if network not in NETWORKS:
        raise DocreError(f"Unknown network {network!r}. Use one of: {', '.join(NETWORKS)}.")
    if min(width, max_length, beam_size) < 1:
        raise DocreError("width, max_length and beam_size must each be 1 or more.")
    settings = {"network": network, "name": name, "width": width}
    shim = RewriterShim({**settings, "learn_rate_scale": learn_rate_scale})
    # Not among the shim's settings, where a saved value would overrule spacy.load(config=...).
    attrs = {"max_length": max_length, "beam_size": beam_size}
    return Model("sentence_rewriter", _forward, shims=[shim], attrs=attrs)


def shim_of(model: Model) -> RewriterShim:
    return cast(RewriterShim, model.shims[0])


def _forward(model: Model, tasks: Sequence[Task], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    shim = shim_of(model)
    shim.network.train(is_train)
    tables = {i: table for i, task in enumerate(tasks) if (table := _table_for(model, task))}
    if not is_train:
        return _rewrite(model, tasks, tables), lambda _: []
    if not tables:
        return None, lambda _: []
    # The network cannot write what the sentence lacks, so it does not learn to.
    pairs = [[_ids_of(text, table) for text in tasks[i]] for i, table in tables.items()]
    source, target = (_padded(rows, shim) for rows in zip(*pairs, strict=True))
    log_probs = shim.network(source, target[:, :-1])

    def backprop(gradient: Tensor) -> list[Task]:
        log_probs.backward(gradient)
        return []

    return Trace(log_probs.detach(), target[:, 1:]), backprop


def _table_for(model: Model, task: Task) -> dict[str, int] | None:
    """None for a task that the network has no room for."""
    shim = shim_of(model)
    longest = model.attrs["max_length"]
    if "config" in shim.cfg:
        # A batch is padded to its longest sentence and its longest rewriting.
        positions = shim.cfg["config"].get("max_position_embeddings", 512)
        longest = min(longest, (positions - _SLACK - 4) // (1 + _GROWTH))
    if len(task.sentence) > longest or len(task.clauses) > _room_for(task):
        return None
    return shim.characters.table_for(task.sentence)


def _room_for(task: Task) -> int:
    return _GROWTH * len(task.sentence) + _SLACK


def _ids_of(text: str, table: dict[str, int]) -> list[int]:
    return [START, *(table[character] for character in text if character in table), END]


def _padded(rows: Sequence[list[int]], shim: RewriterShim) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PAD).to(shim.device)


def _rewrite(
    model: Model, tasks: Sequence[Task], tables: dict[int, dict[str, int]]
) -> list[str | None]:
    shim = shim_of(model)
    results: list[str | None] = [None] * len(tasks)
    for batch in minibatch(sorted(tables, key=lambda i: len(tasks[i].sentence)), _BEAM_BATCH):
        source = _padded([_ids_of(tasks[i].sentence, tables[i]) for i in batch], shim)
        allowed = torch.zeros(len(batch), len(shim.characters), dtype=torch.bool)
        for row, i in enumerate(batch):
            allowed[row, [END, *tables[i].values()]] = True
        limits = torch.tensor([_room_for(tasks[i]) + 1 for i in batch], device=shim.device)
        width = model.attrs["beam_size"]
        found = beam_search(shim.network, source, allowed.to(shim.device), limits, width)
        for i, ids in zip(batch, found, strict=True):
            characters = {number: character for character, number in tables[i].items()}
            results[i] = None if ids is None else "".join(map(characters.__getitem__, ids))
    return results


def loss_and_gradient(trace: Trace) -> tuple[float, Tensor]:
    """The mean cross-entropy, and its gradient at the log-probabilities."""
    weights = (trace.right != PAD) / (trace.right != PAD).sum()
    gradient = torch.zeros_like(trace.log_probs)
    gradient.scatter_(2, trace.right[..., None], -weights[..., None])
    return float((gradient * trace.log_probs).sum()), gradient
