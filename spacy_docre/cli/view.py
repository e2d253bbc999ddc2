"""`spacy-docre view`."""

import json
import tempfile
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..errors import DocreError
from ..exports import Export
from ..formats.result_files import holds_results, read_results
from ..formats.results import Result
from ..formats.text_files import TextFiles
from ..formats.texts import TextReader, find_files
from . import options
from .extractor import Extractor, Settings
from .inputs import Inputs, check_not_an_input
from .reporting import Problems, note, with_progress
from .workers import run_here


def view(
    paths: Annotated[
        list[Path], typer.Argument(help="Results of extract, or anything that extract reads.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save to this .html file; open nothing.")
    ] = None,
    open: options.Open = False,
    relations: options.Relations = False,
    lang: options.Lang = None,
    model: options.Model = None,
    threshold: options.Threshold = None,
    overwrite: options.Overwrite = False,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    max_length: options.MaxLength = options.MAX_LENGTH,
) -> None:
    """Show documents and their facts in a browser. Those with no results yet are processed."""
    files = find_files(paths, note, format)
    if output is not None and output.suffix.lower() != ".html":
        raise DocreError(f"Cannot write {output}. Give a name that ends in .html.")
    page = output or Path(tempfile.mkdtemp(prefix="spacy-docre-"), "facts.html")
    check_not_an_input(page, files)
    export, problems = Export(page, overwrite), Problems()
    settings = Settings(model, lang, open, relations, threshold, max_length, export.suffix)
    # Whoever names a pipeline wants its results, and not those that a file already has.
    rerun = open or model is not None or threshold is not None
    finished = {file: None for file in files if not rerun and holds_results(file)}

    def results() -> Iterator[Result]:
        for file in finished:
            yield from read_results(file, problems.report, suffix=export.suffix)
        if unprocessed := [file for file in files if file not in finished]:
            extractor = Extractor(settings)
            texts = TextFiles(extractor.nlp.lang, encoding)
            reader = TextReader(texts, max_length, problems.report, format, text_column, id_column)
            inputs = Inputs(reader, unprocessed)
            lines = problems.lines_of(run_here(extractor, inputs, None))
            yield from map(json.loads, with_progress(lines, inputs.share_done))

    export.write(results())
    note(f"Wrote {page}.")
    if output is None and not webbrowser.open(page.as_uri()):
        note("Found no browser to show it. Open the file yourself.")
    problems.finish()
