"""Builds and loads the pipelines that commands work with."""

from typing import Any

import spacy
from spacy.language import Language

from ..errors import DocreError


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise DocreError(
            f"spaCy cannot set up the language {lang!r}. Give a code such as en. ({error})"
        ) from error


def load_pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError as error:
        raise DocreError(
            f"{name!r} is neither a pipeline's folder nor an installed pipeline. Check the path, "
            "or install it."
        ) from error


def find_relation_component(nlp: Language) -> Any:
    found = (
        pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == "doc_relations"
    )
    return next(found, None)


def relation_pipeline(model: str | None, lang: str | None = None) -> tuple[Language, Any]:
    """A pipeline and its relation component, which is the bundled one if it has none."""
    nlp = blank_pipeline(lang or "en") if model is None else load_pipeline(model)
    if model is not None and lang not in (None, nlp.lang):
        raise DocreError(f"{model} is for {nlp.lang!r}, not {lang!r}. Leave out --lang.")
    return nlp, find_relation_component(nlp) or nlp.add_pipe("doc_relations")
