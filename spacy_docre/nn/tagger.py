"""Finds mentions by classifying short spans."""

import torch
from torch import Tensor, nn

from .layers import rows, small_embedding

_LEAST_OPENING_LOGIT = -4.0


class SpanTagger(nn.Module):
    """Gives starts x lengths x (1 + types) logits. Class 0 means that the span is no mention."""

    def __init__(self, word_width: int, n_types: int, width: int, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.dropout = nn.Dropout(0.0)
        self.opening = nn.Linear(word_width, 1)
        self.project = nn.Linear(word_width, 3 * width)
        self.lengths = small_embedding(max_length, width)
        # One product sums each span's first word, its last word and its mean.
        inside = torch.ones(max_length, max_length).tril()
        weights = [inside[:, :1], torch.eye(max_length), inside / inside.sum(1, keepdim=True)]
        self.pooling = nn.Buffer(torch.cat(weights, dim=1), persistent=False)
        self.output = nn.Linear(width, 1 + n_types)
        # Under one span in a hundred is a mention.
        nn.init.constant_(self.output.bias[:1], 6.0)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The few words that may open a mention, and the logits of their spans."""
        first = torch.arange(words.shape[0], device=words.device) == 0
        # The first word always counts, so that no tensor is empty.
        starts = ((self.opening(words)[:, 0] > _LEAST_OPENING_LOGIT) | first).nonzero()
        return starts[:, 0], self._score_spans(words, starts)

    def score_all(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """For training: each word's logit of opening a mention, and the logits of all spans."""
        words = self.dropout(words)
        starts = torch.arange(words.shape[0], device=words.device)[:, None]
        return self.opening(words)[:, 0], self._score_spans(words, starts)

    def _score_spans(self, words: Tensor, starts: Tensor) -> Tensor:
        # Each word has three rows: as a span's first word, as its last, and as any word in it.
        table = self.project(words).unflatten(1, (3, -1)).flatten(0, 1)
        ahead = starts + torch.arange(self.max_length, device=words.device)
        ahead = ahead.clamp(max=words.shape[0] - 1)
        parts = rows(table, torch.cat([3 * starts, 3 * ahead + 1, 3 * ahead + 2], dim=1))
        pooled = torch.bmm(self.pooling.expand(parts.shape[0], -1, -1), parts)
        return self.output((pooled + self.lengths.weight).relu())
