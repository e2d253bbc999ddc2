"""Thinc's handle on a rewriter: its settings, its weights and its optimiser step."""

from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim
from thinc.util import get_torch_default_device

from ..errors import DocreError
from ..features.characters import Characters
from ..nn.rewriter import Rewriter
from .files import parsing
from .optimizing import step
from .rewriter_networks import WITH_BERT, build_network, fetch_bert

_FORMAT_VERSION = 1


class RewriterShim(Shim):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(None, {"format": _FORMAT_VERSION, **settings})
        self.device = get_torch_default_device()

    @property
    def is_initialized(self) -> bool:
        return self._model is not None

    @property
    def network(self) -> Rewriter:
        if self._model is None:
            raise DocreError(
                "This sentence_simplifier model has no weights yet. Train it, or leave `model` "
                "out of the config to use the rules."
            )
        return self._model

    def start(self, characters: Characters) -> None:
        """Build the network for this vocabulary."""
        self.cfg["characters"], weights = characters.known, None
        if self.cfg["network"] in WITH_BERT:
            self.cfg["config"], weights = fetch_bert(self.cfg["name"], characters)
        self._hold(build_network(self.cfg, weights))

    def _hold(self, network: Rewriter) -> None:
        self.characters = Characters(self.cfg["characters"])
        self._model = network.to(self.device).eval()

    def finish_update(self, optimizer: Optimizer) -> None:
        groups: tuple[list[Any], list[Any]] = [], []
        for name, value in self.network.named_parameters():
            if value.requires_grad:
                groups[not name.startswith("pretrained.")].append(value)
        step(optimizer, self.id, groups, self.cfg["learn_rate_scale"])

    def to_bytes(self) -> bytes:
        state = self._model.state_dict() if self.is_initialized else {}
        # Copied, since safetensors refuses the tensors that BERT's two ends share.
        tensors = {name: value.to("cpu", copy=True).contiguous() for name, value in state.items()}
        # As JSON, since msgpack would not read back the numbers that a config has as keys.
        settings = srsly.json_dumps(self.cfg)
        return srsly.msgpack_dumps([settings, safetensors.torch.save(tensors)])

    def from_bytes(self, data: bytes) -> "RewriterShim":
        with parsing("saved form"):
            settings, weights = srsly.msgpack_loads(data)
            saved, tensors = srsly.json_loads(settings), safetensors.torch.load(weights)
        if saved["format"] > _FORMAT_VERSION:
            raise DocreError("This simplifier was saved by a later release. Upgrade spacy-docre.")
        self.cfg, self._model, self.device = saved, None, get_torch_default_device()
        if tensors:
            network = build_network(saved)
            network.load_state_dict(tensors)
            self._hold(network)
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self.is_initialized:
            self._model.to(self.device)
