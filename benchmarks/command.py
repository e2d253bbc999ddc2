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

# It reads the results, as any program would, but does not write them.
PLAIN_PROGRAM = """
import json, sys, spacy
kind = sys.argv[2]
nlp = spacy.blank("en") if kind == "relations" else spacy.load("en_core_web_sm")
for name in ["doc_relations"] if kind == "relations" else ["sentence_simplifier", "open_triples"]:
    nlp.add_pipe(name)
for doc in nlp.pipe((json.loads(line)["text"] for line in open(sys.argv[1])), batch_size=32):
    doc._.get(kind)
"""


def write_corpus(path: Path, texts: list[str], count: int) -> Path:
    """Texts repeat, so each gets ten words of its own: a real corpus keeps bringing new ones."""
    with path.open("w") as stream:
        for number, text in enumerate(itertools.islice(itertools.cycle(texts), count)):
            new_words = " ".join(f"word{number}x{i}" for i in range(10))
            stream.write(json.dumps({"id": number, "text": f"{text} {new_words} ."}) + "\n")
    return path


def measure(*arguments: object) -> tuple[float, float]:
    """A Python process's seconds, and the peak megabytes of it or of its largest worker."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 1e3  # Linux counts kilobytes.


def main(
    test_file: Path,
    open: Annotated[bool, typer.Option("--open", help="Open triples, not relations.")] = False,
    words: Annotated[int | None, typer.Option(help="Cut each text to so many words.")] = None,
    repeats: Annotated[int, typer.Option(help="Timed runs. With 0, only memory.")] = 3,
    documents: Annotated[int, typer.Option(help="Memory is also taken at ten times this.")] = 1000,
) -> None:
    texts = [" ".join(record.text.split()[:words]) for record in read_records(test_file)]
    with tempfile.TemporaryDirectory() as folder:
        one, small, large = (
            write_corpus(Path(folder, f"{count}.jsonl"), texts, count)
            for count in (1, documents, 10 * documents)
        )
        options = ["-o", Path(folder, "out.jsonl"), "--overwrite", *["--open"] * open]
        kind = "triples" if open else "relations"
        programs = {
            "nlp.pipe": lambda corpus: measure("-c", PLAIN_PROGRAM, corpus, kind),
            "extract": lambda corpus: measure("-m", "spacy_docre", "extract", corpus, *options),
        }
        # The two take turns, so that a change in the machine's load hits both.
        runs = [
            {name: (run(one)[0], run(small)[0]) for name, run in programs.items()}
            for _ in range(repeats)
        ]
        rates = {}
        for name in programs if runs else ():
            start_up, whole = map(statistics.median, zip(*(run[name] for run in runs), strict=True))
            rates[name] = (documents - 1) / (whole - start_up)
            share = rates[name] / rates["nlp.pipe"]
            print(f"{name:9} {rates[name]:6.1f} docs/s ({share:.0%}) after {start_up:.1f} s")
        for corpus in (small, large):
            print(f"{int(corpus.stem):9,} documents: {programs['extract'](corpus)[1]:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
