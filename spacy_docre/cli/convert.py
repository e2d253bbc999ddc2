"""`spacy-docre convert`."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DocreError
from ..formats.corpus import write_corpus
from ..formats.readers import FORMATS, read_records
from ..formats.record import record_to_doc
from ..formats.text_files import TextFiles
from .options import Encoding
from .pipelines import blank_pipeline, load_pipeline


def convert(
    source: Annotated[Path, typer.Argument(help="An annotated file, or a folder of them.")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    lang: Annotated[str, typer.Option(help="The language of the tokenizer.")] = "en",
    format: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(FORMATS)}. Default: detected.")
    ] = None,
    dev: Annotated[Path | None, typer.Option(help="Split off dev documents to this file.")] = None,
    dev_share: Annotated[float, typer.Option(min=0, max=1, help="The share for --dev.")] = 0.2,
    ids: Annotated[
        Path | None, typer.Option(help="Keep only the documents with these ids, one a line.")
    ] = None,
    undirected: Annotated[
        list[str] | None, typer.Option(help="A label that has no direction. Can be repeated.")
    ] = None,
    parser: Annotated[
        str | None, typer.Option(help="A pipeline whose parse to store, for the word graph.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Turn annotated documents into a corpus for training or evaluation."""
    for path in (output, dev):
        if path is not None and path.suffix != ".spacy":
            raise DocreError(f"An output's name must end in .spacy, unlike {path}.")
    if dev is not None and dev.resolve() == output.resolve():
        raise DocreError(f"--dev needs a file of its own, not {output}.")
    nlp = blank_pipeline(lang) if parser is None else parser_of(parser)
    files = TextFiles(nlp.lang, encoding)
    wanted = None if ids is None else set(map(str.strip, files.read(ids).split("\n"))) - {""}
    n_notes = 0

    def report(note: str) -> None:
        nonlocal n_notes
        n_notes += 1
        typer.echo(note, err=True)

    def read() -> Iterator[Doc]:
        for record in read_records(source, files, report, format):
            if wanted is None or record.id in wanted:
                record.undirected.update(undirected or ())
                yield record_to_doc(record, nlp)

    docs = list(nlp.pipe(read(), batch_size=32))
    for missing in sorted((wanted or set()) - {doc.user_data["id"] for doc in docs}):
        report(f"{ids}: found no document with the id {missing!r}")
    if not docs:
        raise DocreError(f"{source} holds no annotated documents. Nothing was written.")
    parts = (
        {output: docs}
        if dev is None
        else dict(zip((output, dev), _split(docs, dev_share), strict=True))
    )
    for path, part in parts.items():
        n_relations = sum(len(doc._.relations or ()) for doc in part)
        write_corpus(path, part)
        typer.echo(f"Wrote {path} (documents: {len(part):,}, relations: {n_relations:,}).")
    if n_notes:
        typer.echo(f"Notes on what was moved, dropped or skipped: {n_notes:,}, listed above.")


def parser_of(name: str) -> Language:
    nlp = load_pipeline(name)
    if "parser" not in nlp.pipe_names:
        raise DocreError(f"{name} has no parser. Give a pipeline such as en_core_web_sm.")
    nlp.select_pipes(
        enable=[n for n in nlp.pipe_names if n in ("tok2vec", "transformer", "parser")]
    )
    return nlp


def _split(docs: list[Doc], dev_share: float) -> tuple[list[Doc], list[Doc]]:
    """The same on every run. Copies of one text stay on one side."""
    texts = [doc.text for doc in docs]
    distinct = sorted(set(texts))
    if len(distinct) < 2:
        raise DocreError("One text cannot be split into train and dev. Leave out --dev.")
    size = min(max(round(len(distinct) * dev_share), 1), len(distinct) - 1)
    held_out = set(random.Random(0).sample(distinct, size))
    train: list[Doc] = []
    dev: list[Doc] = []
    for doc, text in zip(docs, texts, strict=True):
        (dev if text in held_out else train).append(doc)
    return train, dev
