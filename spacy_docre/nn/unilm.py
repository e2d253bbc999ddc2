"""BERT as encoder and decoder at once, by UniLM's mask (Dong et al., 2019)."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .rewriter import PAD, Rewriter, State


class UniLM(Rewriter):
    """The sentence sees all of itself. Its rewriting sees the sentence and its own past.

    So the keys and values of what has been read or written never change, and are kept.
    """

    def __init__(self, masked_lm: Any) -> None:
        super().__init__()
        self.pretrained = masked_lm

    def read(self, source: Tensor) -> State:
        seen = source != PAD
        positions = torch.arange(source.shape[1], device=source.device).expand_as(source)
        _, cache = self._layers(source, positions, 0, seen[:, None, None], [])
        return [seen, *cache]

    def write(self, state: State, written: Tensor) -> tuple[Tensor, State]:
        seen, *cache = state
        size, length = written.shape
        steps = torch.arange(length, device=written.device)
        past = (steps[:, None] >= steps).expand(size, -1, -1)
        mask = torch.cat([seen[:, None].expand(-1, length, -1), past], dim=2)
        positions = seen.sum(dim=1, keepdim=True) + steps
        vectors, cache = self._layers(written, positions, 1, mask[:, None], cache)
        seen = torch.cat([seen, torch.ones_like(written, dtype=torch.bool)], dim=1)
        return self.pretrained.cls(vectors).log_softmax(dim=-1), [seen, *cache]

    def _layers(
        self, ids: Tensor, positions: Tensor, segment: int, mask: Tensor, cache: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        bert = self.pretrained.bert
        vectors = bert.embeddings(
            input_ids=ids, position_ids=positions, token_type_ids=torch.full_like(ids, segment)
        )
        kept = []
        for i, layer in enumerate(bert.encoder.layer):
            attention = layer.attention.self
            queries, keys, values = (
                project(vectors).unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
                for project in (attention.query, attention.key, attention.value)
            )
            if cache:
                keys = torch.cat([cache[2 * i], keys], dim=2)
                values = torch.cat([cache[2 * i + 1], values], dim=2)
            kept += [keys, values]
            dropout = attention.dropout.p if self.training else 0.0
            mixed = scaled_dot_product_attention(queries, keys, values, mask, dropout)
            vectors = layer.attention.output(mixed.transpose(1, 2).flatten(2), vectors)
            vectors = layer.output(layer.intermediate(vectors), vectors)
        return vectors, kept
