"""`spacy-docre extract`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..errors import DocreError
from ..exports import SUFFIXES, Export
from ..formats.table import print_table
from ..formats.text_files import TextFiles
from ..formats.texts import Document, TextReader, find_files
from . import options
from .extractor import Extractor, Settings
from .inputs import Inputs, check_not_an_input
from .journal import Journal, journal_path
from .ray_workers import import_ray, run_on_ray
from .reporting import Problems, note, with_progress
from .workers import run_here

_GO_ON = "Run the same command with --resume to go on."


def extract(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Text, Markdown, JSON Lines, CSV or .spacy files, folders, or - for stdin.",
            readable=False,
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help=f"A file to write: {', '.join(SUFFIXES)}."),
    ] = None,
    open: options.Open = False,
    relations: options.Relations = False,
    lang: options.Lang = None,
    model: options.Model = None,
    threshold: options.Threshold = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Add the documents that the output lacks.")
    ] = False,
    overwrite: options.Overwrite = False,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    max_length: options.MaxLength = options.MAX_LENGTH,
    n_process: Annotated[
        int | None, typer.Option(min=1, help="The number of processes. Default: for all cores.")
    ] = None,
    ray: Annotated[bool, typer.Option("--ray", help="Run on Ray, on this machine.")] = False,
    ray_address: Annotated[
        str | None, typer.Option(help="Run on the Ray cluster at this address, or auto.")
    ] = None,
) -> None:
    """Find the facts in documents. Shows a table on a terminal, and JSON Lines on a pipe."""
    if resume and (overwrite or output is None):
        raise DocreError("--resume needs the -o of the run to go on with, and no --overwrite.")
    files = find_files(paths, note, format)
    export = None
    if output is not None:
        if resume:
            # The earlier run may have written into a folder that it reads.
            own = {output.resolve(), journal_path(output).resolve()}
            files = [file for file in files if file.resolve() not in own or file in paths]
        export = _checked_export(output, files, overwrite, resume)
    if on_ray := ray or ray_address is not None:
        import_ray(ray_address)
    suffix = export.suffix if export else ""
    extractor = Extractor(Settings(model, lang, open, relations, threshold, max_length, suffix))
    problems = Problems()
    text_files = TextFiles(extractor.nlp.lang, encoding)
    reader = TextReader(text_files, max_length, problems.report, format, text_column, id_column)
    inputs = Inputs(reader, files)

    def lines_of(documents: Iterable[Document], done: int = 0) -> Iterator[bytes]:
        lines = problems.lines_of(
            run_on_ray(extractor.settings, documents, n_process, ray_address)
            if on_ray
            else run_here(extractor, documents, n_process)
        )
        if export is None and sys.stdout.isatty():
            return lines
        return with_progress(lines, lambda count: inputs.share_done(done + count))

    if export is None:
        _print(lines_of(inputs))
        problems.finish()
        return
    with closing(Journal(journal_path(export.path))) as journal:
        if not resume:
            journal.clear()
        documents = journal.resume(inputs, extractor.description) if resume else inputs
        _write(lines_of(documents, journal.count), journal, export)
    # With bad records the journal stays, so that only the mended ones need to be processed.
    if journal.path != export.path and not problems.count:
        journal.path.unlink()
    problems.finish("Mend them, and add them with --resume.")


def _checked_export(output: Path, files: list[Path], overwrite: bool, resume: bool) -> Export:
    check_not_an_input(output, files)
    journal = journal_path(output)
    if journal.exists() and not (overwrite or resume):
        raise DocreError(f"{journal} exists. Pass --resume to go on, or --overwrite to start over.")
    if resume and output.exists() and not journal.exists():
        raise DocreError(
            f"{output} is finished, and only .jsonl can be added to. Pass --overwrite in place of "
            "--resume to make it again."
        )
    return Export(output, overwrite or resume)


def _print(lines: Iterable[bytes]) -> None:
    stdout = sys.stdout
    console = Console(file=stdout) if stdout.isatty() else None
    for line in lines:
        if console:
            print_table(console, json.loads(line))
        else:
            stdout.buffer.write(line)
            stdout.buffer.flush()


def _write(lines: Iterable[bytes], journal: Journal, export: Export) -> None:
    earlier = journal.count
    try:
        for line in lines:
            journal.add(line)
        journal.sync()
        if journal.path != export.path:
            export.write(journal.results())
    except KeyboardInterrupt:
        note(f"Stopped with {journal.count:,} documents done. {_GO_ON}")
        raise
    except OSError as error:
        raise DocreError(f"Cannot write {export.path}: {error.strerror}. {_GO_ON}") from error
    except DocreError as error:
        raise DocreError(f"{error} {_GO_ON}") from error
    resumed = f", of which {earlier:,} were done before" if earlier else ""
    note(f"Wrote {export.path} (documents: {journal.count:,}{resumed}).")
