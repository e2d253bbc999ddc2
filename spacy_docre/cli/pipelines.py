"""Builds and loads the pipelines that commands work with."""

from typing import Any

import spacy
from spacy.language import Language

from ..errors import DocreError
from ..grammar.languages import grammar_of
from ..scoring.attempts import find_component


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


def ensure_component(nlp: Language, factory: str) -> Any:
    """The pipeline's component of this kind, which is added if it has none."""
    return find_component(nlp, factory) or nlp.add_pipe(factory)


def base_pipeline(model: str | None, lang: str | None = None, parsed: bool = False) -> Language:
    """The named pipeline, or else the language's: blank, or spaCy's small one if `parsed`."""
    if model is not None:
        nlp = load_pipeline(model)
        if lang not in (None, nlp.lang):
            raise DocreError(f"{model} is for {nlp.lang!r}, not {lang!r}. Leave out --lang.")
        return nlp
    if not parsed:
        return blank_pipeline(lang or "en")
    name = grammar_of(lang or "en", "--open").pipeline
    if not spacy.util.is_package(name):
        raise DocreError(f"--open needs a parser: python -m spacy download {name}")
    return load_pipeline(name)


def relation_pipeline(model: str | None, lang: str | None = None) -> tuple[Language, Any]:
    """A pipeline and its relation component, which is the bundled one if it has none."""
    nlp = base_pipeline(model, lang)
    return nlp, ensure_component(nlp, "doc_relations")
