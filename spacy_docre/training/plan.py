"""Writes the config for `spacy train`: a new run, or the rest of a stopped one."""

import hashlib
import shutil
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.tokens import DocBin
from spacy.util import load_config

from ..errors import DocreError
from ..ml import files as saved

COMPONENT = "doc_relations"
_WARMUP_AFTER_STOP = 100
_FEWEST_STEPS = 300
_CHECKPOINTS = 10


def plan(
    config: Path,
    output: Path,
    train: Annotated[Path, typer.Option()],
    dev: Annotated[Path, typer.Option()],
    passes: Annotated[float, typer.Option(min=0, help="How often to read each document.")] = 12,
    steps: Annotated[int, typer.Option(min=0, help="If not 0, overrules --passes.")] = 0,
) -> None:
    """Write OUTPUT/run.cfg. It goes on from the last checkpoint if config and data are the same."""
    for path in (config, train, dev):
        if not path.is_file():
            raise DocreError(f"{path} does not exist. Check the path, or run the earlier steps.")
    if not steps:
        batch_size = load_config(config, interpolate=True)["training"]["batcher"]["size"]
        steps = max(round(passes * len(DocBin().from_disk(train)) / batch_size), _FEWEST_STEPS)
    overrides = {"paths.train": str(train), "paths.dev": str(dev), "training.max_steps": steps}
    overrides["training.eval_frequency"] = max(steps // _CHECKPOINTS, 1)
    run = load_config(config, overrides=overrides, interpolate=True)
    digest = hashlib.sha256(run.to_bytes() + train.read_bytes()).hexdigest()

    stamp, checkpoint = output / "run.json", output / "checkpoint"
    done = 0
    if stamp.is_file() and srsly.read_json(stamp)["digest"] == digest:
        # `spacy train` empties model-last when it starts, so the checkpoint is kept elsewhere.
        if steps_in(output / "model-last") > steps_in(checkpoint):
            shutil.copytree(output / "model-last", checkpoint, dirs_exist_ok=True)
        done = steps_in(checkpoint)
    else:
        _set_aside(output)
    if done:
        _go_on_from(run, checkpoint, done)
        typer.echo(f"Going on from step {done:,} of {steps:,}.")
    output.mkdir(parents=True, exist_ok=True)
    run.to_disk(output / "run.cfg")
    srsly.write_json(stamp, {"digest": digest})


def steps_in(pipeline: Path) -> int:
    # The settings are a model's last file to be written.
    settings = pipeline / COMPONENT / saved.SETTINGS
    whole = settings.is_file() and (pipeline / "vocab" / "strings.json").is_file()
    return int(srsly.read_json(settings)["steps"]) if whole else 0


def _set_aside(output: Path) -> None:
    """Keep the model of a run with other settings, which `spacy train` would delete."""
    if (output / "model-last").exists():
        number = 1 + len(list(output.parent.glob(f"{output.name}-earlier-*")))
        while (earlier := output.with_name(f"{output.name}-earlier-{number}")).exists():
            number += 1
        output.rename(earlier)
        typer.echo(f"The config or the data changed. The earlier run is now in {earlier}.")


def _go_on_from(run: dict[str, Any], checkpoint: Path, done: int) -> None:
    training = run["training"]
    total = training["max_steps"]
    left = max(total - done, 1)
    run["components"][COMPONENT] = {"source": str(checkpoint)}
    training["max_steps"] = left
    # Another seed, or the documents would come in the order that the stopped run began with.
    training["seed"] += done
    schedule = training["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and schedule.get("@schedules") == "warmup_linear.v1":
        # The same falling line. Adam's moments are not saved, so they get time to settle again.
        schedule["initial_rate"] *= min(left / max(total - schedule["warmup_steps"], 1), 1)
        schedule["warmup_steps"] = min(_WARMUP_AFTER_STOP, left // 2)
        schedule["total_steps"] = left
