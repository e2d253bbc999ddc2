"""Word pieces to word vectors."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from .layers import rows_by_window, small_embedding

_SHAPES = 16
_ENTITY_IDS = 64
_ENTITY_WIDTH = 20


class PieceEncoder(nn.Module):
    """What all encoders share. They also see word shapes, since an uncased one sees no capitals.

    Training hides a share of the pieces, which is much cheaper on a CPU than dropout.
    """

    width: int

    def __init__(self, piece_width: int, mask_id: int, mask_rate: float) -> None:
        super().__init__()
        self.mask_id, self.mask_rate = mask_id, mask_rate
        self.shapes = nn.Embedding(_SHAPES, piece_width)
        nn.init.zeros_(self.shapes.weight)

    def forward(self, **window: Tensor) -> Tensor:
        return self.read(**{name: value[None] for name, value in window.items()})[0]

    def read(
        self, pieces: Tensor, shapes: Tensor, first_pieces: Tensor, last_pieces: Tensor
    ) -> Tensor:
        """Windows x words x width. Shape 0 marks padding."""
        mask = shapes > 0 if len(pieces) > 1 else None
        vectors = self.put_in_context(self.embed(pieces, shapes), mask)
        return _words_of(vectors, first_pieces, last_pieces)

    def embed(self, pieces: Tensor, shapes: Tensor) -> Tensor:
        if self.training and self.mask_rate:
            hidden = torch.rand(pieces.shape, device=pieces.device) < self.mask_rate
            pieces = pieces.masked_fill(hidden, self.mask_id)
        return self.piece_table()(pieces) + self.shapes(shapes)

    def piece_table(self) -> nn.Embedding:
        raise NotImplementedError

    def put_in_context(self, embedded: Tensor, mask: Tensor | None) -> Tensor:
        raise NotImplementedError


class TransformerEncoder(PieceEncoder):
    """Any BERT-like Hugging Face encoder."""

    def __init__(self, transformer: Any, mask_id: int, mask_rate: float, dropout: bool) -> None:
        # Frozen: most pieces never occur in training, and the rest should stay comparable to them.
        table = transformer.get_input_embeddings().requires_grad_(False)
        super().__init__(table.embedding_dim, mask_id, mask_rate)
        self.transformer, self.own_dropout = transformer, dropout
        self.width = transformer.config.hidden_size

    def train(self, mode: bool = True) -> "TransformerEncoder":
        super().train(mode)
        self.transformer.train(mode and self.own_dropout)
        return self

    def piece_table(self) -> nn.Embedding:
        return self.transformer.get_input_embeddings()

    def put_in_context(self, embedded: Tensor, mask: Tensor | None) -> Tensor:
        return self.transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state


class BiLSTMEncoder(PieceEncoder):
    """Wu and Kong's encoder: word, entity type and coreference embeddings into a BiLSTM.

    A word's embedding comes from a pretrained table of pieces, so that no word is unknown.
    """

    def __init__(
        self,
        table: nn.Embedding,
        n_types: int,
        width: int,
        coreference: bool,
        mask_id: int,
        mask_rate: float,
    ) -> None:
        super().__init__(table.embedding_dim, mask_id, mask_rate)
        self.width, self.n_ids = width, _ENTITY_IDS if coreference else 1
        self.pieces = table.requires_grad_(False)
        self.norm = nn.LayerNorm(table.embedding_dim)
        self.narrow = nn.Linear(table.embedding_dim, width)
        self.types = small_embedding(1 + n_types, _ENTITY_WIDTH)
        self.coreference = small_embedding(1 + self.n_ids, _ENTITY_WIDTH)
        self.dropout = nn.Dropout(0.0)
        self.lstms = nn.ModuleList(
            nn.LSTM(width + 2 * _ENTITY_WIDTH, width, batch_first=True) for _ in range(2)
        )
        self.output = nn.Linear(2 * width, width)
        self.run_lstm: Callable[[Any, Tensor], Tensor] = run_lstm

    def piece_table(self) -> nn.Embedding:
        return self.pieces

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
        words = self.norm(_words_of(self.embed(pieces, shapes), first_pieces, last_pieces))
        ids = torch.where(word_entities > 0, 1 + (word_entities - 1) % self.n_ids, 0)
        parts = [self.narrow(self.dropout(words)), self.types(word_types), self.coreference(ids)]
        inputs = torch.cat(parts, dim=-1)
        # Each window is turned round within its own length, so that padding is always read last.
        lengths = (first_pieces > 0).sum(1, keepdim=True)
        backwards = (lengths - 1 - torch.arange(inputs.shape[1], device=inputs.device)).clamp(min=0)
        onward = self.run_lstm(self.lstms[0], inputs)
        back = self.run_lstm(self.lstms[1], rows_by_window(inputs, backwards))
        return self.output(
            self.dropout(torch.cat([onward, rows_by_window(back, backwards)], dim=-1))
        )


class GivenVectors(nn.Module):
    """Stands in for an encoder where a spaCy layer, such as a listener, gives the word vectors."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(width)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.norm(vectors)

    read = forward


def run_lstm(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    return lstm(inputs)[0]


def _words_of(vectors: Tensor, first_pieces: Tensor, last_pieces: Tensor) -> Tensor:
    return (rows_by_window(vectors, first_pieces) + rows_by_window(vectors, last_pieces)) / 2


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
