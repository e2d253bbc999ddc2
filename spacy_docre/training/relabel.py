"""Builds the corpus for the second round of training."""

from pathlib import Path

import typer

from ..annotations.gold import read_annotations
from ..annotations.objects import Relation
from ..annotations.storage import write_relations
from ..cli.pipelines import relation_pipeline
from ..formats.corpus import read_gold_corpus, write_corpus
from ..scoring.predictions import predict_examples
from .excerpts import make_excerpts

_MIN_SCORE = 0.03


def relabel(
    model: str, source: Path, output: Path, excerpt_share: float = 0.8, buried_share: float = 0.3
) -> None:
    """Add MODEL's scores to the incomplete documents of SOURCE as soft labels, then add excerpts.

    With targets for the unlabelled facts, more training cannot learn them by heart as false.
    """
    nlp, component = relation_pipeline(model)
    component.threshold = _MIN_SCORE
    docs = read_gold_corpus(source, nlp.vocab)
    sparse = [(doc, gold) for doc in docs if (gold := read_annotations(doc)) and not gold.complete]
    examples = predict_examples(nlp, component, [doc for doc, _ in sparse], given_entities=True)
    for (doc, gold), example in zip(sparse, examples, strict=True):
        # The model's evidence is left out. Of two copies of a fact, the higher score is kept.
        found = example.predicted._.get(component.attribute)
        guesses = [Relation(r.head, r.tail, r.label, r.score) for r in found]
        write_relations(doc, [*gold.relations, *guesses], undirected=gold.undirected)

    excerpts = make_excerpts(nlp, docs, round(excerpt_share * len(docs)), buried_share)
    count = write_corpus(output, [*docs, *excerpts])
    facts = sum(r.score for doc, _ in sparse for r in doc._.relations)
    typer.echo(f"Relabelled {len(sparse):,} documents, whose targets now sum to {facts:,.0f}.")
    typer.echo(f"Wrote {count:,} documents to {output}.")
