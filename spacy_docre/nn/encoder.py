"""Word pieces to word vectors."""

from typing import Any

import torch
from torch import Tensor, nn

from .layers import rows

_SHAPES = 8


class TransformerEncoder(nn.Module):
    """A Hugging Face encoder that also sees word shapes, since an uncased one cannot see capitals.

    Training hides a share of the pieces in place of dropout, which is slow on a CPU.
    """

    def __init__(self, transformer: Any, mask_id: int, mask_rate: float) -> None:
        super().__init__()
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size
        self.mask_id, self.mask_rate = mask_id, mask_rate
        # Frozen: most pieces never occur in training, and the rest should stay comparable to them.
        embeddings = transformer.get_input_embeddings().requires_grad_(False)
        self.shapes = nn.Embedding(_SHAPES, embeddings.embedding_dim)
        nn.init.zeros_(self.shapes.weight)

    def train(self, mode: bool = True) -> "TransformerEncoder":
        super().train(mode)
        self.transformer.eval()
        return self

    def forward(
        self, pieces: Tensor, shapes: Tensor, first_pieces: Tensor, last_pieces: Tensor
    ) -> Tensor:
        if self.training:
            hidden = torch.rand(pieces.shape, device=pieces.device) < self.mask_rate
            pieces = pieces.masked_fill(hidden & (shapes > 0), self.mask_id)
        embedded = self.transformer.get_input_embeddings()(pieces) + self.shapes(shapes)
        vectors = self.transformer(inputs_embeds=embedded[None]).last_hidden_state[0]
        return (rows(vectors, first_pieces) + rows(vectors, last_pieces)) / 2


def build_transformer(config: dict[str, Any], pretrained: str | None = None) -> Any:
    """The encoder of this config, with the weights of a named model or with random ones."""
    from transformers import AutoConfig, AutoModel

    parsed = AutoConfig.for_model(**config)
    if pretrained is None:
        transformer = AutoModel.from_config(parsed, dtype=torch.float32)
    else:
        transformer = AutoModel.from_pretrained(pretrained, config=parsed, dtype=torch.float32)
    transformer.pooler = None
    return transformer
