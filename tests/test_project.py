"""`spacy project run`, end to end, on a tiny encoder and files in DocRED's format."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
import spacy
import srsly
from helpers import (
    FIRMS,
    PEOPLE,
    ROOT,
    TOWNS,
    docred_document,
    python,
    read_docs,
    tiny_model_config,
)
from safetensors.numpy import load_file
from spacy.util import load_config

STEPS = 200


def steps_in(pipeline):
    path = pipeline / "doc_relations/settings.json"
    return srsly.read_json(path)["steps"] if path.exists() else 0


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    """A project whose training was killed midway, and then run to its end and packaged."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    config = load_config(ROOT / "configs/en_docred.cfg")
    config["components"]["doc_relations"]["model"] = tiny_model_config(tiny_encoder)
    config["training"]["eval_frequency"] = 40
    config["training"]["logger"]["steps"] = [120, 160]
    config["training"]["optimizer"]["learn_rate"] |= {"initial_rate": 0.01, "warmup_steps": 10}
    (folder / "configs").mkdir()
    config.to_disk(folder / "configs/en_docred.cfg")

    casts = list(itertools.product(PEOPLE, FIRMS, TOWNS))
    documents = [docred_document(f"doc {i}", *cast) for i, cast in enumerate(casts)]
    for document in documents:
        document["labels"].append({"h": 0, "t": 1, "r": "P108", "evidence": []})
    sparse = [{**document, "labels": document["labels"][:2]} for document in documents[1::3]]
    data = folder / "my data"
    for name, part in {
        "docred/train_annotated": [*sparse, documents[0]],
        "redocred/dev_revised": documents[0::3],
        "redocred/test_revised_even": documents[2::3],
    }.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        srsly.write_gzip_json(data / f"{name}.json.gz", part)

    def command(workflow):
        refine = ["--vars.refine_steps", "80"]
        options = ["--vars.data", str(data), "--vars.steps", str(STEPS), "--vars.dev_size", "3"]
        return ["-m", "spacy", "project", "run", workflow, str(folder), *options, *refine]

    first = subprocess.Popen([sys.executable, *command("train")], start_new_session=True)
    while first.poll() is None and steps_in(folder / "training/en_docred/model-best") < 40:
        time.sleep(0.05)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    done = python(*command("all"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert python(*command("bundle")).returncode == 0
    return folder, done.stdout


def test_a_killed_run_goes_on_from_its_checkpoint(project):
    folder, output = project
    assert "Going on from step" in output
    # spaCy counts its steps from 0, and so makes one more than max_steps.
    assert steps_in(folder / "training/en_docred/model-last") == STEPS + 1


def test_rules_complete_the_sparse_labels_and_no_document_is_in_both_splits(project):
    train, dev = (read_docs(project[0] / f"corpus/{name}.spacy") for name in ("train", "dev"))
    assert (len(train), len(dev)) == (12 + 2 * 9, 3)
    assert {doc.text for doc in train}.isdisjoint(doc.text for doc in dev)
    scores = {r.label: r.score for r in train[0]._.relations}
    assert scores == {"founded by": 1, "residence": 1, "employer": pytest.approx(0.9)}


def test_snapshots_are_averaged(project):
    folder, output = project
    names = ["en_docred/snapshots/120", "en_docred/snapshots/160"]
    names += ["en_docred/model-last/doc_relations", "en_docred-averaged/doc_relations"]
    *parts, mean = (load_file(folder / "training" / name / "tagger.safetensors") for name in names)
    assert "mean of 3 checkpoints" in output
    for name, value in mean.items():
        assert value == pytest.approx(sum(part[name] for part in parts) / 3, abs=1e-6)


def test_excerpts_keep_their_labels_on_the_right_words(project):
    excerpts = read_docs(project[0] / "corpus/refine.spacy")[30:]
    assert len(excerpts) == 24
    assert {len(doc._.entities) for doc in excerpts} == {2, 3}
    for doc in excerpts:
        for relation in doc._.relations:
            if relation.label == "residence" and relation.score == 1:
                assert relation.evidence[0].text.endswith(f"lives in {relation.tail.text} .")


def test_the_model_is_scored_packaged_and_bundled(project):
    folder, _ = project
    scores = srsly.read_json(folder / "metrics/en_docred.json")
    assert scores["given_entities"]["rel_f"] > 0.9
    assert scores["raw_text"]["rel_f"] > 0.9
    (package,) = (folder / "packages").iterdir()
    assert list(package.glob("dist/*.whl"))
    assert "spacy-docre" in str(srsly.read_json(package / "meta.json")["requirements"])
    component = spacy.blank("en").add_pipe("doc_relations")
    component.from_disk(folder / "components/en_docred")
    assert component.labels == ("employer", "founded by", "residence")


def test_a_run_with_other_settings_does_not_delete_the_last_model(project, tmp_path):
    folder, _ = project
    shutil.copytree(folder / "training/en_docred", tmp_path / "run")
    plan = ["plan", "configs/en_docred.cfg", tmp_path / "run", "--steps", 5]
    corpora = ["--train", "corpus/train.spacy", "--dev", "corpus/dev.spacy"]
    assert python("-m", "spacy_docre.training", *plan, *corpora, cwd=folder).returncode == 0
    assert steps_in(tmp_path / "run-earlier-1/model-last") == STEPS + 1
    assert "source" not in load_config(tmp_path / "run/run.cfg")["components"]["doc_relations"]
