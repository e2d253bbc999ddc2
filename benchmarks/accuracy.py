"""Scores the bundled model, alone and behind en_core_web_sm.

python benchmarks/accuracy.py TEST_FILE [--train corpus/train.spacy]
"""

import tempfile
from pathlib import Path

import typer

from spacy_docre.cli.convert import convert
from spacy_docre.cli.evaluate import evaluate


def main(test_file: Path, train: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "test.spacy"
        convert(test_file, corpus)
        for model in (None, "en_core_web_sm"):
            print(model or "Blank pipeline")
            evaluate(corpus, model=model, train=train)


if __name__ == "__main__":
    typer.run(main)
