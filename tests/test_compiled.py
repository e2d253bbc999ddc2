"""The int8 form, held to the PyTorch one."""

import numpy as np
import pytest
import spacy
from helpers import ARTICLE, STORY, facts, pipeline
from thinc.api import Adam


def scores(doc):
    return {
        (tuple(r.head.mention_offsets), r.label, tuple(r.tail.mention_offsets)): r.score
        for r in doc._.relations
    }


def bundled_in_pytorch(**config):
    nlp = pipeline(**config)
    shim = nlp.get_pipe("doc_relations").shim
    assert shim.compiled is not None
    shim.compiled = None
    return nlp


@pytest.mark.parametrize("text", [STORY, ARTICLE, "Oslo, Norway"], ids=len)
def test_bundled_scores_agree(nlp, text):
    config = {"mentions": "entities", "threshold": 0.02}
    fast = scores(pipeline(**config)(nlp(text)))
    exact = scores(bundled_in_pytorch(**config)(nlp(text)))
    likely = [key for key in fast | exact if max(fast.get(key, 0), exact.get(key, 0)) > 0.2]
    gaps = np.array([abs(fast.get(key, 0) - exact.get(key, 0)) for key in likely])
    assert gaps.mean() < 0.05
    # Rounding to int8 moves a few undecided scores by up to about 0.15.
    assert np.quantile(gaps, 0.9) < 0.12
    assert gaps.max() < 0.3


def test_bundled_entities_agree(nlp):
    fast, exact = set(nlp(ARTICLE)._.entities), set(bundled_in_pytorch()(ARTICLE)._.entities)
    assert len(fast & exact) >= 0.9 * len(exact)


def test_compiling_keeps_results_and_training_discards_the_compiled_form(trained, cli, tmp_path):
    source, examples = trained
    source.to_disk(tmp_path / "trained")
    assert cli("compile", tmp_path / "trained", tmp_path / "fast")[0] == 0
    nlp = spacy.load(tmp_path / "fast")
    assert len(list(tmp_path.glob("fast/doc_relations/*.onnx"))) == 4
    for example in examples:
        assert scores(nlp(example.text)) == pytest.approx(scores(source(example.text)), abs=0.05)
    assert facts(nlp("Mira")) == []

    nlp.update(examples, sgd=Adam(0.001))
    nlp.to_disk(tmp_path / "fast")
    assert list(tmp_path.glob("fast/doc_relations/*.onnx")) == []
    text = examples[0].text
    assert scores(spacy.load(tmp_path / "fast")(text)) == scores(nlp(text)) != scores(source(text))
