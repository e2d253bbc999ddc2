"""A shallow model of a pair's wording and layout, which sees nothing of the encoder."""

import torch
from torch import Tensor, nn

from .layers import ClassEmbeddings, rows, slot_sums
from .prominence import Prominence

_WIDTH = 96
# Both parts start from nothing, so they need longer steps than the network's rate gives.
_WORDING_PACE, _LAYOUT_PACE = 10, 3


class CueScorer(nn.Module):
    """It learns by a loss of its own, so that its mistakes are not the network's."""

    def __init__(self, n_buckets: int, n_labels: int, n_types: int) -> None:
        super().__init__()
        self.wording = nn.Embedding(n_labels, n_buckets + 2)
        nn.init.zeros_(self.wording.weight)
        self.prominence = Prominence(_WIDTH)
        self.pair_classes = ClassEmbeddings(4, _WIDTH)
        self.types = nn.Embedding(1 + n_types, 2 * _WIDTH)
        self.output = nn.Linear(_WIDTH, n_labels)
        # Most pairs hold no fact.
        nn.init.constant_(self.output.bias, -2)

    def forward(
        self,
        cues: Tensor,
        types: Tensor,
        members: Tensor,
        pair_classes: Tensor,
        sentence_words: Tensor,
        entity_sentences: Tensor,
    ) -> Tensor:
        head, tail = self.types(types).chunk(2, dim=-1)
        layout = self.prominence(types, members, sentence_words, entity_sentences)
        layout = layout + self.pair_classes(pair_classes) + head[:, None] + tail
        by_layout = _paced(self.output(layout.relu()), _LAYOUT_PACE)
        return by_layout + _paced(self._by_wording(cues, types.shape[0]), _WORDING_PACE)

    def _by_wording(self, cues: Tensor, n_entities: int) -> Tensor:
        heads, tails, buckets = cues.unbind(1)
        pairs, real = heads * n_entities + tails, (buckets > 0)[:, None]

        def sums(shift: int) -> Tensor:
            weights = self.wording.weight.index_select(1, buckets + shift).T
            return slot_sums(weights * real, pairs, n_entities * n_entities)

        # An entity's own cues have one weight for it as a head, and in the next bucket as a tail.
        own = torch.arange(n_entities, device=cues.device) * (n_entities + 1)
        by_pair = sums(0)
        as_head, as_tail = rows(by_pair, own), rows(sums(1), own)
        return by_pair.unflatten(0, (n_entities, n_entities)) + as_head[:, None] + as_tail


def _paced(logits: Tensor, pace: int) -> Tensor:
    """`pace * logits`, with a gradient that takes no more of the clipped norm for it."""
    return logits + (pace - 1) * logits.detach()
