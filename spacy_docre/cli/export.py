"""`spacy-docre export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import DocreError
from ..exports import SUFFIXES, Export
from ..formats.result_files import read_results
from .inputs import check_not_an_input
from .options import Overwrite
from .reporting import Problems, note


def export(
    paths: Annotated[list[Path], typer.Argument(help="Results of extract: .jsonl or .spacy.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help=f"The file to write: {', '.join(SUFFIXES)}.")
    ],
    overwrite: Overwrite = False,
) -> None:
    """Write results in another format, without running a model again."""
    for path in paths:
        if not path.exists() or path.is_dir():
            raise DocreError(f"{path} is no file. Give the output of `spacy-docre extract`.")
    check_not_an_input(output, paths)
    target, problems = Export(output, overwrite), Problems()
    target.write(
        result
        for path in dict.fromkeys(paths)
        for result in read_results(path, problems.report, suffix=target.suffix)
    )
    note(f"Wrote {output}.")
    problems.finish()
