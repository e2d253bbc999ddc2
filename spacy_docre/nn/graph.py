"""Graph layers over edge lists, so that cost follows the number of edges.

`edges` has a row of source, target and type for each edge, and `weights` is 1 or 0 for each.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import rows, slot_sums

N_EDGE_TYPES = 5


class GCN(nn.Module):
    """Equation 8 of Wu and Kong (2021), with a matrix for each edge type in each layer."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.ModuleList(nn.Linear(N_EDGE_TYPES * width, width) for _ in range(layers))

    def forward(self, words: Tensor, edges: Tensor, weights: Tensor) -> Tensor:
        for layer in self.layers:
            incoming = rows(words, edges[:, 0]) * weights[:, None]
            words = layer(_sum_by_type(incoming, edges, words).flatten(1)).relu()
        return words


class MultiGCN(nn.Module):
    """The graph attention convolution of Wu and Kong (2021), equations 8 to 10.

    For each edge, a softmax over the edge types weighs the types between its two words.
    Types that the pair lacks are then masked, and the rest are not renormalised.
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.by_type = nn.Linear(width, width)
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.by_head = nn.ModuleList(nn.Linear(N_EDGE_TYPES * width, width) for _ in range(heads))
        self.output = nn.Linear(heads * width, width)

    def forward(self, words: Tensor, edges: Tensor, weights: Tensor) -> Tensor:
        sources, targets, types = edges.unbind(1)
        incoming = rows(words, sources) * weights[:, None]
        typed = self.by_type(_sum_by_type(incoming, edges, words)).relu()
        queries, keys = (f(typed).unflatten(2, (self.heads, -1)) for f in (self.query, self.key))
        logits = (rows(queries, targets) * rows(keys, sources)).sum(-1) / keys.shape[-1] ** 0.5
        own_type = types[:, None, None].expand(-1, 1, self.heads)
        attention = logits.softmax(dim=1).gather(1, own_type)[:, 0]
        hidden = [
            layer(_sum_by_type(incoming * attention[:, head, None], edges, words).flatten(1)).relu()
            for head, layer in enumerate(self.by_head)
        ]
        return self.output(torch.cat(hidden, dim=-1))


class GraphBlock(nn.Module):
    """Runs a graph layer on narrowed word vectors. An edge of type -1 is padding.

    Training drops whole edge types at random, so that the model can do without any of them.
    """

    def __init__(
        self,
        word_width: int,
        layer: GCN | MultiGCN,
        edge_types: Sequence[int],
        type_dropout: float,
        residual: bool,
    ) -> None:
        super().__init__()
        self.type_dropout, self.residual = type_dropout, residual
        used = [float(kind in edge_types) for kind in range(-1, N_EDGE_TYPES)]
        self.used = nn.Buffer(torch.tensor(used), persistent=False)
        self.narrow = nn.Linear(word_width, layer.width)
        self.layer = layer
        self.widen = nn.Linear(layer.width, word_width)

    def forward(self, words: Tensor, edges: Tensor) -> Tensor:
        used: Tensor = self.used
        if self.training:
            used = used * (torch.rand(used.shape, device=used.device) >= self.type_dropout)
        weights = rows(used, edges[:, 2] + 1)
        update = self.widen(self.layer(self.narrow(words), edges.clamp(min=0), weights))
        return words + update if self.residual else update


def _sum_by_type(values: Tensor, edges: Tensor, words: Tensor) -> Tensor:
    """Words x edge types x width: the sum of the values of the edges that end there."""
    slots = edges[:, 1] * N_EDGE_TYPES + edges[:, 2]
    return slot_sums(values, slots, words.shape[0] * N_EDGE_TYPES).unflatten(0, (-1, N_EDGE_TYPES))
