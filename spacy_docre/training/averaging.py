"""Averages a run's checkpoints, which undoes much of its overfitting."""

from pathlib import Path

import torch
import typer

from ..cli.pipelines import load_pipeline
from ..ml import files as saved
from ..ml.shim import NetworkShim, weight_files
from .plan import COMPONENT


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
