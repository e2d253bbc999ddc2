"""Stores and runs the network that rewrites words by pointing at them."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import srsly
import torch
from spacy.util import minibatch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..nn.copier import MARKS, Copier
from ..nn.rewriter import beam_search
from .files import SETTINGS, parsing

_WEIGHTS = "copier.safetensors"
_BATCH = 64
_IDS_A_WORD, _SLACK = 3, 12
_UNKNOWN_CLASS = 1


class Token(NamedTuple):
    text: str
    classes: tuple[str, str]


class CopierModel:
    """words: The text of each row of the vectors. classes: The known ones, from number 2 on."""

    def __init__(
        self, vectors: Tensor, words: list[str], classes: list[str], width: int, depth: int
    ) -> None:
        self.settings = {"words": words, "classes": classes, "width": width, "depth": depth}
        self.rows = {word: row for row, word in enumerate(words)}
        self.classes = {name: number for number, name in enumerate(classes, start=2)}
        self.network = Copier(vectors, len(classes) + 2, width, depth)

    def source(self, task: str, tokens: Sequence[Token]) -> Tensor:
        """Word i is at place i + 1, between two that name the task."""
        edge, row = Token("", (task, task)), self.rows.get
        return torch.tensor(
            [
                [row(text, 0), row(text[:1], 0), row(text[-1:], 0)]
                + [self.classes.get(name, _UNKNOWN_CLASS) for name in classes]
                for text, classes in (edge, *tokens, edge)
            ]
        )

    def write(self, task: str, texts: Sequence[Sequence[Token]]) -> list[list[int] | None]:
        """The ids for each text, or None where the network did not come to an end."""
        results: list[list[int] | None] = [None] * len(texts)
        for batch in minibatch(sorted(range(len(texts)), key=lambda i: len(texts[i])), _BATCH):
            source = pad_sequence([self.source(task, texts[i]) for i in batch], batch_first=True)
            allowed = torch.ones(len(batch), MARKS + 2 * source.shape[1], dtype=torch.bool)
            limits = torch.tensor([_IDS_A_WORD * len(texts[i]) + _SLACK for i in batch])
            found = beam_search(self.network, source, allowed, limits, width=1)
            for i, ids in zip(batch, found, strict=True):
                results[i] = ids
        return results

    def to_disk(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = self.network.state_dict().items()
        halved = {name: w.half() if w.is_floating_point() else w for name, w in weights}
        (folder / _WEIGHTS).write_bytes(safetensors.torch.save(halved))
        (folder / SETTINGS).write_text(srsly.json_dumps(self.settings), encoding="utf-8")


def read_copier(folder: Path) -> CopierModel:
    with parsing(_WEIGHTS):
        weights = safetensors.torch.load((folder / _WEIGHTS).read_bytes())
    with parsing(SETTINGS):
        model = CopierModel(weights["vectors"], **srsly.read_json(folder / SETTINGS))
    model.network.load_state_dict(weights)
    model.network.eval()
    return model


@cache
def bundled_copier(name: str) -> CopierModel:
    return read_copier(Path(str(files("spacy_docre.pretrained") / name)))
