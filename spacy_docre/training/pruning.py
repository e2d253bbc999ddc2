"""Takes attention heads and feed-forward units out of a compact encoder, a few at a time."""

import math
from functools import partial

import torch
from torch import Tensor, nn

from ..nn.compact import CompactEncoder

# Pruning starts once the new layers give a useful gradient, and leaves time to recover.
_START, _END = 0.06, 0.55
_MEMORY = 0.98
# Integer matrix products work on blocks of this many columns.
_UNIT_BLOCK = 16


class Gates(nn.Module):
    """A switch for each head, or each unit, of all layers. The least important are closed.

    Importance is the squared gradient of the loss with respect to the switch.
    """

    def __init__(self, readers: list[nn.Linear], width: int, goal: int, least: int) -> None:
        super().__init__()
        self.width, self.least = width, least
        self.counts = [reader.in_features // width for reader in readers]
        self.goal = min(goal, sum(self.counts))
        self.open = nn.Parameter(torch.ones(sum(self.counts)))
        self.importance = nn.Buffer(torch.zeros(sum(self.counts)))
        self.hooks = [
            reader.register_forward_pre_hook(partial(self._gate, layer))
            for layer, reader in enumerate(readers)
        ]

    def _gate(self, layer: int, _reader: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        start = sum(self.counts[:layer])
        gates = self.open[start : start + self.counts[layer], None].to(inputs[0].dtype)
        return (inputs[0].unflatten(-1, (-1, self.width)) * gates).flatten(-2)

    @torch.no_grad()
    def update(self, progress: float, gradient_norm: Tensor) -> None:
        assert self.open.grad is not None
        self.importance.lerp_((self.open.grad / gradient_norm).square(), 1 - _MEMORY)
        self.open.grad = None
        left = min(max((_END - progress) / (_END - _START), 0), 1) ** 2
        count = self.goal + math.floor(left * (len(self.open) - self.goal))
        ranks = (self.importance + 1e-30) * self.open
        for layer in ranks.split(self.counts):
            layer.index_fill_(0, layer.topk(min(self.least, len(layer))).indices, torch.inf)
        self.open.zero_().index_fill_(0, ranks.topk(count).indices, 1)

    @torch.no_grad()
    def cut(self, layer: int, writers: list[nn.Linear], reader: nn.Linear, block: int = 1) -> int:
        """Remove the layer's closed rows and columns, and give the number that is left."""
        gates = self.open.split(self.counts)[layer]
        count = min(math.ceil(gates.sum() / block) * block, len(gates))
        kept = gates.argsort(descending=True, stable=True)[:count]
        places = (kept[:, None] * self.width + torch.arange(self.width).to(kept)).flatten()
        for writer in writers:
            writer.weight.data, writer.bias.data = writer.weight[places], writer.bias[places]
        reader.weight.data = (reader.weight * gates.repeat_interleave(self.width))[:, places]
        self.hooks[layer].remove()
        return count


class Pruning(nn.Module):
    """heads, units: How many to keep in all layers together."""

    def __init__(self, encoder: CompactEncoder, heads: int, units: int) -> None:
        super().__init__()
        # In a tuple, so that the layers are no part of this module's state.
        self.layers: tuple = tuple(encoder.layers)
        head_width = self.layers[0].merge.in_features // self.layers[0].heads
        self.heads = Gates([layer.merge for layer in self.layers], head_width, heads, 1)
        self.units = Gates([layer.contract for layer in self.layers], 1, units, _UNIT_BLOCK)

    def update(self, progress: float, gradient_norm: Tensor) -> None:
        for gates in (self.heads, self.units):
            gates.update(progress, gradient_norm)

    def cut(self) -> list[list[int]]:
        """Gives each layer's heads and units."""
        sizes = []
        for i, layer in enumerate(self.layers):
            layer.heads = self.heads.cut(i, [layer.query, layer.key, layer.value], layer.merge)
            sizes.append(
                [layer.heads, self.units.cut(i, [layer.expand], layer.contract, _UNIT_BLOCK)]
            )
        return sizes
