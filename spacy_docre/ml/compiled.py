"""Runs the compiled stages in ONNX Runtime."""

import threading
from typing import Any

from ..features.arrays import Array, Inputs
from .files import COMPILED, Files, parsing


class CompiledStages:
    """Each call holds one document alone and runs on one thread, so results never vary.

    Dynamic int8 takes one scale for a whole tensor, so documents in one call would shift each
    other's scores. It also magnifies the rounding that depends on how threads share a sum.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self._sessions: dict[str, Any] = {}
        self._opening = threading.Lock()

    def __call__(self, stage: str, inputs: Inputs) -> list[Array]:
        with self._opening:
            if stage not in self._sessions:
                self._sessions[stage] = self._open(COMPILED[stage])
        session, names = self._sessions[stage]
        outputs: list[Array] = session.run(None, {name: inputs[name] for name in names})
        return outputs

    def _open(self, name: str) -> Any:
        from onnxruntime import InferenceSession, SessionOptions

        options = SessionOptions()
        options.intra_op_num_threads = 1
        # Sizes differ in every call, so a plan of memory would never be used again.
        options.enable_mem_pattern = False
        with parsing(name):
            session = InferenceSession(
                self._files[name],
                options,
                ["CPUExecutionProvider"],
                # The fused kernel is several times slower than the two that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        return session, [argument.name for argument in session.get_inputs()]
