"""Trains the copying network on clauses and triples at once."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch
from spacy.training.batchers import minibatch_by_words
from spacy.vocab import Vocab
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..grammar.zh.script import simplified
from ..ml.copier import CopierModel
from ..nn.copier import SPELLINGS, SPREAD
from ..nn.rewriter import END, START
from .copier_samples import Sample

_VECTOR_SIZE = 96
_COMMON_WORDS = 40_000
_BATCH_WORDS = 700
_RATE = 0.003
_UNKNOWN_SHARE = 0.12
"""So many words lose their vector, as the names of new texts have none."""

Pair = tuple[Tensor, Tensor]


def new_copier(samples: Sequence[Sample], vocab: Vocab, width: int, depth: int) -> CopierModel:
    """Its words are those of the samples, commonest first, and the commonest that have vectors."""
    counts = Counter(
        part for s in samples for t in s.tokens for part in {t.text, t.text[0], t.text[-1]}
    )
    rows = vocab.vectors.key2row
    known = (vocab.strings[key] for key in sorted(rows, key=rows.__getitem__))
    chinese = [w for w in known if all("\u3400" <= c <= "\u9fff" for c in w)][: 2 * _COMMON_WORDS]
    common = [word for word in chinese if simplified(word) == word][:_COMMON_WORDS]
    own = [word for word, count in counts.most_common() if count > 4 or vocab.has_vector(word)]
    words = list(dict.fromkeys(["\0", *own, *common]))
    classes = {name for s in samples for t in s.tokens for name in (s.task, *t.classes)}
    table = torch.from_numpy(np.array([vocab.get_vector(word) for word in words]))
    return CopierModel(_narrowed(table), words, sorted(classes), width, depth)


def _narrowed(table: Tensor) -> Tensor:
    """The main components of each vector's direction, in int8."""
    present = table.any(dim=1, keepdim=True)
    table = torch.nn.functional.normalize(table)
    table = (table - table.mean(dim=0)) * present
    table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -_VECTOR_SIZE:]
    table = table / table.std(dim=0).sqrt().clamp(min=1e-6)
    return (SPREAD * table / table.std().clamp(min=1e-6)).round().clamp(-127, 127).to(torch.int8)


def train_copier(
    model: CopierModel, samples: Sequence[Sample], passes: int, report: Callable[[float], None]
) -> None:
    """report: Gets the loss of each pass, with the network ready to use."""
    pairs = [(model.source(s.task, s.tokens), torch.tensor([START, *s.ids, END])) for s in samples]
    shuffler, network = random.Random(0), model.network
    plan = [_batches(pairs, shuffler) for _ in range(passes)]
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, (0.9, 0.98), 1e-8, 0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        _RATE,
        total_steps=sum(map(len, plan)) + 1,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for batches in plan:
        network.train()
        total = 0.0
        for batch in batches:
            source, target = (
                pad_sequence(list(rows), batch_first=True) for rows in zip(*batch, strict=True)
            )
            spellings = source[..., :SPELLINGS]
            spellings[torch.rand(spellings.shape) < _UNKNOWN_SHARE] = 0
            loss = network.loss(source, target)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += loss.item()
        network.eval()
        report(total / len(pairs))


def _batches(pairs: Sequence[Pair], shuffler: random.Random) -> list[list[Pair]]:
    """Of like lengths, so that little is padding."""
    ordered = sorted(pairs, key=lambda p: (len(p[0]) // 4, len(p[1]) + 6 * shuffler.random()))
    batches = list(minibatch_by_words(ordered, _BATCH_WORDS, get_length=lambda p: len(p[0])))
    shuffler.shuffle(batches)
    return batches
