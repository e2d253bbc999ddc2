"""Chooses the threshold that gives the best F1."""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .predictions import predict_examples
from .relations import annotated_pairs, match_relations

_THRESHOLDS = np.arange(5, 96) / 100
# The middle of the range that is this close to the best F1 holds up better than the best point.
_TOLERANCE = 0.002


def tune_threshold(nlp: Language, component: Any, references: list[Doc]) -> float:
    """Store the best threshold in the model, for the component's own source of mentions."""
    configured, component.threshold = component.threshold, float(_THRESHOLDS[0])
    given = component.mentions != "model"
    examples = predict_examples(nlp, component, references, given_entities=given)
    component.threshold = configured

    n_gold = 0
    rows = []
    for _, gold, found in annotated_pairs(
        examples, component.attribute, component.entities_attribute
    ):
        n_gold += len(gold.relations)
        rows += [(r.score, hit is not None) for r, hit in match_relations(gold, found).items()]
    scores, hits = np.array(rows).reshape(-1, 2).T
    kept = scores >= _THRESHOLDS[:, None]
    f1 = 2 * (kept * hits).sum(axis=1) / (kept.sum(axis=1) + n_gold)
    best = round(float(np.median(_THRESHOLDS[f1 >= f1.max() - _TOLERANCE])), 2)
    component.shim.cfg["threshold"] = best
    return best
