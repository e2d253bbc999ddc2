"""The three baselines: an LSTM decoder with attention, which may copy, behind an LSTM or BERT."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from .rewriter import PAD, Rewriter, State

_DROPOUT = 0.2


class RecurrentRewriter(Rewriter):
    """bert: The encoder. None takes a bidirectional LSTM.

    copies: Whether it may point at the source in place of generating (See et al., 2017).
    """

    def __init__(self, ids: int, width: int, bert: Any, copies: bool) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(ids, width, padding_idx=PAD)
        self.pretrained = bert
        self.encoder = None if bert else nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.narrow = nn.Linear(bert.config.hidden_size if bert else 2 * width, width)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(width, width, bias=False)
        self.mix = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, ids)
        self.gate = nn.Linear(2 * width, 1) if copies else None
        self.dropout = nn.Dropout(_DROPOUT)

    def read(self, source: Tensor) -> State:
        seen = source != PAD
        if self.encoder is None:
            vectors = self.pretrained(input_ids=source, attention_mask=seen).last_hidden_state
        else:
            embedded, lengths = self.dropout(self.embeddings(source)), seen.sum(dim=1).cpu()
            packed = pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
            vectors, _ = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)
        memory = self.narrow(vectors)
        hidden = memory[:, 0].tanh()
        return [source, memory, hidden, torch.zeros_like(hidden)]

    def write(self, state: State, written: Tensor) -> tuple[Tensor, State]:
        source, memory, hidden, cell = state
        embedded = self.dropout(self.embeddings(written))
        vectors, (hidden, cell) = self.decoder(embedded, (hidden[None], cell[None]))
        affinity = self.query(vectors) @ memory.transpose(1, 2)
        attention = affinity.masked_fill((source == PAD)[:, None], -torch.inf).softmax(dim=-1)
        both = self.dropout(torch.cat([vectors, attention @ memory], dim=-1))
        log_probs = self.output(self.mix(both).tanh()).log_softmax(dim=-1)
        if self.gate is not None:
            generates = self.gate(both).sigmoid()
            pointed = source[:, None].expand_as(attention)
            probs = (generates * log_probs.exp()).scatter_add(
                2, pointed, (1 - generates) * attention
            )
            log_probs = probs.clamp(min=1e-12).log()
        return log_probs, [source, memory, hidden[0], cell[0]]
