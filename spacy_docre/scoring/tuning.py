"""Fits scores to how often they are right, and chooses the threshold that is best for F1."""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..features.arrays import Array
from ..ml.files import untuned
from .predictions import predict_examples
from .relations import annotated_pairs, match_relations

_THRESHOLDS = 0.05, 0.5
_LOWEST_SCORE = 0.02
# How strongly the fit is drawn to leaving the scores as they are. It matters for a small corpus.
_PRIOR = 3.0


def tune(nlp: Language, component: Any, references: list[Doc]) -> dict[str, float]:
    """Store the tuning in the model, and give the thresholds for found and for given mentions."""
    settings = component.shim.cfg
    settings["tuning"] = untuned()
    sources = ("found", "given") if settings["learn_mentions"] else ("given",)
    for source in sources:
        scores, hits, n_gold = judged_scores(nlp, component, references, source == "given")
        scores = scores.clip(1e-6, 1 - 1e-6)
        logits = np.log(scores / (1 - scores))
        scale, shift = _fit_line(logits, hits)
        threshold = best_threshold(_sigmoid(scale * logits + shift), n_gold)
        settings["tuning"][source] = {"scale": scale, "shift": shift, "threshold": threshold}
    return {source: settings["tuning"][source]["threshold"] for source in sources}


def best_threshold(chances: Array, n_gold: int) -> float:
    """A fact is worth keeping if its chance is over half of the best F1 (Lipton et al., 2014).

    F1 is taken from the chances. The cut that happens to score best on dev does worse on new text.
    """
    expected_hits = np.sort(chances)[::-1].cumsum()
    f1 = 2 * expected_hits / (np.arange(1, len(chances) + 1) + n_gold)
    return round(float(np.clip(f1.max(initial=0) / 2, *_THRESHOLDS)), 2)


def judged_scores(
    nlp: Language, component: Any, references: list[Doc], given_entities: bool
) -> tuple[Array, Array, int]:
    """The score of each relation down to unlikely ones, whether it is right, and the gold count."""
    configured, component.threshold = component.threshold, _LOWEST_SCORE
    try:
        examples = predict_examples(nlp, component, references, given_entities=given_entities)
    finally:
        component.threshold = configured
    n_gold = 0
    rows = []
    for _, gold, found in annotated_pairs(
        examples, component.attribute, component.entities_attribute
    ):
        n_gold += len(gold.relations)
        rows += [(r.score, hit is not None) for r, hit in match_relations(gold, found).items()]
    scores, hits = np.array(rows).reshape(-1, 2).T
    return scores, hits, n_gold


def _fit_line(logits: Array, hits: Array) -> tuple[float, float]:
    """Platt scaling. Steps follow a bound on the curvature, so that they cannot overshoot."""
    inputs = np.stack([logits, np.ones_like(logits)], axis=1)
    unchanged = np.array([1.0, 0.0])
    line = unchanged.copy()
    inverse = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR * np.eye(2))
    for _ in range(200):
        line -= inverse @ (
            inputs.T @ (_sigmoid(inputs @ line) - hits) + _PRIOR * (line - unchanged)
        )
    return round(max(float(line[0]), 0.1), 3), round(float(line[1]), 3)


def _sigmoid(logits: Array) -> Array:
    scores: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return scores
