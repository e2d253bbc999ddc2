"""`spacy-docre convert`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..errors import DocreError
from ..formats.corpus import write_corpus
from ..formats.docred import read_docred
from ..formats.record import record_to_doc
from .pipelines import blank_pipeline, load_pipeline


def convert(
    source: Annotated[Path, typer.Argument(help="A file in DocRED's JSON, gzipped or not.")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    lang: Annotated[str, typer.Option(help="The language of the tokenizer.")] = "en",
    parser: Annotated[
        str | None, typer.Option(help="A pipeline whose parse to store, for the word graph.")
    ] = None,
) -> None:
    """Turn annotated documents into a corpus for training or evaluation."""
    if output.suffix != ".spacy":
        raise DocreError(f"The output's name must end in .spacy, unlike {output}.")
    nlp = blank_pipeline(lang) if parser is None else load_pipeline(parser)
    if parser is not None and "parser" not in nlp.pipe_names:
        raise DocreError(f"{parser} has no parser. Give a pipeline such as en_core_web_sm.")
    needed = [name for name in nlp.pipe_names if name in ("tok2vec", "transformer", "parser")]
    nlp.select_pipes(enable=needed)

    def docs() -> Iterator[Doc]:
        for record in read_docred(source):
            doc, notes = record_to_doc(record, nlp)
            for note in notes:
                typer.echo(f"{source}, {record.id!r}: {note}", err=True)
            yield doc

    count = write_corpus(output, nlp.pipe(docs(), batch_size=32))
    typer.echo(f"Wrote {count:,} documents to {output}.")
