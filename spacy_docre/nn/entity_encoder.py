"""A BERT that is told where the entities are."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .compact import CompactEncoder
from .layers import rows_by_window

# Adam moves a weight by about the learning rate in a step, and a useful bias is near 1.
_BIAS_SCALE = 40.0
_HIDDEN = -1e4


class EntityEncoder(CompactEncoder):
    """Reads one vector a word, with the type of its entity, and biases attention by entity.

    Each head learns a bias for four kinds of word pair: within one entity, between two entities,
    from a plain word to an entity, and back. So it need not learn to tell what corefers.
    A rare name, cut into many pieces, takes no more positions than a common one.
    """

    def __init__(
        self,
        config: dict[str, Any],
        sizes: list[list[int]],
        n_types: int,
        mask_id: int,
        mask_rate: float,
    ) -> None:
        super().__init__(config, sizes, mask_id, mask_rate)
        self.types = nn.Embedding(1 + n_types, self.width)
        nn.init.zeros_(self.types.weight)
        self.biases = nn.ParameterList(torch.zeros(heads, 4) for heads, _ in sizes)

    def read(  # type: ignore[override]
        self,
        pieces: Tensor,
        shapes: Tensor,
        first_pieces: Tensor,
        last_pieces: Tensor,
        word_types: Tensor,
        word_entities: Tensor,
    ) -> Tensor:
        """Entities and types count from 1, and 0 means none."""
        words = _fold(self.embed(pieces, shapes), first_pieces, last_pieces)
        vectors = self.add_positions(words + self.types(pad(word_types, (1, 1))))
        kinds = _kinds_of_pair(pad(word_entities, (1, 1)))
        # The end marker stands right after the last word, and the padding after that.
        padding = pad(_HIDDEN * (first_pieces == 0), (2, 0))[:, None, None]
        for layer, weights in zip(self.layers, self.biases, strict=True):
            bias = (_BIAS_SCALE * weights @ kinds.flatten(2)).unflatten(2, kinds.shape[2:])
            vectors = layer(vectors, bias + padding if len(pieces) > 1 else bias)
        return vectors[:, 1:-1]


def _fold(embedded: Tensor, first_pieces: Tensor, last_pieces: Tensor) -> Tensor:
    """The start marker, the words and the end marker. A word is as long a vector as one piece."""
    end_marker = last_pieces.amax(1, keepdim=True) + 1
    firsts, lasts = (
        pad(torch.where(places > 0, places, end_marker), (1, 0))
        for places in (pad(first_pieces, (0, 1)), pad(last_pieces, (0, 1)))
    )
    totals = pad(embedded.cumsum(1), (0, 0, 1, 0))
    sums = rows_by_window(totals, lasts + 1) - rows_by_window(totals, firsts)
    return sums / (lasts + 1 - firsts)[..., None].to(sums.dtype).sqrt()


def _kinds_of_pair(entities: Tensor) -> Tensor:
    """Windows x kinds x attending words x words attended to, as 1 or 0."""
    own, other = entities[:, :, None], entities[:, None]
    named, to_named = own > 0, other > 0
    kinds = [
        named & (own == other),
        named & to_named & (own != other),
        ~named & to_named,
        named & ~to_named,
    ]
    return torch.stack(kinds, dim=1).float()
