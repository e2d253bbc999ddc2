"""A corpus reader for models that are given their entities."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example

from ..annotations.storage import read_entities, write_entities
from ..errors import DocreError


class GivenEntityCorpus(Corpus):
    """Puts the gold entities on each predicted doc, for `mentions = "entities"`."""

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for example in super().__call__(nlp):
            write_entities(example.predicted, read_entities(example.reference) or [])
            yield example


def make_given_entity_corpus(path: Path | None, limit: int = 0) -> GivenEntityCorpus:
    if path is None:
        raise DocreError("The corpus has no path. Set --paths.train and --paths.dev.")
    return GivenEntityCorpus(path, limit=limit)
