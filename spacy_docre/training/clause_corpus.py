"""A corpus reader for the neural simplifier."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..annotations.statements import Clause
from ..annotations.storage import write_clauses
from ..errors import DocreError
from ..formats.open_gold import read_open_gold


class ClauseCorpus:
    """Reads JSON Lines with "text" and "clauses". A `limit` of 0 reads all."""

    def __init__(self, path: Path | None, limit: int) -> None:
        if path is None:
            raise DocreError("The corpus has no path. Set --paths.train and --paths.dev.")
        self.path, self.limit = Path(path), limit

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for sentence in read_open_gold(self.path)[: self.limit or None]:
            reference = nlp.make_doc(sentence.text)
            clauses = [Clause(text, reference[:]) for text in sentence.clauses or ()]
            write_clauses(reference, clauses)
            yield Example(nlp.make_doc(sentence.text), reference)
