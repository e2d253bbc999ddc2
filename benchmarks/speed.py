"""Times raw text to `doc._.relations` against a bare BERT-base pass over the same documents.

python benchmarks/speed.py TEST_FILE
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import spacy
import torch
import typer
from spacy.language import Language
from transformers import AutoModel, AutoTokenizer

from spacy_docre.formats.readers import read_records

BERT = "google-bert/bert-base-cased"


def rate(work: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def bert_rate(texts: list[str]) -> float:
    """The forward pass alone: fp32, one document at a time, cut at 512 pieces."""
    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT).eval()
    inputs = [
        tokenizer(text, truncation=True, max_length=512, return_tensors="pt") for text in texts
    ]
    with torch.inference_mode():
        model(**inputs[0])
        return rate(lambda: [model(**one).last_hidden_state.shape for one in inputs], len(texts))


def warm_pipeline(name: str, mentions: str = "model") -> Language:
    """Warmed on another text, so that no word of the timed ones is in the tokenizer's cache."""
    nlp = spacy.load(name)
    component = nlp.add_pipe("doc_relations")
    warm_up = "Mira Okonde founded Talvex in Oslo."
    nlp(warm_up)
    list(nlp.pipe([warm_up] * 8))
    component.mentions = mentions
    return nlp


def main(test_file: Path, repeats: int = 3) -> None:
    texts = [record.text for record in read_records(test_file)]

    def median_rate(name: str, run: Callable) -> float:
        def once(nlp: Language) -> float:
            return rate(lambda: [len(doc._.relations) for doc in run(nlp)], len(texts))

        return statistics.median(once(warm_pipeline(name)) for _ in range(repeats))

    rates = {
        "nlp.pipe": median_rate("blank:en", lambda nlp: nlp.pipe(texts)),
        "nlp(text)": median_rate("blank:en", lambda nlp: map(nlp, texts)),
        "nlp.pipe, n_process=2": median_rate(
            "blank:en", lambda nlp: nlp.pipe(texts, n_process=2, batch_size=32)
        ),
        "nlp.pipe, behind en_core_web_sm": median_rate(
            "en_core_web_sm", lambda nlp: nlp.pipe(texts)
        ),
        "BERT-base, forward pass": bert_rate(texts),
    }
    print(f"{len(texts)} documents, {torch.get_num_threads()} cores")
    for name, value in rates.items():
        print(
            f"{name:34} {value:6.1f} docs/s   ratio {value / rates['BERT-base, forward pass']:5.1f}"
        )


if __name__ == "__main__":
    typer.run(main)
