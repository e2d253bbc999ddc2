"""Runs a pipeline on labelled sentences."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..formats.open_gold import GoldSentence
from .statements import Attempt


def find_component(nlp: Language, factory: str) -> Any:
    found = (pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory)
    return next(found, None)


def attempt_all(nlp: Language, sentences: Sequence[GoldSentence]) -> list[Attempt]:
    simplifier = find_component(nlp, "sentence_simplifier")
    extractor = find_component(nlp, "open_triples")
    docs = nlp.pipe(sentence.text for sentence in sentences)
    return [
        Attempt(
            gold,
            simplifier and [clause.text for clause in doc._.get(simplifier.attribute)],
            extractor and [triple.texts for triple in doc._.get(extractor.attribute)],
        )
        for gold, doc in zip(sentences, docs, strict=True)
    ]
