"""CPU time of a pipeline with the simplifier and open triples, over that of the pipeline alone.

python benchmarks/open_speed.py DATA_FOLDER
"""

import time
from pathlib import Path

import spacy
import typer

from spacy_docre.formats.open_gold import read_open_gold
from spacy_docre.grammar.zh.script import simplified

COMPONENTS = ["sentence_simplifier", "open_triples"]
SENTENCES_A_DOC = 5


def seconds(nlp, texts: list[str], disable: list[str]) -> float:
    start = time.process_time()
    for _ in nlp.pipe(texts, disable=disable):
        pass
    return time.process_time() - start


def main(data: Path, sentences: int = 600, rounds: int = 3) -> None:
    english = [f"{s.text} " for s in read_open_gold(data / "wikisplit/validation.tsv.gz")]
    chinese = [s.text for s in read_open_gold(data / "zh_split/train.jsonl")]
    corpora = {
        "English": ("en", english),
        "Simplified": ("zh", [text for text in chinese if simplified(text) == text]),
        "Traditional": ("zh", [text for text in chinese if simplified(text) != text]),
    }
    for title, (lang, texts) in corpora.items():
        nlp = spacy.load(f"{lang}_core_web_sm")
        for name in COMPONENTS:
            nlp.add_pipe(name)
        docs = [
            "".join(batch) for batch in spacy.util.minibatch(texts[:sentences], SENTENCES_A_DOC)
        ]
        alone, both = (
            min(seconds(nlp, docs, disable) for _ in range(rounds)) for disable in (COMPONENTS, [])
        )
        print(f"{title:<12} alone {alone:.2f} s  with both {both:.2f} s  ratio {both / alone:.2f}")


if __name__ == "__main__":
    typer.run(main)
