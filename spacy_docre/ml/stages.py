"""One way to call a stage of the network, whichever form it is in."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from ..features.arrays import Array, Inputs
from ..nn.network import Network
from .shim import NetworkShim

RunStage = Callable[[str, Inputs], list[Array]]


def call_stage(network: Network, stage: str, inputs: dict[str, Any]) -> Any:
    device = network.scorer.output.bias.device
    tensors = {name: torch.as_tensor(value, device=device) for name, value in inputs.items()}
    return getattr(network, stage)(**tensors)


def stage_runner(shim: NetworkShim) -> RunStage:
    """The compiled form on a CPU if there is one, and otherwise PyTorch."""
    if shim.compiled is not None and shim.device.type == "cpu":
        return shim.compiled
    return partial(_run_in_pytorch, shim.network.eval())


def _run_in_pytorch(network: Network, stage: str, inputs: Inputs) -> list[Array]:
    with torch.inference_mode():
        outputs = call_stage(network, stage, inputs)
    return [part.cpu().numpy() for part in (outputs if isinstance(outputs, tuple) else [outputs])]
