"""Times each interface on short, usual and long texts, in thousands of words a second.

python benchmarks/interfaces.py TEST_FILE
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from speed import warm_pipeline

from spacy_docre.formats.readers import read_records

WORDS_OF_EACH_SIZE = 30_000
SIZES = {"20 words": 20, "200 words": 200, "10,000 words": 10_000}


def jobs(texts: list[str], folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is timed when it is given, so the lines between them are not."""
    nlp = warm_pipeline("blank:en")
    docs = list(nlp.pipe(texts))
    yield "`nlp(text)`", lambda: list(map(nlp, texts))
    yield "`nlp.pipe`", lambda: list(nlp.pipe(texts))
    batch_size = max(len(texts) // 8, 1)
    yield "`n_process=2`", lambda: list(nlp.pipe(texts, n_process=2, batch_size=batch_size))
    for source in ("entities", "ents", "spans:names"):
        given = warm_pipeline("blank:en", mentions=source)
        marked = [with_mentions(given.make_doc(doc.text), doc) for doc in docs]
        yield f'`mentions="{source}"`', partial(list, given.pipe(marked))
    yield "Reading `doc._.relations`", lambda: [describe(doc) for doc in docs]
    graph = spacy.blank("en").add_pipe("doc_graph")
    yield "`doc_graph` and its edges", lambda: [graph(doc)._.graph.edges() for doc in docs]
    stored = DocBin().from_bytes
    yield (
        "`DocBin`, out and in",
        lambda: list(stored(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab)),
    )

    srsly.write_jsonl(folder / "in.jsonl", ({"text": text} for text in texts))
    command = [sys.executable, "-m", "spacy_docre", "extract", folder / "in.jsonl"]
    yield (
        "`extract`, start included",
        lambda: subprocess.run(command, check=True, capture_output=True),
    )

    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    optimizer = nlp.resume_training()
    nlp.update([Example(docs[0][:20].as_doc(), nlp(docs[0][:20].text))], sgd=optimizer)
    batches = spacy.util.minibatch(examples, 4)
    yield "`nlp.update`", lambda: [nlp.update(batch, sgd=optimizer) for batch in batches]


def with_mentions(doc: Doc, found: Doc) -> Doc:
    doc._.entities = found._.entities
    spans = [Span(doc, m.start, m.end, m.label_) for e in found._.entities for m in e.mentions]
    doc.ents = doc.spans["names"] = spans
    return doc


def describe(doc: Doc) -> list[tuple[object, ...]]:
    return [(r.head.text, r.label, r.tail.text, r.evidence) for r in doc._.relations]


def main(test_file: Path) -> None:
    words = [word for record in read_records(test_file) for word in record.text.split()]
    rates: dict[str, list[str]] = {}
    for size in SIZES.values():
        starts = range(0, WORDS_OF_EACH_SIZE, size)
        texts = [" ".join(words[start : start + size]) for start in starts]
        with tempfile.TemporaryDirectory() as folder:
            for name, job in jobs(texts, Path(folder)):
                start = time.perf_counter()
                job()
                rate = WORDS_OF_EACH_SIZE / 1000 / (time.perf_counter() - start)
                rates.setdefault(name, []).append(f"{rate:.1f}")
    for name, cells in {"Interface": list(SIZES), **rates}.items():
        print("|", " | ".join([name, *cells]), "|")


if __name__ == "__main__":
    typer.run(main)
