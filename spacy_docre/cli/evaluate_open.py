"""`spacy-docre evaluate --open`."""

from pathlib import Path

import srsly
from rich.console import Console
from rich.table import Table
from spacy.language import Language

from ..errors import DocreError
from ..formats.open_gold import language_of, read_open_gold
from ..grammar.languages import grammar_of
from ..scoring.attempts import attempt_all, find_component
from ..scoring.statements import list_mistakes, score_statements
from .pipelines import load_pipeline

_MEASURES = {"clause": "Clause", "triple": "Triple", "benchie": "BenchIE"}
_PARTS = {"f": "F1", "p": "precision", "r": "recall"}
_TITLES = {
    **{f"{m}_{p}": f"{_MEASURES[m]} {_PARTS[p]}" for m in _MEASURES for p in _PARTS},
    "sari": "SARI",
    "bleu": "BLEU",
}


def evaluate_open(
    corpus: Path, model: str | None, output: Path | None, errors: Path | None
) -> None:
    sentences = read_open_gold(corpus)
    lang = language_of(sentences)
    nlp = _pipeline(model, lang, any(s.triples or s.facts for s in sentences))
    attempts = attempt_all(nlp, sentences)
    scores = score_statements(attempts, lang)
    if not scores:
        raise DocreError(
            f"{model} has no component for what {corpus} labels. Clauses need a "
            "sentence_simplifier, and triples need open_triples."
        )
    table = Table(f"Sentences: {len(sentences):,}", "Score")
    for key, value in scores.items():
        table.add_row(_TITLES[key], f"{100 * value:.1f}")
    Console().print(table)
    if output is not None:
        srsly.write_json(output, scores)
    if errors is not None:
        srsly.write_jsonl(errors, list_mistakes(attempts))


def _pipeline(model: str | None, lang: str, with_triples: bool) -> Language:
    """A pipeline that has either component is scored as it is. Any other gets the defaults."""
    nlp = load_pipeline(model or grammar_of(lang, "evaluate --open").pipeline)
    if nlp.lang != lang:
        raise DocreError(f"{model} is for {nlp.lang!r}, but the sentences are in {lang!r}.")
    if not (find_component(nlp, "sentence_simplifier") or find_component(nlp, "open_triples")):
        nlp.add_pipe("sentence_simplifier")
        if with_triples:
            nlp.add_pipe("open_triples")
    return nlp
