"""Scores a trained pipeline on an annotated file."""

import tempfile
from pathlib import Path

from spacy.util import load_meta

from ..cli.convert import convert
from ..cli.evaluate import evaluate
from ..errors import DocreError


def score(pipeline: Path, test: str, output: Path) -> None:
    """Convert TEST in the pipeline's language, and write the scores to OUTPUT."""
    if not test:
        raise DocreError("Name an annotated file: spacy project run evaluate . --vars.test FILE")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "test.spacy"
        convert(Path(test), corpus, load_meta(pipeline / "meta.json")["lang"])
        evaluate(corpus, str(pipeline), by_label=True, output=output)
