"""Finds mentions by classifying every short span."""

import torch
from torch import Tensor, nn

from .layers import rows, small_embedding


class SpanTagger(nn.Module):
    """Gives words x lengths x (1 + types) logits. Class 0 means that the span is no mention."""

    def __init__(self, word_width: int, n_types: int, width: int, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.dropout = nn.Dropout(0.0)
        self.project = nn.Linear(word_width, 3 * width)
        self.lengths = small_embedding(max_length, width)
        # One product sums each span's first word, its last word and its mean.
        inside = torch.ones(max_length, max_length).tril()
        weights = [inside[:, :1], torch.eye(max_length), inside / inside.sum(1, keepdim=True)]
        self.pooling = nn.Buffer(torch.cat(weights, dim=1), persistent=False)
        self.output = nn.Linear(width, 1 + n_types)
        # Under one span in a hundred is a mention.
        nn.init.constant_(self.output.bias[:1], 6.0)

    def forward(self, words: Tensor) -> Tensor:
        # Each word has three rows: as a span's first word, as its last, and as any word in it.
        table = self.project(self.dropout(words)).unflatten(1, (3, -1)).flatten(0, 1)
        starts = torch.arange(words.shape[0], device=words.device)[:, None]
        ahead = (starts + torch.arange(self.max_length, device=words.device)).minimum(starts[-1])
        parts = rows(table, torch.cat([3 * starts, 3 * ahead + 1, 3 * ahead + 2], dim=1))
        return self.output((self.pooling @ parts + self.lengths.weight).relu())
