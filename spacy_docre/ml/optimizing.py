"""Steps PyTorch parameters with one of Thinc's optimisers."""

from collections.abc import Sequence

import torch
from thinc.api import Optimizer, torch2xp, xp2torch
from torch.nn import Parameter

MAX_GRADIENT_NORM = 1.0


def step(
    optimizer: Optimizer, owner: int, groups: Sequence[list[Parameter]], pretrained_scale: float
) -> bool:
    """`groups` are the pretrained parameters and the rest. Gives whether any had a gradient."""
    changed = [value for group in groups for value in group if value.grad is not None]
    if not changed:
        return False
    # Thinc would clip each tensor by its own norm, which changes the step's direction.
    torch.nn.utils.clip_grad_norm_(changed, MAX_GRADIENT_NORM, foreach=True)
    for number, (group, scale) in enumerate(zip(groups, (pretrained_scale, 1.0), strict=True)):
        # On a GPU, Thinc's optimiser costs about the same for a tensor of any size.
        parts = [group] if changed[0].is_cuda else [[value] for value in group]
        for part, values in enumerate(filter(None, parts)):
            _step_as_one(optimizer, (owner, f"{number}.{part}"), values, scale)
    return True


def _step_as_one(
    optimizer: Optimizer, key: tuple[int, str], values: list[Parameter], scale: float
) -> None:
    gradients = [torch.zeros_like(v) if v.grad is None else v.grad for v in values]
    weights, gradient = (
        torch2xp(torch.cat([part.flatten() for part in parts]) if parts[1:] else parts[0].flatten())
        for parts in ([value.data for value in values], gradients)
    )
    updated, _ = optimizer(key, weights, gradient, lr_scale=scale)  # type: ignore[arg-type]
    parts = xp2torch(updated, device=values[0].device).split([value.numel() for value in values])
    for value, part in zip(values, parts, strict=True):
        # Assigning would keep each step's tensor alive as the base of the next one's.
        value.data.copy_(part.view_as(value))
        value.grad = None
