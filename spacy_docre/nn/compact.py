"""A BERT whose layers can each have their own number of heads and feed-forward units."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from .encoder import PieceEncoder

# The name in Hugging Face's BERT layer of each part of ours.
_BERT_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "norm": "output.LayerNorm",
}


class CompactEncoder(PieceEncoder):
    """config: Of the BERT that it was cut from. sizes: The heads and units of each layer."""

    def __init__(
        self, config: dict[str, Any], sizes: list[list[int]], mask_id: int, mask_rate: float
    ) -> None:
        width, eps = config["hidden_size"], config["layer_norm_eps"]
        super().__init__(width, mask_id, mask_rate)
        self.width = width
        head_width = width // config["num_attention_heads"]
        self.pieces = nn.Embedding(config["vocab_size"], width).requires_grad_(False)
        self.positions = nn.Parameter(torch.zeros(config["max_position_embeddings"], width))
        self.norm = nn.LayerNorm(width, eps)
        self.layers = nn.ModuleList(
            CompactLayer(width, head_width, heads, units, eps) for heads, units in sizes
        )

    def copy_bert(self, bert: Any) -> None:
        embeddings = bert.embeddings
        self.pieces.weight.data = embeddings.word_embeddings.weight.data
        first_segment = embeddings.token_type_embeddings.weight.data[0]
        self.positions.data = embeddings.position_embeddings.weight.data + first_segment
        self.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        for layer, source in zip(self.layers, bert.encoder.layer, strict=True):
            for ours, theirs in _BERT_PARTS.items():
                layer.get_submodule(ours).load_state_dict(source.get_submodule(theirs).state_dict())

    def piece_table(self) -> nn.Embedding:
        return self.pieces

    def add_positions(self, embedded: Tensor) -> Tensor:
        places = torch.arange(embedded.shape[1], device=embedded.device)
        return self.norm(embedded + self.positions.index_select(0, places))

    def put_in_context(self, embedded: Tensor, mask: Tensor | None) -> Tensor:
        vectors = self.add_positions(embedded)
        for layer in self.layers:
            vectors = layer(vectors, None if mask is None else mask[:, None, None])
        return vectors


class CompactLayer(nn.Module):
    def __init__(self, width: int, head_width: int, heads: int, units: int, eps: float) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value = (nn.Linear(width, heads * head_width) for _ in range(3))
        self.merge = nn.Linear(heads * head_width, width)
        self.attention_norm = nn.LayerNorm(width, eps)
        self.expand, self.contract = nn.Linear(width, units), nn.Linear(units, width)
        self.norm = nn.LayerNorm(width, eps)
        self.dropout = nn.Dropout(0.0)
        self.attend: Callable[..., Tensor] = attend

    def forward(self, vectors: Tensor, mask: Tensor | None) -> Tensor:
        parts = self.query(vectors), self.key(vectors), self.value(vectors)
        attended = self.merge(self.attend(*parts, self.heads, mask))
        vectors = self.attention_norm(vectors + self.dropout(attended))
        update = self.contract(nn.functional.gelu(self.expand(vectors)))
        return self.norm(vectors + self.dropout(update))


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int, mask: Tensor | None) -> Tensor:
    """mask: Windows x heads x queries x keys. What is visible, or what to add to the logits."""
    query, key, value = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (query, key, value))
    attended = nn.functional.scaled_dot_product_attention(query, key, value, mask)
    return attended.transpose(1, 2).flatten(2)
