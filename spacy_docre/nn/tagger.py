"""Finds mentions by classifying every short span."""

import torch
from torch import Tensor, nn

from .layers import range_means, rows, small_embedding


class SpanTagger(nn.Module):
    """Gives words x lengths x (1 + types) logits. Class 0 means that the span is no mention."""

    def __init__(self, word_width: int, n_types: int, width: int, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.dropout = nn.Dropout(0.0)
        self.project = nn.Linear(word_width, 3 * width)
        self.lengths = small_embedding(max_length, width)
        self.output = nn.Linear(width, 1 + n_types)
        # Under one span in a hundred is a mention.
        nn.init.constant_(self.output.bias[:1], 6.0)

    def forward(self, words: Tensor) -> Tensor:
        first, last, inside = self.project(self.dropout(words)).chunk(3, dim=-1)
        starts = torch.arange(words.shape[0], device=words.device)[:, None]
        lasts = (starts + torch.arange(self.max_length, device=words.device)).minimum(starts[-1])
        hidden = rows(last, lasts) + range_means(inside, starts, lasts + 1)
        return self.output((hidden + first[:, None] + self.lengths.weight).relu())
