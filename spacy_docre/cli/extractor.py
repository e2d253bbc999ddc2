"""Turns documents into lines of results, in this process."""

import gc
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DocreError
from ..formats.doc_bins import unpack_doc
from ..formats.json_lines import json_line
from ..formats.result_files import result_for
from ..formats.texts import Document
from ..scoring.attempts import find_component
from .pipelines import base_pipeline, ensure_component

Outcome = bytes | DocreError
"""A document's line of JSON, or why it has none."""

_BATCH_SIZE = 32
_MAX_CHARACTERS_IN_FLIGHT = 500_000
_MAX_NEW_STRINGS = 30_000


@dataclass(frozen=True)
class Settings:
    model: str | None
    lang: str | None
    open: bool
    relations: bool
    """Whether to find relations as well as open triples."""
    threshold: float | None
    max_length: int
    suffix: str
    """Of the output, which decides what a result must hold."""


class Extractor:
    """A pipeline. It is pickled as its settings, so that each worker loads its own."""

    def __init__(self, settings: Settings) -> None:
        if settings.open and not settings.relations and settings.threshold is not None:
            raise DocreError("Open triples have no scores. Leave out --threshold.")
        if settings.model and os.path.exists(settings.model):
            # Workers may start in another folder.
            settings = replace(settings, model=os.path.realpath(settings.model))
        self.settings = settings
        self._load()

    def __reduce__(self) -> tuple[Any, ...]:
        return Extractor, (self.settings,)

    def _load(self) -> None:
        settings = self.settings
        self.nlp = nlp = base_pipeline(settings.model, settings.lang, parsed=settings.open)
        self._attributes = {}
        if settings.relations or not settings.open:
            if settings.model is None and nlp.lang == "zh":
                raise DocreError("Chinese has open triples only. Pass --open, or your own --model.")
            ensure_component(nlp, "doc_relations")
        if component := find_component(nlp, "doc_relations"):
            component.max_length = settings.max_length
            if settings.threshold is not None:
                component.threshold = settings.threshold
            self._attributes["relations"] = component.attribute
            self._attributes["entities"] = component.entities_attribute
        if settings.open and not find_component(nlp, "open_triples"):
            ensure_component(nlp, "sentence_simplifier")
            ensure_component(nlp, "open_triples")
        for kind, factory in {"clauses": "sentence_simplifier", "triples": "open_triples"}.items():
            if component := find_component(nlp, factory):
                self._attributes[kind] = component.attribute
        if settings.open:
            # A pipeline with no parser fails here, and not once for each document.
            nlp("Check.")
        self._tokenize_with(nlp)

    def _tokenize_with(self, nlp: Language) -> None:
        nlp.max_length = self.settings.max_length
        self._tokenizing = nlp
        self._most_strings = len(nlp.vocab.strings) + _MAX_NEW_STRINGS

    def _forget_words(self) -> None:
        """A vocab keeps each word that it has seen, so only a new one keeps memory flat."""
        del self._tokenizing
        if self.settings.model is None and not self.settings.open:
            # The bundled model takes docs of any vocab, so it can stay.
            gc.collect()
            self._tokenize_with(base_pipeline(None, self.settings.lang))
        else:
            del self.nlp
            gc.collect()
            self._load()

    @property
    def description(self) -> dict[str, Any]:
        """The settings that change the results."""
        return {
            "model": self.settings.model and os.path.basename(self.settings.model),
            "lang": self.nlp.lang,
            "threshold": self.settings.threshold,
            "finds": sorted({"relations", "triples"} & set(self._attributes)),
        }

    def run(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        """One outcome for each document, in order. One that fails takes no other with it."""
        feed = _Feed(iter(documents))
        while not feed.exhausted:
            if self._is_full():
                self._forget_words()
            docs = self.nlp.pipe(self._inputs(feed), batch_size=_BATCH_SIZE)
            try:
                for doc in docs:
                    yield self._line(doc, feed.pending[0])
                    feed.pending.popleft()
            except Exception:
                if not feed.pending:
                    raise
                while feed.pending:
                    yield self._alone(feed.pending.popleft())
        if feed.failure:
            raise feed.failure

    def _is_full(self) -> bool:
        return len(self._tokenizing.vocab.strings) > self._most_strings

    def _inputs(self, feed: "_Feed") -> Iterator[Doc]:
        """Ends early where the pipeline should first finish the documents that it has."""
        while document := feed.take():
            yield self._input_of(document)
            in_flight = sum(len(pending.text) for pending in feed.pending)
            if in_flight > _MAX_CHARACTERS_IN_FLIGHT or self._is_full():
                return

    def _input_of(self, document: Document) -> Doc:
        if document.packed:
            return unpack_doc(document.packed, self._tokenizing.vocab)
        return self._tokenizing.make_doc(document.text)

    def _alone(self, document: Document) -> Outcome:
        try:
            return self._line(self.nlp(self._input_of(document)), document)
        except Exception as error:
            reason = error if isinstance(error, DocreError) else f"the pipeline failed: {error!r}"
            return DocreError(f"{document.place}: {reason}")

    def _line(self, doc: Doc, document: Document) -> bytes:
        result = result_for(doc, document.id, self._attributes, self.settings.suffix)
        # Some tokenizers change white space. Offsets follow the doc, and `--resume` the source.
        if result["text"] != document.text:
            result["source_text"] = document.text
        result["settings"] = self.description
        return json_line(result)


class _Feed:
    """Remembers the documents that a pipeline has taken and not yet given back."""

    def __init__(self, documents: Iterator[Document]) -> None:
        self._documents = documents
        self.pending: deque[Document] = deque()
        self.exhausted = False
        self.failure: Exception | None = None

    def take(self) -> Document | None:
        try:
            self.pending.append(next(self._documents))
            return self.pending[-1]
        except StopIteration:
            pass
        except Exception as error:
            # Raised through the pipeline, it would pass for the fault of one document.
            self.failure = error
        self.exhausted = True
        return None
