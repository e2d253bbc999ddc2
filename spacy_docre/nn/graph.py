"""Graph layers over edge lists, so that cost follows the number of edges."""

import torch
from torch import Tensor, nn

from .layers import rows

N_EDGE_TYPES = 5


class MultiGCN(nn.Module):
    """The graph attention convolution of Wu and Kong (2021), equations 8 to 10.

    For each edge, a softmax over the edge types weighs the types between its two words.
    Types that the pair lacks are then masked, and the rest are not renormalised.
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.by_type = nn.Linear(width, width, bias=False)
        self.by_type_bias = nn.Parameter(torch.zeros(width))
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.by_head = nn.Linear(N_EDGE_TYPES * width, heads * width)
        self.output = nn.Linear(heads * width, width)

    def forward(self, words: Tensor, edges: Tensor) -> Tensor:
        """`edges` has a row of source, target and type for each edge."""
        sources, targets, types = edges.unbind(1)
        slots = targets * N_EDGE_TYPES + types
        n_slots = words.shape[0] * N_EDGE_TYPES
        incoming = rows(words, sources)

        typed = (self.by_type(_sum_into(incoming, slots, n_slots)) + self.by_type_bias).relu()
        shape = (-1, N_EDGE_TYPES, self.heads, self.width // self.heads)
        queries, keys = self.query(typed).view(shape), self.key(typed).view(shape)
        logits = (rows(queries, targets) * rows(keys, sources)).sum(-1) / shape[-1] ** 0.5
        own_type = types[:, None, None].expand(-1, 1, self.heads)
        weights = logits.softmax(dim=1).gather(1, own_type)[:, 0]

        hidden = []
        matrices, biases = (
            self.by_head.weight.chunk(self.heads),
            self.by_head.bias.chunk(self.heads),
        )
        for head in range(self.heads):
            summed = _sum_into(incoming * weights[:, head, None], slots, n_slots)
            flat = summed.view(-1, N_EDGE_TYPES * self.width)
            hidden.append(nn.functional.linear(flat, matrices[head], biases[head]).relu())
        return self.output(torch.cat(hidden, dim=-1))


class GraphBlock(nn.Module):
    """Adds a narrow graph layer's output to the word vectors.

    Training drops whole edge types at random, so that the model can do without any of them.
    """

    def __init__(self, word_width: int, width: int, heads: int, type_dropout: float) -> None:
        super().__init__()
        self.type_dropout = type_dropout
        self.narrow = nn.Linear(word_width, width)
        self.layer = MultiGCN(width, heads)
        self.widen = nn.Linear(width, word_width)

    def forward(self, words: Tensor, edges: Tensor) -> Tensor:
        if self.training:
            kept = torch.rand(N_EDGE_TYPES, device=edges.device) >= self.type_dropout
            edges = edges[kept[edges[:, 2]]]
        return words + self.widen(self.layer(self.narrow(words), edges))


def _sum_into(values: Tensor, slots: Tensor, n_slots: int) -> Tensor:
    empty = values.new_zeros(n_slots, values.shape[1])
    return empty.scatter_add(0, slots[:, None].expand_as(values), values)
