"""A small network that rewrites words by pointing at stretches of them."""

from typing import Any

import torch
from torch import Tensor, nn

from .rewriter import END, PAD, Rewriter, State

MARKS = 8
"""Ids below this are marks. `MARKS + 2 * i` opens a stretch at word i, and the next closes it."""
SPELLINGS = 3
"""A word's first features are rows of the vectors: its own, its first and its last character's."""
SPREAD = 32
"""The standard deviation of the vectors as int8."""

_TUNED = 4000
"""So many of the commonest words also get a vector that is learned."""
_BACK, _AHEAD = 4, 12
_NEAR = 2
_MAX_USES = 2
_DROPOUT = 0.15


class Copier(Rewriter):
    """Reads (batch, words, features). A row starts with a word that names the task.

    vectors: Pretrained, in int8, and commonest first. Row 0 stands for any unknown word.
    classes: The number of values that all further features have together.
    """

    vectors: Tensor

    def __init__(self, vectors: Tensor, classes: int, width: int, depth: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        size, narrow = vectors.shape[1], width // 2
        self.tuned = nn.Embedding(_TUNED + 1, size)
        nn.init.zeros_(self.tuned.weight)
        self.spelling = nn.Linear(SPELLINGS * size, width)
        self.classes = nn.Embedding(classes, width)
        nn.init.normal_(self.classes.weight, std=0.3)
        self.layers = nn.ModuleList(_BothWays(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)
        self.keys = nn.Linear(width, 2 * narrow)
        self.marks = nn.Embedding(MARKS + 2, width)
        self.step = nn.Linear(2 * width, width)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(2 * width, 2 * narrow)
        places = (_BACK + _AHEAD + 1) * (2 * _NEAR + 1) * (_MAX_USES + 1)
        self.places = nn.Embedding(2 * places, narrow)
        nn.init.zeros_(self.places.weight)
        self.pointer = nn.Linear(narrow, 1)
        self.mark = nn.Linear(narrow, MARKS)

    def dropout(self, rows: Tensor) -> Tensor:
        """One mask for all of a row's steps."""
        if not self.training:
            return rows
        return rows * nn.functional.dropout(torch.ones_like(rows[:, :1]), _DROPOUT)

    def read(self, source: Tensor) -> State:
        rows, seen = source[..., :SPELLINGS], source[..., SPELLINGS] > 0
        spelled = self.vectors[rows] / SPREAD + self.tuned(rows.clamp(max=_TUNED))
        words = self.spelling(self.dropout(spelled.flatten(2)))
        words = words + self.classes(source[..., SPELLINGS:]).sum(dim=2)
        lengths = seen.sum(dim=1, keepdim=True)
        backwards = (lengths - 1 - torch.arange(seen.shape[1])) % seen.shape[1]
        for layer in self.layers:
            words = words + self.dropout(layer(words, backwards))
        words = self.norm(words)
        keys = self.keys(words).unflatten(2, (2, -1)).transpose(1, 2)
        hidden, nowhere = torch.zeros_like(words[:, 0]), torch.zeros_like(lengths)
        uses = torch.zeros_like(seen, dtype=torch.long)[:, None]
        return [words, keys, lengths, hidden, hidden, nowhere, nowhere, uses]

    def write(self, state: State, written: Tensor) -> tuple[Tensor, State]:
        words, keys, lengths, hidden, cell, last, furthest, uses = state
        batch, places = torch.arange(len(words))[:, None], torch.arange(words.shape[1])
        points = written >= MARKS
        closes, place = points & (written % 2 == 1), (written - MARKS).clamp(min=0) // 2
        opens = points & ~closes

        # Where the decoder stands, how far it has come, and how often it has used each word.
        latest = (points * torch.arange(1, written.shape[1] + 1)).cummax(dim=1).values
        last = torch.cat([last, place], dim=1).gather(1, latest)
        furthest = place.cummax(dim=1).values.maximum(furthest)
        change = (opens.long() - closes.long())[..., None]
        uses = uses + (change * (places >= (place + closes)[..., None])).cumsum(dim=1)

        around = torch.cat([words[batch, last], words[batch, (furthest + 1) % lengths]], dim=-1)
        step = self.step(around) + self.marks(torch.where(points, MARKS + closes, written))
        output, hidden, cell = self._decode(self.dropout(step), hidden, cell)
        query, for_marks = self.query(self.dropout(torch.cat([output, step], -1))).chunk(2, -1)

        ahead = places - last[..., None]
        beyond = (places - furthest[..., None]).clamp(-_NEAR, _NEAR) + _NEAR
        kind = (ahead.clamp(-_BACK, _AHEAD) + _BACK) * (2 * _NEAR + 1) + beyond
        kind = (kind * (_MAX_USES + 1) + uses.clamp(0, _MAX_USES)) * 2 + opens[..., None]
        met = keys[batch, opens.long()] + query[:, :, None] + self.places(kind)
        scores = self.pointer(met.relu())[..., 0]

        is_word = (places > 0) & (places < lengths[..., None] - 1)
        may_open = is_word & ~opens[..., None]
        may_close = is_word & opens[..., None] & (ahead >= 0)
        may_mark = ~opens[..., None] & (torch.arange(MARKS) >= END)
        allowed = torch.cat([may_mark, torch.stack([may_open, may_close], -1).flatten(2)], -1)
        logits = torch.cat([self.mark(for_marks.relu()), scores.repeat_interleave(2, -1)], -1)
        log_probs = logits.masked_fill(~allowed, -1e9).log_softmax(dim=-1)
        ends = (last[:, -1:], furthest[:, -1:], uses[:, -1:])
        return log_probs, [words, keys, lengths, hidden, cell, *ends]

    def _decode(self, steps: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if steps.shape[1] == 1:
            # The whole layer would pack its weights again for each single step.
            weights: Any = self.decoder.all_weights[0]
            hidden, cell = torch.lstm_cell(steps[:, 0], (hidden, cell), *weights)
            return hidden[:, None], hidden, cell
        output, (hidden, cell) = self.decoder(steps, (hidden[None], cell[None]))
        return output, hidden[0], cell[0]

    def loss(self, source: Tensor, target: Tensor) -> Tensor:
        """The summed cross-entropy of rows of the form START ... END PAD ..."""
        log_probs = self(source, target[:, :-1]).flatten(0, 1)
        right = target[:, 1:].flatten()
        return nn.functional.nll_loss(log_probs, right, ignore_index=PAD, reduction="sum")


class _BothWays(nn.Module):
    """A bidirectional LSTM over padded rows. PyTorch's packed one is far slower on a CPU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.forwards = nn.LSTM(width, width // 2, batch_first=True)
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)
        self.mix = nn.Linear(width, width)

    def forward(self, words: Tensor, backwards: Tensor) -> Tensor:
        batch, words = torch.arange(len(words))[:, None], self.norm(words)
        from_the_end = self.backwards(words[batch, backwards])[0][batch, backwards]
        mixed: Tensor = self.mix(torch.cat([self.forwards(words)[0], from_the_end], dim=-1))
        return mixed
