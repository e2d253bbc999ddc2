"""Saving and loading pipelines."""

import pickle

import pytest
import spacy
import srsly
import torch
from helpers import ROOT, STORY, facts, pipeline, python, tiny_model_config
from spacy.tokens import DocBin
from thinc.api import prefer_gpu, require_cpu
from thinc.compat import has_cupy_gpu

from spacy_docre import DocreError

FORMAT_1 = ROOT / "tests/data/format_1"


def test_a_fresh_process_loads_with_no_import_and_no_transformers(tmp_path):
    nlp = pipeline(threshold=0.2)
    nlp.to_disk(tmp_path)
    done = python(
        "-c",
        f"import spacy, sys; nlp = spacy.load({str(tmp_path)!r});"
        f"print(nlp({STORY!r})._.relations, 'transformers' in sys.modules)",
        cwd=tmp_path,
    )
    assert (done.stdout, done.stderr) == (f"{nlp(STORY)._.relations} False\n", "")


def test_other_programs_pay_little_for_the_plugin():
    heavy = ["transformers", "onnxruntime", "tokenizers", "networkx", "spacy_docre.ml"]
    code = f"import spacy, sys; spacy.blank('en'); print([m for m in {heavy} if m in sys.modules])"
    assert python("-c", code).stdout == "[]\n"


def test_a_trained_pipeline_survives_disk_bytes_pickle_and_sourcing(
    trained, tiny_encoder, tmp_path
):
    nlp, examples = trained
    nlp.to_disk(tmp_path)
    sourced = spacy.blank("en")
    sourced.add_pipe("doc_relations", source=nlp)
    # The saved model holds its own architecture, whatever the config says.
    from_bytes = pipeline().from_bytes(nlp.to_bytes())
    text = examples[0].text
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp)), sourced):
        assert copy.get_pipe("doc_relations").labels == nlp.get_pipe("doc_relations").labels
        assert copy(text)._.relations == nlp(text)._.relations != []


def test_settings_given_at_load_win(tmp_path):
    pipeline(threshold=0.1).to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.doc_relations.threshold": 1.0})
    assert nlp(STORY)._.relations == []


def test_an_untrained_model_saves_but_does_not_predict(tiny_encoder, tmp_path):
    pipeline(model=tiny_model_config(tiny_encoder)).to_disk(tmp_path)
    with pytest.raises(DocreError, match="no weights yet"):
        spacy.load(tmp_path)(STORY)


def test_initialize_leaves_the_bundled_model_as_it_is(nlp):
    other = pipeline()
    other.initialize()
    assert other(STORY)._.relations == nlp(STORY)._.relations


def test_missing_weights_name_the_fix(trained, tmp_path):
    trained[0].to_disk(tmp_path)
    (tmp_path / "doc_relations/scorer.safetensors").unlink()
    with pytest.raises(DocreError, match=r"lacks scorer.safetensors.*save the whole pipeline"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("name", ["settings.json", "tokenizer.json", "encoder.onnx"])
def test_a_file_cut_short_is_named(tmp_path, name):
    pipeline().to_disk(tmp_path)
    path = tmp_path / "doc_relations" / name
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(DocreError, match=f"{name}.*damaged"):
        spacy.load(tmp_path)(STORY)


def test_a_newer_model_format_is_refused(trained, tmp_path):
    trained[0].to_disk(tmp_path)
    path = tmp_path / "doc_relations/settings.json"
    srsly.write_json(path, {**srsly.read_json(path), "format": 99})
    with pytest.raises(DocreError, match="Upgrade"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("compiled", [True, False])
def test_what_format_1_stored_still_opens(compiled):
    """Never rebuild these files: they stand for what users have on disk."""
    nlp = pipeline()
    component = nlp.get_pipe("doc_relations").from_disk(FORMAT_1 / "model")
    if not compiled:
        component.shim.compiled = None
    (stored,) = DocBin().from_disk(FORMAT_1 / "docs.spacy").get_docs(nlp.vocab)
    assert facts(stored) == [
        ("Anil Brandt", "founded", "Orlin Bank"),
        ("Anil Brandt", "sits on board of", "Orlin Bank"),
        ("Anil Brandt", "住在", "Vessby"),
    ]
    doc = nlp(stored.text)
    assert (doc._.entities, facts(doc)) == (stored._.entities, facts(stored))
    for now, then in zip(doc._.relations, stored._.relations, strict=True):
        assert now.score == pytest.approx(then.score, abs=0.02)
        assert now.evidence[0].text == then.evidence[0].text


@pytest.mark.skipif(not (has_cupy_gpu and torch.cuda.is_available()), reason="needs a GPU and CuPy")
def test_trains_on_a_gpu_and_loads_on_the_cpu(trained, tmp_path):
    cpu_nlp, examples = trained
    cpu_nlp.to_disk(tmp_path)
    try:
        assert prefer_gpu()
        nlp = spacy.load(tmp_path)
        nlp.update(examples, sgd=nlp.resume_training())
        network = nlp.get_pipe("doc_relations").shim.network
        assert {value.device.type for value in network.parameters()} == {"cuda"}
        on_gpu = facts(nlp(examples[0].text))
        nlp.to_disk(tmp_path)
    finally:
        require_cpu()
    assert facts(spacy.load(tmp_path)(examples[0].text)) == on_gpu != []
