"""Keeps snapshots of a run and averages them, which undoes much of its overfitting."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import typer
from spacy.language import Language
from spacy.util import registry

from ..cli.pipelines import load_pipeline
from ..ml import files as saved
from ..ml.shim import NetworkShim, weight_files
from .plan import COMPONENT, steps_in

# Each restart of a run adds a step to the count, so checkpoints fall a little after round numbers.
_SLACK = 20


def make_snapshot_logger(steps: list[int]) -> Callable[..., Any]:
    """spaCy's console logger, which also copies the checkpoints at these steps to snapshots/."""
    set_up_console = registry.get("loggers", "spacy.ConsoleLogger.v1")()

    def set_up(nlp: Language, *streams: Any) -> tuple[Callable[..., None], Callable[[], None]]:
        log_to_console, finalize = set_up_console(nlp, *streams)

        def log(info: dict[str, Any] | None) -> None:
            log_to_console(info)
            if info and "output_path" in info:
                last = Path(info["output_path"])
                for step in (step for step in steps if 0 <= steps_in(last) - step < _SLACK):
                    snapshot = last.parent / "snapshots" / str(step)
                    shutil.copytree(last / COMPONENT, snapshot, dirs_exist_ok=True)

        return log, finalize

    return set_up


def average(run: Path, output: Path) -> None:
    """Write a pipeline whose weights are the mean of RUN's last model and its snapshots."""
    nlp = load_pipeline(str(run / "model-last"))
    shim: NetworkShim = nlp.get_pipe(COMPONENT).shim  # type: ignore[attr-defined]
    folders = sorted(run.glob("snapshots/*"))
    others = [NetworkShim.of_files(saved.read_folder(folder)) for folder in folders]
    states = [one.network.state_dict() for one in (shim, *others)]
    mean = {name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]}
    shim.network.load_state_dict(mean)
    # A run that starts from this model counts its own steps.
    shim.cfg["steps"] = 0
    shim.from_files(shim.to_files() | weight_files(shim.network, torch.float32))
    nlp.to_disk(output)
    typer.echo(f"Wrote the mean of {len(states)} checkpoints to {output}.")
