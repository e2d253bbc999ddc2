"""Times `spacy-docre extract` against `nlp.pipe`, and gives its peak memory as the corpus grows.

python benchmarks/command.py TEST_FILE [--open] [--words 20]
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from spacy_docre.formats.readers import read_records

# It reads the results, as any program would, but writes only their number.
PLAIN_PROGRAM = """
import json, sys, spacy
kind = sys.argv[2]
nlp = spacy.blank("en") if kind == "relations" else spacy.load("en_core_web_sm")
for name in ["doc_relations"] if kind == "relations" else ["sentence_simplifier", "open_triples"]:
    nlp.add_pipe(name)
for doc in nlp.pipe((json.loads(line)["text"] for line in open(sys.argv[1])), batch_size=32):
    print(len(doc._.get(kind)), flush=True)
"""


def write_corpus(path: Path, texts: list[str], count: int) -> Path:
    """Texts repeat, so each gets ten words of its own: a real corpus keeps bringing new ones."""
    with path.open("w") as stream:
        for number, text in enumerate(itertools.islice(itertools.cycle(texts), count)):
            new_words = " ".join(f"word{number}x{i}" for i in range(10))
            stream.write(json.dumps({"id": number, "text": f"{text} {new_words} ."}) + "\n")
    return path


def measure(*arguments: object) -> tuple[float, float]:
    """A program's lines a second, and the peak megabytes of it or of its largest worker.

    The rate leaves out the start-up, and the first tenth of the lines.
    """
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE
    ) as process:
        times = [time.perf_counter() for _ in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {arguments}")
    first, *rest = times[len(times) // 10 :]
    return len(rest) / (rest[-1] - first), usage.ru_maxrss / 1e3  # Linux counts kilobytes.


def main(
    test_file: Path,
    open: Annotated[bool, typer.Option("--open", help="Open triples, not relations.")] = False,
    words: Annotated[int | None, typer.Option(help="Cut each text to so many words.")] = None,
    repeats: Annotated[int, typer.Option(help="Timed runs. With 0, only memory.")] = 3,
    documents: Annotated[int, typer.Option(help="Memory is also taken at ten times this.")] = 1000,
) -> None:
    texts = [" ".join(record.text.split()[:words]) for record in read_records(test_file)]
    command = "-m", "spacy_docre", "extract", *["--open"] * open
    kind = "triples" if open else "relations"
    with tempfile.TemporaryDirectory() as folder:
        corpora = {
            count: write_corpus(Path(folder, f"{count}.jsonl"), texts, count)
            for count in (documents, 10 * documents)
        }
        small = corpora[documents]
        # The two take turns, so that a change in the machine's load hits both.
        runs = [
            (measure("-c", PLAIN_PROGRAM, small, kind)[0], measure(*command, small)[0])
            for _ in range(repeats)
        ]
        if runs:
            plain, ours = map(statistics.median, zip(*runs, strict=True))
            print(f"nlp.pipe {plain:.1f} docs/s, extract {ours:.1f} docs/s ({ours / plain:.0%})")
        for count, corpus in corpora.items():
            print(f"{count:9,} documents: {measure(*command, corpus)[1]:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
