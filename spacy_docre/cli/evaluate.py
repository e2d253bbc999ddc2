"""`spacy-docre evaluate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from rich.console import Console
from rich.table import Table
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DocreError
from ..formats.corpus import read_gold_corpus
from ..formats.docred import submission_rows
from ..formats.readers import read_records
from ..formats.record import record_to_doc
from ..formats.table import plain
from ..scoring.errors import list_errors
from ..scoring.predictions import predict_examples
from ..scoring.relations import named_facts
from .evaluate_open import evaluate_open
from .options import Model
from .pipelines import relation_pipeline

_INPUTS = {"given_entities": "Given entities", "raw_text": "Raw text"}
_ROWS = {
    "rel_f": "F1",
    "rel_p": "Precision",
    "rel_r": "Recall",
    "rel_ign_f": "Ign F1",
    "rel_strict_f": "Strict F1",
    "rel_within_p": "Within-sentence precision",
    "rel_within_r": "Within-sentence recall",
    "rel_within_f": "Within-sentence F1",
    "rel_cross_p": "Cross-sentence precision",
    "rel_cross_r": "Cross-sentence recall",
    "rel_cross_f": "Cross-sentence F1",
    "rel_evidence_f": "Evidence F1",
    "rel_mention_f": "Mention F1",
    "rel_calibration_error": "Calibration error",
}


def evaluate(
    corpus: Annotated[
        Path,
        typer.Argument(help="A .spacy file with gold relations, or labelled sentences for --open."),
    ],
    model: Model = None,
    open_: Annotated[
        bool, typer.Option("--open", help="Score clauses and open triples, not relations.")
    ] = False,
    train: Annotated[Path | None, typer.Option(help="The training corpus, for Ign F1.")] = None,
    by_label: Annotated[bool, typer.Option(help="Also show the scores of each label.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write all scores here, as JSON.")
    ] = None,
    errors: Annotated[
        Path | None, typer.Option(help="List each missed and wrong fact here, as JSON Lines.")
    ] = None,
    submission: Annotated[
        Path | None,
        typer.Option(help="Do not score: read CORPUS as DocRED's JSON, and write its result file."),
    ] = None,
) -> None:
    """Score a pipeline, with gold entities as input and from raw text."""
    for path in filter(None, (output, errors, submission)):
        if path.resolve() in (corpus.resolve(), train and train.resolve()):
            raise DocreError(f"{path} is also an input. Write to another place.")
        path.parent.mkdir(parents=True, exist_ok=True)
    if open_:
        if train or by_label or submission:
            raise DocreError("--train, --by-label and --submission do not go with --open.")
        evaluate_open(corpus, model, output, errors)
        return
    nlp, component = relation_pipeline(model)
    if submission is not None:
        _write_submission(nlp, component, corpus, submission)
        return
    references = read_gold_corpus(corpus, nlp.vocab)
    seen_facts = None
    if train is not None:
        relations = (r for doc in read_gold_corpus(train, nlp.vocab) for r in doc._.relations or [])
        seen_facts = {fact for relation in relations for fact in named_facts(relation)}

    examples = {
        name: predict_examples(nlp, component, references, given_entities=name != "raw_text")
        for name in _INPUTS
        if name != "raw_text" or component.shim.cfg["learn_mentions"]
    }
    scores = {name: component.score(part, seen_facts=seen_facts) for name, part in examples.items()}
    Console().print(_overall_table(scores, references))
    if by_label:
        Console().print(_label_table(scores))
    if output is not None:
        srsly.write_json(output, scores)
    if errors is not None:
        names = component.attribute, component.entities_attribute
        rows = (
            {"input": name, **row}
            for name in examples
            for row in list_errors(examples[name], *names)
        )
        srsly.write_jsonl(errors, rows)


def _write_submission(nlp: Language, component: Any, source: Path, output: Path) -> None:
    records = list(read_records(source, format="docred"))
    for record in records:
        for i, entity in enumerate(record.entities):
            entity.kb_id = str(i)
    docs = [record_to_doc(record, nlp) for record in records]
    examples = predict_examples(nlp, component, docs, given_entities=True)
    rows = [
        row
        for record, example in zip(records, examples, strict=True)
        for row in submission_rows(record, example.predicted._.get(component.attribute))
    ]
    srsly.write_json(output, rows, indent=0)
    typer.echo(f"Wrote {output} (documents: {len(records):,}, relations: {len(rows):,}).")


def _overall_table(scores: dict[str, Any], references: list[Doc]) -> Table:
    table = Table(f"Documents: {len(references):,}", *(_INPUTS[name] for name in scores))
    has_evidence = any(r.evidence_offsets for doc in references for r in doc._.relations or [])
    for key, title in _ROWS.items():
        if key in scores["given_entities"] and (has_evidence or key != "rel_evidence_f"):
            table.add_row(title, *_percents(column[key] for column in scores.values()))
    return table


def _label_table(scores: dict[str, Any]) -> Table:
    names = [_INPUTS[name].split()[0] for name in scores]
    table = Table("Label", *(f"{name}\n{part}" for name in names for part in "PRF"))
    columns = [column["rel_per_type"] for column in scores.values()]
    for label in sorted(set().union(*columns)):
        values = (column.get(label, {}).get(part, 0) for column in columns for part in "prf")
        table.add_row(plain(label), *_percents(values))
    return table


def _percents(values: Iterable[float]) -> list[str]:
    return [f"{100 * value:.1f}" for value in values]
