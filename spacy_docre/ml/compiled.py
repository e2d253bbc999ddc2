"""Runs the compiled stages in ONNX Runtime."""

import os
import threading
from typing import Any

from ..features.arrays import Array, Inputs
from .files import COMPILED, Files, parsing
from .threads import available_cores


class CompiledStages:
    """Each call holds one document alone.

    Dynamic int8 takes one scale for a whole tensor, so documents in one call would shift each
    other's scores.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self._sessions: dict[tuple[str, int, int], Any] = {}
        self._opening = threading.Lock()

    def __call__(self, stage: str, inputs: Inputs) -> list[Array]:
        session, names = self._session(stage)
        outputs: list[Array] = session.run(None, {name: inputs[name] for name in names})
        return outputs

    def _session(self, stage: str) -> Any:
        # A session's threads do not survive a fork, so each process opens its own.
        key = (stage, available_cores(), os.getpid())
        with self._opening:
            if key not in self._sessions:
                self._sessions[key] = self._open(COMPILED[stage], threads=key[1])
            return self._sessions[key]

    def _open(self, name: str, threads: int) -> tuple[Any, list[str]]:
        from onnxruntime import InferenceSession, SessionOptions

        options = SessionOptions()
        options.intra_op_num_threads = threads
        # Each stage has its own threads. Idle ones must not spin while the next stage runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        with parsing(name):
            session = InferenceSession(self._files[name], options, ["CPUExecutionProvider"])
        return session, [argument.name for argument in session.get_inputs()]
