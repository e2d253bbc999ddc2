"""Scores whether two mentions name the same entity."""

import torch
from torch import Tensor, nn

from .layers import ClassEmbeddings, MentionVectors, rows

_LIKENESS_FEATURES = 12


class MentionLinker(nn.Module):
    """Gives one logit a pair. Having no antecedent counts as a logit of 0."""

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)
        self.mentions = MentionVectors(word_width, width)
        self.compare = nn.Linear(3 * width, width)
        self.likeness = nn.Linear(_LIKENESS_FEATURES, width)
        nn.init.normal_(self.likeness.weight, std=0.5)
        self.distances = ClassEmbeddings(2, width)
        self.output = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1)
        )

    def forward(
        self,
        words: Tensor,
        mention_words: Tensor,
        pairs: Tensor,
        likeness: Tensor,
        distances: Tensor,
    ) -> Tensor:
        mentions = self.dropout(self.mentions(words, mention_words))
        later, earlier = rows(mentions, pairs).unbind(1)
        hidden = self.compare(torch.cat([later, earlier, later * earlier], dim=-1))
        return self.output(hidden + self.likeness(likeness) + self.distances(distances))[:, 0]
