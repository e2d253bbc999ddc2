"""The `sentence_simplifier` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.extensions import claim
from ..annotations.pieces import Piece, traced
from ..annotations.statements import Clause
from ..annotations.storage import write_clauses
from ..grammar.tree import pieces_of
from .batched import BatchedPipe
from .parsing import Parser, Passage


class SentenceSimplifier(BatchedPipe):
    """Rewrites each sentence as simple clauses. One that is simple already is its own clause.

    attribute: The name under `doc._` for the clauses.
    max_sentence_length: The most tokens that a sentence may have.
    """

    def __init__(
        self, nlp: Language, name: str, *, attribute: str, max_sentence_length: int
    ) -> None:
        self.parser = Parser(nlp, name, max_sentence_length)
        claim("clauses", attribute)
        self.name, self.attribute = name, attribute

    def annotate(self, docs: Sequence[Doc]) -> None:
        sentences = [self.sentences(doc) for doc in docs]
        rewritten = iter(self.rewrite([sentence for part in sentences for sentence in part]))
        for doc, part in zip(docs, sentences, strict=True):
            text = doc.text
            clauses = [
                Clause.from_pieces(doc, text, traced(pieces, sentence.pieces), sentence.sent)
                for sentence in part
                for pieces in next(rewritten) or [[(0, len(sentence.text))]]
            ]
            write_clauses(doc, clauses, self.attribute)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        # Imported late: only scoring needs sacrebleu.
        from ..scoring.examples import score_examples

        return score_examples(examples, clauses=self.attribute)

    def sentences(self, doc: Doc) -> list[Passage]:
        self.parser.check(doc)
        return self.parser.sentences(doc)

    def rewrite(self, sentences: Sequence[Passage]) -> list[list[list[Piece]]]:
        """For each sentence its clauses, as pieces of its text. No clauses leaves it as it is."""
        grammar = self.parser.grammar
        splits = self.parser.analyse(sentences, grammar.learned_split, grammar.split)
        return [[pieces_of(clause, grammar.gap) for clause in clauses] for clauses in splits]
