"""How much of a passage is about each entity of a pair."""

import torch
from torch import Tensor, nn

_ENTITY_MEASURES, _PAIR_MEASURES = 9, 5


class Prominence(nn.Module):
    """Many corpora label only a text's main findings, and attention is slow to learn to count."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.entity_roles = nn.Linear(_ENTITY_MEASURES, 2 * width, bias=False)
        self.together = nn.Linear(_PAIR_MEASURES, width)
        self.output = nn.Linear(width, width)

    def forward(
        self, types: Tensor, members: Tensor, sentence_words: Tensor, entity_sentences: Tensor
    ) -> Tensor:
        """Entities x entities x width."""
        measures = _entity_measures(types, members, sentence_words, entity_sentences)
        head, tail = self.entity_roles(measures).chunk(2, dim=-1)
        together = self.together(_pair_measures(entity_sentences))
        return self.output((head[:, None] + tail + together).relu())


def _entity_measures(
    types: Tensor, members: Tensor, sentence_words: Tensor, entity_sentences: Tensor
) -> Tensor:
    """How often each is named, alone and among those of its type, and how early and how late."""
    counts = members.sum(1).clamp(min=1)
    peers = (types[:, None] == types) * members.amax(1)
    numbers = sentence_words.amax(1).cumsum(0)
    total = numbers[-1]
    in_first = entity_sentences[:, 0]
    last = (entity_sentences * numbers).amax(1)
    measures = [
        counts.log(),
        counts / (peers * counts).amax(1).clamp(min=1),
        counts / (peers * counts).sum(1).clamp(min=1),
        peers.sum(1).clamp(min=1).log(),
        in_first,
        (peers * in_first).amax(1),
        (entity_sentences * (total + 1 - numbers)).amax(1) / total,
        last / total,
        (last == total).float(),
    ]
    return torch.stack(measures, dim=-1)


def _pair_measures(entity_sentences: Tensor) -> Tensor:
    """How many sentences name both, alone and among those that name each, and if the first does."""
    shared = entity_sentences @ entity_sentences.T
    share = shared / entity_sentences.sum(1).clamp(min=1)
    in_first = entity_sentences[:, 0]
    measures = [
        (shared + 1).log(),
        shared.clamp(max=1),
        share,
        share.T,
        in_first[:, None] * in_first,
    ]
    return torch.stack(measures, dim=-1)
