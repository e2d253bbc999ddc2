"""Losses, each summed over one document. A negative target means "no opinion"."""

import torch
from torch import Tensor
from torch.nn import functional


def span_loss(logits: Tensor, classes: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.flatten(0, 1), classes.flatten(), ignore_index=-1, reduction="sum"
    )


def antecedent_loss(logits: Tensor, same_entity: Tensor) -> Tensor:
    """Any earlier mention of the same entity is right. With no such mention, "none" is.

    `same_entity` is anaphors x candidates, and `logits` has one value for each place with a target.
    """
    table = logits.new_full(same_entity.shape, -torch.inf).masked_scatter(same_entity >= 0, logits)
    table = functional.pad(table, (1, 0))
    right = same_entity > 0
    right = torch.cat([~right.any(dim=1, keepdim=True), right], dim=1)
    return (table.logsumexp(1) - table.masked_fill(~right, -torch.inf).logsumexp(1)).sum()


def binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, targets.clamp(min=0), weight=(targets >= 0).float(), reduction="sum"
    )


def incomplete_label_loss(true: Tensor, labelled_if_true: Tensor, targets: Tensor) -> Tensor:
    """Fits P(labelled) = P(true) x P(labelled if true), so a missing label need not mean false."""
    # The log-odds of the product, in a form that stays finite for large logits.
    log_odds = -torch.stack([-true, -labelled_if_true, -true - labelled_if_true]).logsumexp(0)
    return binary_loss(log_odds, targets)
