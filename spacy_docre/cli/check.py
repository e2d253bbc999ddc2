"""`spacy-docre check`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from spacy.vocab import Vocab

from ..errors import DocreError
from ..formats.corpus import read_corpus
from ..formats.table import plain
from ..scoring.corpus_check import fatal_faults, lesser_faults, summarize


def check(
    train: Annotated[Path, typer.Argument(help="The training corpus, a .spacy file.")],
    dev: Annotated[Path | None, typer.Argument(help="The dev corpus.")] = None,
) -> None:
    """Say before training what will go wrong. Fails if a run could only score 0."""
    paths = {"Train": train, **({"Dev": dev} if dev else {})}
    parts = {name: summarize(read_corpus(path, Vocab())) for name, path in paths.items()}
    console = Console()
    console.print(_count_table("Relation label", {n: part.labels for n, part in parts.items()}))
    console.print(_count_table("Entity type", {n: part.types for n, part in parts.items()}))
    for name, part in parts.items():
        total = part.labels.total()
        typer.echo(
            f"{name}: {len(part.texts):,} documents. "
            f"The model can reach {total - len(part.unreachable):,} of {total:,} relations."
        )
    for fault in lesser_faults(parts["Train"], parts.get("Dev")):
        typer.echo(f"Warning: {fault}")
    if faults := fatal_faults(parts["Train"], parts.get("Dev")):
        raise DocreError(" ".join(faults))


def _count_table(title: str, columns: dict[str, Counter[str]]) -> Table:
    table = Table(title, *columns)
    for name, _ in sum(columns.values(), Counter[str]()).most_common():
        table.add_row(plain(name), *(f"{column[name]:,}" for column in columns.values()))
    return table
