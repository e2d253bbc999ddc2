"""Joins the labels in data/zh_labels, which are offsets, with the texts that they point into."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import srsly

from ..annotations.pieces import text_of
from ..formats.open_gold import GoldSentence, read_open_gold

_WHOLE_EVERY = 6
_SIMPLE_EVERY = 8


def read_labels(data: Path, labels: Path) -> Iterator[GoldSentence]:
    """Each sentence with its clauses, and each clause with its triples.

    Some sentences also get their triples, for pipelines with no simplifier, and some clauses are
    given as sentences that need no splitting.
    """
    train = read_open_gold(data / "zh_split/train.jsonl")
    paragraphs = list(srsly.read_gzip_jsonl(data / "zh_wikipedia/paragraphs.jsonl.gz"))
    for number, row in enumerate(srsly.read_gzip_jsonl(labels)):
        if "sentence" in row:
            text, clauses = train[row["sentence"]].text, train[row["sentence"]].clauses or []
        else:
            text = paragraphs[row["paragraph"]]["text"][slice(*row["span"])]
            clauses = [text_of(pieces, text) for pieces in row["clauses"]]
        triples = [
            [(text_of(s, clause), text_of(p, clause), text_of(o, clause)) for s, p, o in found]
            for clause, found in zip(clauses, row["triples"], strict=True)
        ]
        yield GoldSentence(text, clauses, None if number % _WHOLE_EVERY else list(chain(*triples)))
        for clause, found in zip(clauses, triples, strict=True):
            yield GoldSentence(clause, None if number % _SIMPLE_EVERY else [clause], found)
