# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""Scores clauses and open triples on BenchIE, zh_split and WikiSplit.

python benchmarks/open_accuracy.py DATA_FOLDER [--split dev|test]

BenchIE has no splits. Here "dev" is its sentences whose number divides by 4, and "test" the rest.
"""

import re
from pathlib import Path
from typing import Literal

import spacy
import typer

from spacy_docre.formats.open_gold import GoldSentence, read_open_gold
from spacy_docre.grammar.zh.script import simplified
from spacy_docre.scoring.attempts import attempt_all
from spacy_docre.scoring.statements import Attempt, score_statements

PEERS = {"en": ["clausie", "minie", "openie6"], "zh": ["m2oie_zh"]}


def show(title: str, attempts: list[Attempt], lang: str) -> None:
    scores = score_statements(attempts, lang)
    figures = "  ".join(f"{key} {100 * value:.1f}" for key, value in scores.items())
    print(f"{title:<36}{len(attempts):>6}  {figures}")


def show_with_and_without_simplifier(
    title: str, nlp, sentences: list[GoldSentence]
) -> list[Attempt]:
    attempts = attempt_all(nlp, sentences)
    show(title, attempts, nlp.lang)
    with nlp.select_pipes(disable=["sentence_simplifier"]):
        show("  no simplifier", attempt_all(nlp, sentences), nlp.lang)
    return attempts


def benchie(folder: Path, nlp, split: str) -> None:
    gold = read_open_gold(folder / f"gold_{nlp.lang}_even.txt")
    sentences = [s for s in gold if (int(s.id) % 4 == 0) == (split == "dev")]
    show_with_and_without_simplifier(f"BenchIE {nlp.lang}", nlp, sentences)
    for peer in PEERS[nlp.lang]:
        lines = (folder / f"outputs/{peer}_even.tsv").read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        found = ([tuple(row[1:]) for row in rows if row[0] == s.id] for s in sentences)
        show(
            f"  {peer}",
            [Attempt(s, None, t) for s, t in zip(sentences, found, strict=True)],
            nlp.lang,
        )


def zh_split(path: Path, nlp) -> None:
    sentences = read_open_gold(path)
    attempts = show_with_and_without_simplifier("zh_split", nlp, sentences)
    for title, is_simplified in (("  simplified", True), ("  traditional", False)):
        show(
            title,
            [a for a in attempts if (simplified(a.gold.text) == a.gold.text) == is_simplified],
            "zh",
        )
    show("  split at commas", [Attempt(s, re.split("[，；]", s.text)) for s in sentences], "zh")
    show("  unchanged", [Attempt(s, [s.text]) for s in sentences], "zh")


def wikisplit(path: Path, nlp) -> None:
    sentences = read_open_gold(path)
    with nlp.select_pipes(disable=["open_triples"]):
        show("WikiSplit", attempt_all(nlp, sentences), "en")
    show("  unchanged", [Attempt(s, [s.text]) for s in sentences], "en")


def main(data: Path, split: Literal["dev", "test"] = "test") -> None:
    english, chinese = spacy.load("en_core_web_sm"), spacy.load("zh_core_web_sm")
    for nlp in (english, chinese):
        nlp.add_pipe("sentence_simplifier")
        nlp.add_pipe("open_triples")
        benchie(data / "benchie", nlp, split)
    zh_split(data / f"zh_split/{split}.jsonl", chinese)
    wikisplit(data / f"wikisplit/{'validation' if split == 'dev' else split}.tsv.gz", english)


if __name__ == "__main__":
    typer.run(main)
