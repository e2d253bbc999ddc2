"""`spacy-docre evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from rich.console import Console
from rich.table import Table
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.gold import read_annotations
from ..errors import DocreError
from ..formats.corpus import read_corpus
from ..scoring.predictions import predict_examples
from ..scoring.relations import named_facts
from .pipelines import relation_pipeline

_ROWS = {
    "rel_f": "F1",
    "rel_p": "Precision",
    "rel_r": "Recall",
    "rel_ign_f": "Ign F1",
    "rel_strict_f": "Strict F1",
    "rel_within_f": "Within-sentence F1",
    "rel_cross_f": "Cross-sentence F1",
    "rel_evidence_f": "Evidence F1",
    "rel_mention_f": "Mention F1",
}


def evaluate(
    corpus: Annotated[Path, typer.Argument(help="A .spacy file with gold relations.")],
    model: Annotated[
        str | None, typer.Option(help="A pipeline's folder or name. Default: the bundled model.")
    ] = None,
    train: Annotated[Path | None, typer.Option(help="The training corpus, for Ign F1.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write all scores here, as JSON.")
    ] = None,
) -> None:
    """Score a pipeline, with gold entities as input and from raw text."""
    nlp, component = relation_pipeline(model)
    references = read_gold_corpus(corpus, nlp)
    seen_facts = None
    if train is not None:
        relations = (r for doc in read_gold_corpus(train, nlp) for r in doc._.relations or [])
        seen_facts = {fact for relation in relations for fact in named_facts(relation)}
    scores: dict[str, Any] = {}
    for name, given in (("given_entities", True), ("raw_text", False)):
        examples = predict_examples(nlp, component, references, given_entities=given)
        scores[name] = component.score(examples, seen_facts=seen_facts)

    table = Table(f"{len(references):,} documents", "Given entities", "Raw text")
    for key, title in _ROWS.items():
        if key in scores["raw_text"]:
            table.add_row(title, *(f"{100 * column[key]:.1f}" for column in scores.values()))
    Console().print(table)
    if output is not None:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, scores)


def read_gold_corpus(path: Path, nlp: Language) -> list[Doc]:
    docs = read_corpus(path, nlp.vocab)
    if not any(gold and gold.relations for gold in map(read_annotations, docs)):
        raise DocreError(f"{path} holds no relations. Use a labelled corpus.")
    return docs
