"""Thinc's handle on the network: its weights, its compiled form and its optimiser step."""

import threading
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim
from thinc.util import get_torch_default_device
from tokenizers import Tokenizer

from ..errors import DocreError
from ..nn.network import STAGES, Network
from . import files as saved
from .compiled import CompiledStages
from .files import Files
from .optimizing import step

_loading = threading.Lock()


class NetworkShim(Shim):
    """Holds the saved files, and builds from them only what gets used.

    A compiled model on a CPU never builds the PyTorch network, which spares it the seconds that
    importing transformers takes. `cfg` holds the settings.
    """

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(None, settings)
        self.device = get_torch_default_device()
        self._hold({})

    @classmethod
    def of_files(cls, files: Files) -> "NetworkShim":
        return cls({}).from_files(files)

    def _hold(self, files: Files, network: Network | None = None) -> None:
        self._files = files
        self._model = network
        self._tokenizer: Tokenizer | None = None
        self.compiled: CompiledStages | None = None
        if all(name in files for name in saved.COMPILED.values()):
            self.compiled = CompiledStages(files)

    def start(self, settings: dict[str, Any], tokenizer: bytes, network: Network) -> None:
        """Take a newly built network."""
        self.cfg = settings
        self._hold({saved.TOKENIZER: tokenizer}, network.to(self.device))

    @property
    def at_once(self) -> int | None:
        """The most calls to make side by side. One keeps a GPU busy, and a CPU takes any number."""
        return None if self.device.type == "cpu" else 1

    @property
    def tokenizer(self) -> Tokenizer:
        with _loading:
            if self._tokenizer is None:
                files = self._trained_files()
                with saved.parsing(saved.TOKENIZER):
                    self._tokenizer = Tokenizer.from_buffer(files[saved.TOKENIZER])
            return self._tokenizer

    @property
    def network(self) -> Network:
        with _loading:
            if self._model is None:
                files = self._trained_files()
                network = Network(self.cfg)
                for stage, name in saved.WEIGHTS.items():
                    with saved.parsing(name):
                        getattr(network, stage).load_state_dict(safetensors.torch.load(files[name]))
                self._model = network.to(self.device).eval()
            return self._model

    def _trained_files(self) -> Files:
        if not saved.is_trained(self.cfg):
            raise DocreError(
                "This doc_relations model has no weights yet. Train it, or leave `model` out of "
                "the config to use the bundled one."
            )
        return self._files

    def finish_update(self, optimizer: Optimizer) -> None:
        groups = self._model.parameter_groups() if self._model is not None else ()
        if not step(optimizer, self.id, groups, self.cfg["encoder"].get("learn_rate_scale", 1.0)):
            return
        self.cfg["steps"] += 1
        self._files = {saved.TOKENIZER: self._files.get(saved.TOKENIZER, b"")}
        self.compiled = None

    def to_files(self) -> Files:
        files = {**self._files, saved.SETTINGS: srsly.json_dumps(self.cfg, indent=2).encode()}
        if self._model is not None and saved.WEIGHTS["encoder"] not in files:
            files |= weight_files(self._model, torch.float32)
        return {name: content for name, content in files.items() if content}

    def from_files(self, files: Files) -> "NetworkShim":
        self.cfg = saved.read_settings(files)
        self.device = get_torch_default_device()
        self._hold(files)
        return self

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes) -> "NetworkShim":
        return self.from_files(srsly.msgpack_loads(data))

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self._model is not None:
            self._model.to(self.device)

    def __reduce__(self) -> tuple[Any, ...]:
        return NetworkShim.of_files, (self.to_files(),)


def weight_files(network: Network, dtype: torch.dtype) -> Files:
    files = {}
    for stage in STAGES:
        state = getattr(network, stage).state_dict()
        tensors = {name: value.to("cpu", dtype).contiguous() for name, value in state.items()}
        files[saved.WEIGHTS[stage]] = safetensors.torch.save(tensors)
    return files
