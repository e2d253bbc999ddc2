"""Losses, each a sum. A negative target means "no opinion"."""

import torch
from torch import Tensor
from torch.nn import functional

_IMPOSSIBLE = -1e4


def span_loss(logits: Tensor, classes: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.flatten(0, 1), classes.flatten(), ignore_index=-1, reduction="sum"
    )


def antecedent_loss(table: Tensor, same_entity: Tensor) -> Tensor:
    """Any earlier mention of the same entity is right. With no such mention, "none" is."""
    known = (same_entity >= 0).any(dim=1)
    right = same_entity > 0
    right = torch.cat([~right.any(dim=1, keepdim=True), right], dim=1)
    losses = table.logsumexp(1) - table.masked_fill(~right, _IMPOSSIBLE).logsumexp(1)
    return (losses * known).sum()


def antecedent_table(logits: Tensor, candidates: Tensor) -> Tensor:
    """Anaphors x (1 + candidates) logits, of which the first stands for having no antecedent."""
    table = logits.new_full(candidates.shape, _IMPOSSIBLE).masked_scatter(candidates, logits)
    return functional.pad(table, (1, 0))


def binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, targets.clamp(min=0), weight=(targets >= 0).float(), reduction="sum"
    )


def logits_of_being_labelled(true: Tensor, labelled_if_true: Tensor) -> Tensor:
    """P(labelled) = P(true) x P(labelled if true). Fitted to it, a missing label may still be true.

    The log-odds are in a form that stays finite for large logits.
    """
    return -torch.stack([-true, -labelled_if_true, -true - labelled_if_true]).logsumexp(0)
