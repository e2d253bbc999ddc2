"""The metrics, on cases small enough to count."""

import numpy as np
import pytest
import spacy
from helpers import span
from spacy.training import Example

from spacy_docre import Entity, Relation
from spacy_docre.scoring.relations import score_relations
from spacy_docre.scoring.tuning import best_threshold

TEXT = "Mira Okonde founded Talvex. It rained. Okonde lives in Oslo."
FULL, SHORT = ("Mira Okonde", "", "", 0), ("Okonde", "", "", 1)
TALVEX, OSLO = [("Talvex",)], [("Oslo",)]
GOLD = [([FULL, SHORT], "founded", TALVEX), (TALVEX, "based in", OSLO)]


def annotated(rows, evidence=("Mira Okonde founded Talvex.",)):
    doc = spacy.blank("en")(TEXT)

    def entity(mentions):
        return Entity([span(doc, *mention) for mention in mentions])

    sentences = [span(doc, text) for text in evidence]
    doc._.relations = [Relation(entity(h), entity(t), label, 1, sentences) for h, label, t in rows]
    return doc


def score(rows, **options):
    return score_relations([Example(annotated(rows), annotated(GOLD))], **options)


def test_within_and_across_sentences_and_by_label():
    scores = score([GOLD[0], (OSLO, "based in", TALVEX)])
    assert [scores[f"rel_{name}"] for name in ("p", "r", "within_f", "cross_f")] == [0.5, 0.5, 1, 0]
    assert {label: row["f"] for label, row in scores["rel_per_type"].items()} == {
        "based in": 0,
        "founded": 1,
    }


def test_part_of_an_entity_counts_except_when_strict():
    scores = score([([SHORT], "founded", TALVEX), GOLD[1]])
    assert (scores["rel_f"], scores["rel_strict_f"]) == (1, 0.5)


def test_a_second_prediction_of_one_fact_is_an_error():
    scores = score([([SHORT], "founded", TALVEX), ([FULL], "founded", TALVEX)])
    assert (scores["rel_p"], scores["rel_r"]) == (0.5, 0.5)


def test_an_entity_with_no_exact_span_matches_nothing():
    assert score([([("Mira",)], "founded", TALVEX)])["rel_f"] == 0


def test_ign_f1_takes_seen_facts_out_of_the_precision():
    scores = score(
        [*GOLD, (OSLO, "based in", TALVEX)], seen_facts={("Okonde", "founded", "Talvex")}
    )
    assert (scores["rel_f"], scores["rel_ign_f"]) == pytest.approx((0.8, 2 / 3))


def test_evidence_counts_sentences_and_skips_unknown_gold():
    predicted = annotated(GOLD, evidence=["Mira Okonde founded Talvex.", "It rained."])
    unknown = Example(predicted, annotated(GOLD, evidence=[]))
    scores = score_relations([Example(predicted, annotated(GOLD)), unknown])
    assert scores["rel_evidence_f"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("shape", [(0.2, 0.2), (0.5, 2), (1, 4)])
def test_a_threshold_from_few_facts_is_near_the_best_for_many(shape):
    random = np.random.default_rng(0)
    chances = random.beta(*shape, size=50_000)
    true = random.random(len(chances)) < chances

    def f1(threshold):
        kept = chances >= threshold
        return 2 * (kept & true).sum() / (kept.sum() + true.sum())

    chosen = best_threshold(chances[:100], n_gold=true[:100].sum())
    assert f1(chosen) > max(map(f1, np.arange(1, 100) / 100)) - 0.01


def test_the_threshold_is_half_of_the_expected_f1():
    assert best_threshold(np.array([0.1, 0.9, 0.6]), n_gold=3) == 0.3
    assert best_threshold(np.array([]), n_gold=3) == 0.05


def test_a_doc_with_no_prediction_counts_as_misses():
    assert score_relations([Example(spacy.blank("en")(TEXT), annotated(GOLD))])["rel_r"] == 0
