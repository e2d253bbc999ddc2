"""Component factories and their defaults.

spaCy imports this module in every program that builds any pipeline, so it has to stay cheap:
each factory imports its component when it is called.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model


@Language.factory(
    "doc_relations",
    assigns=["doc._.relations", "doc._.entities"],
    default_config={
        "model": {"@architectures": "spacy_docre.BundledModel.v1", "name": "en_docred"},
        "mentions": "model",
        "threshold": None,
        "attribute": "relations",
        "entities_attribute": "entities",
        "max_length": 1_000_000,
        "scorer": {"@scorers": "spacy_docre.relation_scorer.v1"},
    },
    default_score_weights={
        "rel_f": 1.0,
        "rel_p": 0.0,
        "rel_r": 0.0,
        "rel_strict_f": 0.0,
        "rel_mention_f": 0.0,
        "rel_per_type": None,
    },
)
def make_doc_relations(
    nlp: Language,
    name: str,
    model: Model,
    mentions: str,
    threshold: float | None,
    attribute: str,
    entities_attribute: str,
    max_length: int,
    scorer: Callable | None,
) -> Any:
    from .relations import DocRelations

    return DocRelations(
        nlp.vocab,
        model,
        name,
        mentions=mentions,
        threshold=threshold,
        attribute=attribute,
        entities_attribute=entities_attribute,
        max_length=max_length,
        scorer=scorer,
    )


@Language.factory(
    "doc_entities",
    assigns=["doc._.entities"],
    default_config={
        "mentions": "ents",
        "cluster_prefix": "coref_clusters",
        "by_name": True,
        "attribute": "entities",
    },
)
def make_doc_entities(
    nlp: Language, name: str, mentions: str, cluster_prefix: str, by_name: bool, attribute: str
) -> Any:
    from .entities import DocEntities

    return DocEntities(
        name, mentions=mentions, cluster_prefix=cluster_prefix, by_name=by_name, attribute=attribute
    )


@Language.factory(
    "doc_graph",
    assigns=["doc._.graph"],
    default_config={"attribute": "graph", "entities_attribute": "entities"},
)
def make_doc_graph(nlp: Language, name: str, attribute: str, entities_attribute: str) -> Any:
    from .graph import DocGraph

    return DocGraph(name, attribute=attribute, entities_attribute=entities_attribute)


@Language.factory(
    "sentence_simplifier",
    requires=["token.tag", "token.dep"],
    assigns=["doc._.clauses"],
    default_config={"model": None, "attribute": "clauses", "max_sentence_length": 2000},
    default_score_weights={
        "clause_f": 1.0,
        "clause_p": 0.0,
        "clause_r": 0.0,
        "sari": 0.0,
        "bleu": 0.0,
    },
)
def make_sentence_simplifier(
    nlp: Language, name: str, model: Model | None, attribute: str, max_sentence_length: int
) -> Any:
    settings: dict[str, Any] = {"attribute": attribute, "max_sentence_length": max_sentence_length}
    if model is not None:
        from .neural_simplifier import NeuralSimplifier

        return NeuralSimplifier(nlp, name, model, **settings)
    from .simplifier import SentenceSimplifier

    return SentenceSimplifier(nlp, name, **settings)


@registry.architectures("spacy_docre.Rewriter.v1")
def make_rewriter(
    network: str = "unilm",
    name: str = "google-bert/bert-base-chinese",
    width: int = 256,
    learn_rate_scale: float = 1.0,
    max_length: int = 128,
    beam_size: int = 5,
) -> Model:
    """A network for `sentence_simplifier`. docs/open-triples.md explains the settings."""
    from ..ml.rewriter import build_rewriter

    return build_rewriter(network, name, width, learn_rate_scale, max_length, beam_size)


@registry.readers("spacy_docre.ClauseCorpus.v1")
def make_clause_corpus(path: Path | None, limit: int = 0) -> Callable:
    from ..training.clause_corpus import ClauseCorpus

    return ClauseCorpus(path, limit)


@Language.factory(
    "open_triples",
    requires=["token.tag", "token.dep"],
    assigns=["doc._.triples"],
    default_config={
        "attribute": "triples",
        "clauses_attribute": "clauses",
        "entities_attribute": "entities",
        "max_sentence_length": 2000,
    },
)
def make_open_triples(
    nlp: Language,
    name: str,
    attribute: str,
    clauses_attribute: str,
    entities_attribute: str,
    max_sentence_length: int,
) -> Any:
    from .triples import OpenTriples

    return OpenTriples(
        nlp,
        name,
        attribute=attribute,
        clauses_attribute=clauses_attribute,
        entities_attribute=entities_attribute,
        max_sentence_length=max_sentence_length,
    )
