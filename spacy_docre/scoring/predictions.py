"""Runs a pipeline on a gold corpus."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.storage import read_entities, write_entities


def predict_examples(
    nlp: Language, component: Any, references: Iterable[Doc], *, given_entities: bool
) -> list[Example]:
    """The input is each doc's text alone, or its text and gold entities."""
    references = list(references)
    docs = [nlp.make_doc(reference.text) for reference in references]
    configured = component.mentions
    if given_entities:
        for doc, reference in zip(docs, references, strict=True):
            write_entities(doc, read_entities(reference) or [], component.entities_attribute)
    component.mentions = "entities" if given_entities else "model"
    # doc_entities would replace the gold entities with its own.
    grouping = [
        name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "doc_entities"
    ]
    try:
        return list(map(Example, nlp.pipe(docs, disable=grouping), references))
    finally:
        component.mentions = configured
