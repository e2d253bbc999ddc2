"""Small layers that several stages use."""

import torch
from torch import Tensor, nn


class MentionVectors(nn.Module):
    """A mention as its first word, its last word, and the mean of a sample of its words."""

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(3 * word_width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, mention_words: Tensor) -> Tensor:
        sample = rows(words, mention_words)
        return self.norm(self.project(torch.cat([sample[:, 0], sample[:, -1], sample.mean(1)], -1)))


class ClassEmbeddings(nn.Module):
    """The sum of one embedding for each of several features, each with up to 32 classes."""

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__()
        self.n_features = n_features
        self.table = small_embedding(n_features * 32, width)

    def forward(self, classes: Tensor) -> Tensor:
        offsets = torch.arange(self.n_features, device=classes.device) * 32
        return self.table(classes + offsets).sum(-2)


def small_embedding(size: int, width: int) -> nn.Embedding:
    """An embedding that starts too small to drown the word vectors it is added to."""
    table = nn.Embedding(size, width)
    nn.init.normal_(table.weight, std=0.2)
    return table


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, in the form that is fastest both to train and to run as ONNX."""
    return table.index_select(0, indices.flatten()).unflatten(0, indices.shape)


def rows_by_window(vectors: Tensor, places: Tensor) -> Tensor:
    """`vectors[window, places[window]]` for each window."""
    starts = torch.arange(len(vectors), device=vectors.device)[:, None] * vectors.shape[1]
    return rows(vectors.flatten(0, 1), places + starts)


def slot_sums(values: Tensor, slots: Tensor, n_slots: int) -> Tensor:
    """For each slot, the sum of the rows of `values` that name it."""
    empty = values.new_zeros(n_slots, values.shape[1])
    return empty.scatter_add(0, slots[:, None].expand_as(values), values)


def range_means(values: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """The mean of `values[start:end]` for each range, and zero for an empty one."""
    totals = nn.functional.pad(values.float().cumsum(0), (0, 0, 1, 0))
    return (rows(totals, ends) - rows(totals, starts)) / (ends - starts).clamp(min=1).unsqueeze(-1)
