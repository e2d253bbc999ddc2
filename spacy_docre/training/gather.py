"""Turns files of sentences into documents with guessed entities, for a teacher to label."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import typer
from spacy.tokens import Doc

from ..annotations.storage import group_key
from ..cli.pipelines import relation_pipeline
from ..formats.corpus import write_corpus
from ..formats.text_files import TextFiles


def gather(sources: list[Path], output: Path, per_document: int = 5) -> None:
    """Read files in WikiSplit's format. The bundled model marks the entities."""
    nlp, component = relation_pipeline(None)
    files = TextFiles(nlp.lang, None)
    texts = [
        part.replace("<::::> ", "")
        for path in sources
        for line in files.read(path).splitlines()
        for part in line.split("\t")
    ]
    Random(0).shuffle(texts)

    def annotated() -> Iterator[Doc]:
        starts = range(0, len(texts), per_document)
        for doc in nlp.pipe(" ".join(texts[start : start + per_document]) for start in starts):
            del doc.spans[group_key(component.attribute)]
            doc.user_data["guessed"] = True
            yield doc

    typer.echo(f"Wrote {write_corpus(output, annotated()):,} documents to {output}.")
