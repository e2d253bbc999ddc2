"""`spacy-docre extract`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..annotations.gold import Annotations, read_annotations
from ..errors import DocreError
from ..formats.json_lines import write_json_line
from ..formats.table import print_table
from ..formats.text_files import TextFiles
from ..formats.texts import TextReader, find_files
from .options import Encoding, Model
from .pipelines import relation_pipeline

_BATCH_SIZE = 32


def extract(
    paths: Annotated[
        list[Path], typer.Argument(help='Text files, JSON Lines with "id" and "text", or folders.')
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .jsonl file to write.")
    ] = None,
    model: Model = None,
    lang: Annotated[
        str | None, typer.Option(help="The texts' language. Default: the model's.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest score to keep.")
    ] = None,
    n_process: Annotated[int, typer.Option(min=1, help="The number of processes.")] = 1,
    encoding: Encoding = None,
    max_length: Annotated[
        int, typer.Option(min=1, help="The most characters in a document.")
    ] = 1_000_000,
    overwrite: Annotated[bool, typer.Option(help="Replace an existing output file.")] = False,
) -> None:
    """Find the relations in documents. Shows a table on a terminal, and JSON Lines on a pipe."""
    files = find_files(paths)
    if output is not None:
        _check_output(output, files, overwrite)
    nlp, component = relation_pipeline(model, lang)
    nlp.max_length = component.max_length = max_length
    if threshold is not None:
        component.threshold = threshold
    skipped = 0

    def report(problem: str) -> None:
        nonlocal skipped
        skipped += 1
        typer.echo(f"Error: {problem}", err=True)

    texts = TextReader(TextFiles(nlp.lang, encoding), max_length, report).read(files)
    with ExitStack() as stack:
        write: Callable[[str, str, Annotations], None]
        if output is not None:
            output.parent.mkdir(parents=True, exist_ok=True)
            write = partial(write_json_line, stack.enter_context(output.open("wb")))
        elif sys.stdout.isatty():
            write = partial(print_table, Console())
        else:
            write = partial(write_json_line, sys.stdout.buffer)
        docs = nlp.pipe(texts, as_tuples=True, batch_size=_BATCH_SIZE, n_process=n_process)
        for doc, identifier in docs:
            found = read_annotations(doc, component.attribute, component.entities_attribute)
            assert found is not None
            write(identifier, doc.text, found)
    if skipped:
        raise DocreError(f"Bad files or records, named above: {skipped}. The rest was processed.")


def _check_output(output: Path, inputs: list[Path], overwrite: bool) -> None:
    if output.suffix.lower() != ".jsonl":
        raise DocreError(f"Cannot write {output}. Give a name that ends in .jsonl.")
    if not output.exists():
        return
    if any(file.exists() and output.samefile(file) for file in inputs):
        raise DocreError(f"{output} is also an input. Write to another place.")
    if not overwrite:
        raise DocreError(f"{output} exists. Give another name, or pass --overwrite.")
