"""The `open_triples` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.extensions import claim
from ..annotations.pieces import traced
from ..annotations.statements import Phrase, Triple
from ..annotations.storage import read_clauses, write_triples
from ..grammar.tree import Fact, Item, pieces_of
from .batched import BatchedPipe
from .parsing import Parser, Passage
from .pronouns import entities_by_pronoun


class OpenTriples(BatchedPipe):
    """Finds (subject, predicate, object) in the doc's clauses, or else in its sentences.

    attribute: The name under `doc._` for the triples.
    clauses_attribute: The name under `doc._` of the clauses to read.
    entities_attribute: The name under `doc._` of the entities that pronouns may stand for.
    max_sentence_length: The most tokens that a sentence may have.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        attribute: str,
        clauses_attribute: str,
        entities_attribute: str,
        max_sentence_length: int,
    ) -> None:
        self.parser = Parser(nlp, name, max_sentence_length)
        claim("triples", attribute)
        self.name, self.attribute = name, attribute
        self.clauses_attribute, self.entities_attribute = clauses_attribute, entities_attribute

    def annotate(self, docs: Sequence[Doc]) -> None:
        passages = [self._passages(doc) for doc in docs]
        grammar, flat = self.parser.grammar, [passage for part in passages for passage in part]
        facts = iter(self.parser.analyse(flat, grammar.learned_extract, grammar.extract))
        for doc, part in zip(docs, passages, strict=True):
            found = [(passage, next(facts)) for passage in part]
            write_triples(doc, self._triples(doc, found), self.attribute)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        # Imported late: only scoring needs sacrebleu.
        from ..scoring.examples import score_examples

        return score_examples(examples, triples=self.attribute)

    def _passages(self, doc: Doc) -> list[Passage]:
        self.parser.check(doc)
        sentences = self.parser.sentences(doc)
        clauses = read_clauses(doc, self.clauses_attribute)
        if clauses is None:
            return sentences
        return [Passage(doc, clause.text, clause.pieces, clause.sent_offsets) for clause in clauses]

    def _triples(self, doc: Doc, found: Iterable[tuple[Passage, list[Fact]]]) -> list[Triple]:
        text, grammar = doc.text, self.parser.grammar
        entities = entities_by_pronoun(doc, self.entities_attribute)

        def phrase(items: Sequence[Item], passage: Passage) -> Phrase:
            part = Phrase(doc, text, traced(pieces_of(items, grammar.gap), passage.pieces))
            if len(part.offsets) == 1:
                part.entity = entities.get(part.offsets[0])
            return part

        unique: dict[tuple[object, ...], Triple] = {}
        for passage, facts in found:
            for fact in facts:
                subject, predicate, object_ = (phrase(items, passage) for items in fact)
                triple = Triple(subject, predicate, object_, passage.sent)
                unique.setdefault((passage.sent, triple.texts), triple)
        return list(unique.values())
