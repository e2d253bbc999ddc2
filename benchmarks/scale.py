"""Times one document of growing length, each in a new process, with the process's peak memory.

python benchmarks/scale.py TEST_FILE
"""

import itertools
import resource
import subprocess
import sys
import time
from pathlib import Path

import spacy
import typer

from spacy_docre.formats.readers import read_records


def main(test_file: Path, words: int | None = None) -> None:
    if words is None:
        for size in (20, 500, 5_000, 50_000, 150_000):
            subprocess.run([sys.executable, __file__, test_file, "--words", str(size)], check=True)
        return
    stream = [word for record in read_records(test_file) for word in record.text.split()]
    text = " ".join(itertools.islice(itertools.cycle(stream), words))
    nlp = spacy.blank("en")
    nlp.add_pipe("doc_relations")
    nlp("Mira Okonde founded Talvex in Oslo.")
    start = time.perf_counter()
    count = len(nlp(text)._.relations)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3  # Linux counts kilobytes.
    print(f"{words:7,} words {seconds:7.3f} s {peak:6.0f} MB {count:7,} relations")


if __name__ == "__main__":
    typer.run(main)
