"""The `doc_relations` component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, cast

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import ensure_path
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotations.extensions import claim
from ..annotations.objects import Entity, Relation
from ..annotations.storage import read_entities, write_entities, write_relations
from ..errors import DocreError
from ..ml import files as saved
from ..ml.batches import to_device
from ..ml.entity_types import type_ids
from ..ml.initialization import LabelData, initialize_network
from ..ml.learning import gold_loss
from ..ml.model import Gradients, Trace, initialize_layers, load_files, to_files
from ..ml.queries import Extraction, Group, Query
from ..ml.shim import NetworkShim
from ..ml.targets import batch_targets
from ..ml.threads import map_in_threads
from .examples import GoldReader
from .given import check_source, entity_of, given_spans, group_by_id

Prediction = tuple[list[Entity], list[Relation]]


class DocRelations(TrainablePipe):
    """Finds typed relations between a document's entities, within and across sentences.

    mentions: Where entities come from: "model", "entities", "ents" or "spans:KEY".
    threshold: The lowest score to keep. None takes the one that was tuned for the model.
    attribute: The name under `doc._` for the relations.
    entities_attribute: The name under `doc._` for the entities.
    max_length: The most tokens that a doc may have.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "doc_relations",
        *,
        mentions: str,
        threshold: float | None,
        attribute: str,
        entities_attribute: str,
        max_length: int,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        check_source(mentions, others=("model", "entities"))
        if threshold is not None and not 0 <= threshold <= 1:
            raise DocreError(f"threshold is a probability from 0 to 1, not {threshold}.")
        claim("relations", attribute)
        claim("entities", entities_attribute, "entities_attribute")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        # Settings stay out of cfg, where a saved value would overrule spacy.load(config=...).
        self.cfg: dict[str, Any] = {}
        self.mentions, self.threshold, self.max_length = mentions, threshold, max_length
        self.attribute, self.entities_attribute = attribute, entities_attribute
        self._gold = GoldReader(attribute, entities_attribute)
        self._check_language(vocab.lang)

    @property
    def shim(self) -> NetworkShim:
        return cast(NetworkShim, self.model.shims[0])

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.shim.cfg["labels"])

    @property
    def undirected(self) -> list[str]:
        return list(self.shim.cfg["undirected"])

    @property
    def label_data(self) -> LabelData:
        types = list(self.shim.cfg["types"])
        return {"relations": list(self.labels), "entities": types, "undirected": self.undirected}

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise DocreError(f"A label must be a string, not {label!r}.")
        if label in self.labels:
            return 0
        if saved.is_trained(self.shim.cfg):
            raise DocreError(
                f"Cannot add {label!r}: the model's output size is fixed. Call initialize with "
                "examples that have the new labels, which keeps all other layers."
            )
        self.shim.cfg["labels"].append(label)
        return 1

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate docs in order. One that fails goes to the error handler and takes no other."""

        def attempt(doc: Doc) -> tuple[Doc, list[Prediction] | Exception]:
            try:
                return doc, self.predict([doc])
            except Exception as error:
                return doc, error

        for doc, outcome in map_in_threads(attempt, stream, self.shim.at_once or batch_size):
            if isinstance(outcome, Exception):
                self.get_error_handler()(self.name, self, [doc], outcome)
            else:
                self.set_annotations([doc], outcome)
                yield doc

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        queries, givens = [], []
        for doc in docs:
            self._check_doc(doc)
            given = self._given_entities(doc)
            groups = None if given is None else [self._group_of(entity) for entity in given]
            queries.append(Query(doc, groups, self.threshold))
            givens.append(given)
        results = zip(queries, givens, self.model.predict(queries), strict=True)
        return [_prediction_of(query.doc, given, found) for query, given, found in results]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        for doc, (entities, relations) in zip(docs, predictions, strict=True):
            write_entities(doc, entities, self.entities_attribute)
            write_relations(doc, relations, self.attribute, undirected=self.undirected)

    def _given_entities(self, doc: Doc) -> list[Entity] | None:
        if self.mentions == "model":
            return None
        if self.mentions != "entities":
            return [entity_of(spans) for spans in group_by_id(given_spans(doc, self.mentions))]
        entities = read_entities(doc, self.entities_attribute)
        if entities is None and doc.text.strip():
            raise DocreError(
                f'mentions="entities", but nothing has set doc._.{self.entities_attribute}. Put '
                '"doc_entities" earlier in the pipeline, or set it yourself.'
            )
        return entities or []

    def _group_of(self, entity: Entity) -> Group:
        may_merge = self.mentions != "entities" and not entity.kb_id
        return Group(entity.mention_offsets, entity.label, open=may_merge)

    def _check_doc(self, doc: Doc) -> None:
        self._check_language(doc.lang_)
        if len(doc) > self.max_length:
            raise DocreError(
                f"This doc has {len(doc):,} tokens, and the `max_length` of {self.name} is "
                f"{self.max_length:,}. Split the text, or raise that setting."
            )

    def _check_language(self, lang: str | None) -> None:
        known = self.shim.cfg["lang"]
        if lang and known and lang != known:
            raise DocreError(
                f"This doc_relations model knows the language {known!r}, but the pipeline's is "
                f"{lang!r}. Use spacy.blank({known!r}), or train a model for {lang!r}."
            )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: LabelData | None = None,
    ) -> None:
        """Set up for the labels of the data, or for `labels` as `label_data` gives them.

        A trained model that already knows those labels and entity types stays as it is. One that
        does not gets output layers for the data's, and keeps all that it has learned of them.
        """
        survey = self._gold.survey(get_examples())
        data = dict(labels or survey.label_data())
        if data["relations"] and nlp is not None and nlp.component_names[:1] == [self.name]:
            self._check_given_mentions(get_examples)
        if not saved.is_trained(self.shim.cfg):
            data["relations"] = list(dict.fromkeys([*self.labels, *data["relations"]]))
        elif set(data["relations"]) <= set(self.labels):
            if type_ids(list(filter(None, data.get("entities", ()))), self.shim.cfg["types"]).all():
                return
            data["relations"] = list(self.labels)
        if not data["relations"]:
            raise DocreError(
                "The training data holds no relations. Set doc._.relations on the reference "
                "docs, or make the corpus with `spacy-docre convert`."
            )
        initialize_layers(self.model, [eg.predicted for eg in islice(get_examples(), 10)])
        initialize_network(self.shim, data, survey)
        self.shim.cfg["lang"] = self.vocab.lang

    def _check_given_mentions(self, get_examples: Callable[[], Iterable[Example]]) -> None:
        """With no component in front, only the corpus can give the predicted docs mentions."""
        try:
            for example in islice(get_examples(), 1):
                self._given_entities(example.predicted)
        except DocreError as error:
            raise DocreError(
                f'mentions="{self.mentions}", but the predicted docs have none, so every score '
                'would be 0. Use mentions="model", or mentions="entities" with the corpus reader '
                "spacy_docre.GivenEntityCorpus.v1."
            ) from error

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from gold mentions and entities, whatever `mentions` is set to."""
        losses = {} if losses is None else losses
        batch = list(examples)
        validate_examples(batch, "DocRelations.update")
        set_dropout_rate(self.model, drop)
        queries = [self._gold.query(eg, keep_tokens=bool(self.model.layers)) for eg in batch]
        traces, backprop = self.model.begin_update(queries)
        loss, gradients = self.get_loss(batch, traces)
        backprop(gradients)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Sequence[Trace]
    ) -> tuple[float, list[Gradients]]:
        labels = list(self.labels)
        answers = [self._gold.answers(eg, labels, self.undirected) for eg in examples]

        def differentiate(trace: Trace) -> tuple[float, Gradients]:
            targets = batch_targets(
                trace.layouts, [answers[i] for i in trace.places], self.shim.cfg
            )
            loss = gold_loss(trace.logits, to_device(targets, self.shim.device))
            return loss.item(), torch.autograd.grad(loss, trace.outputs, allow_unused=True)

        results = list(map_in_threads(differentiate, scores))
        return sum(loss for loss, _ in results), [gradients for _, gradients in results]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        names = {"attribute": self.attribute, "entities_attribute": self.entities_attribute}
        scores = self.scorer(examples, **{**kwargs, **names}) if self.scorer else {}
        if unknown := sorted(set(scores.get("rel_per_type", ())) - set(self.labels)):
            message = f"These gold labels are not the model's, and count as misses: {unknown}"
            warnings.warn(message, stacklevel=1)
        return scores

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "model" not in exclude:
            saved.write_folder(ensure_path(path), to_files(self.model))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DocRelations":
        if "model" not in exclude:
            load_files(self.model, saved.read_folder(ensure_path(path)))
        return self


def _prediction_of(doc: Doc, given: list[Entity] | None, found: Extraction) -> Prediction:
    entities = []
    for members, label in zip(found.members, found.labels, strict=True):
        if given is not None and len(members) == 1:
            entities.append(given[members[0]])
        else:
            offsets = [pair for i in members for pair in found.groups[i].offsets]
            entities.append(Entity.from_offsets(doc, offsets, label))
    relations = [
        Relation.from_offsets(entities[head], entities[tail], label, score, evidence)
        for head, tail, label, score, evidence in found.facts
    ]
    return entities, relations
