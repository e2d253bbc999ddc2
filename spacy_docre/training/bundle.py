"""Copies a compiled model into components/."""

from pathlib import Path

import typer

from ..errors import DocreError
from ..ml import files as saved
from .plan import COMPONENT


def bundle(pipeline: Path, output: Path) -> None:
    """Copy the model of a compiled PIPELINE to OUTPUT. The model card there is left as it is."""
    files = saved.read_folder(pipeline / COMPONENT)
    if not files.keys() >= set(saved.COMPILED.values()):
        raise DocreError(f"{pipeline} is not compiled. Run `spacy project run compile` first.")
    saved.write_folder(output, files)
    typer.echo(f"Wrote {sum(map(len, files.values())) / 1e6:.1f} MB to {output}.")
