"""`spacy project run`, end to end, on a tiny encoder."""

import gzip
import itertools
import os
import re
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
    facts,
    python,
    read_docs,
    tiny_model_config,
)
from spacy.util import load_config

STEPS = 200
CASTS = list(itertools.product(PEOPLE, FIRMS, TOWNS))


def steps_in(pipeline):
    path = pipeline / "doc_relations/settings.json"
    return srsly.read_json(path)["steps"] if path.exists() else 0


def command(workflow, folder, **variables):
    options = [part for name, value in variables.items() for part in (f"--vars.{name}", str(value))]
    return ["-m", "spacy", "project", "run", workflow, str(folder), *options]


def run(workflow, folder, **variables):
    done = python(*command(workflow, folder, **variables))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_project(folder, **models):
    """With these models in place of those in the configs of the same names."""
    shutil.copy(ROOT / "project.yml", folder)
    (folder / "configs").mkdir()
    for name, model in models.items():
        config = load_config(ROOT / f"configs/{name}.cfg")
        config["components"]["doc_relations"]["model"] = model
        if "training" in config:
            rate = {"initial_rate": 0.01, "warmup_steps": 10}
            config["training"]["optimizer"]["learn_rate"] |= rate
        config.to_disk(folder / f"configs/{name}.cfg", interpolate=False)


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    """A project whose training on a user's file was killed midway, and then run to its end."""
    folder = tmp_path_factory.mktemp("project")
    copy_project(folder, stock=tiny_model_config(tiny_encoder))
    documents = [docred_document(f"doc {i}", *cast) for i, cast in enumerate(CASTS)]
    srsly.write_json(folder / "my export.json", documents[6:])
    srsly.write_json(folder / "test.json", documents[:6])
    variables = {"data": folder / "my export.json", "config": "stock", "steps": STEPS}

    arguments = [sys.executable, *command("train", folder, **variables)]
    first = subprocess.Popen(arguments, start_new_session=True)
    while first.poll() is None and steps_in(folder / "training/relations/model-best") < 20:
        time.sleep(0.05)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    return folder, run("train", folder, **variables)


def test_a_killed_run_goes_on_from_its_checkpoint(project):
    folder, output = project
    assert "Going on from step" in output
    assert steps_in(folder / "training/relations/model-last") >= STEPS


def test_the_pipeline_is_compiled_tuned_and_scored(project):
    folder, output = project
    assert "Best threshold" in output
    nlp = spacy.load(folder / "training/relations/pipeline")
    assert nlp.get_pipe("doc_relations").shim.compiled is not None
    assert facts(nlp("Tessa Voss founded Quarn . Voss lives in Oslo .")) == [
        ("Tessa Voss", "residence", "Oslo"),
        ("Quarn", "founded by", "Tessa Voss"),
    ]
    run("evaluate", folder, test="test.json")
    scores = srsly.read_json(folder / "metrics/relations.json")
    assert scores["given_entities"]["rel_f"] > 0.9
    assert scores["raw_text"]["rel_f"] > 0.9


def test_the_pipeline_is_packaged(project):
    folder, _ = project
    run("package", folder)
    (package,) = (folder / "packages").iterdir()
    assert list(package.glob("dist/*.whl"))
    assert "spacy-docre" in str(srsly.read_json(package / "meta.json")["requirements"])


def test_a_run_with_other_settings_does_not_delete_the_last_model(project, tmp_path):
    folder, _ = project
    shutil.copytree(folder / "training/relations", tmp_path / "run")
    plan = ["plan", "configs/stock.cfg", tmp_path / "run", "--steps", 5]
    corpora = ["--train", "corpus/relations/train.spacy", "--dev", "corpus/relations/dev.spacy"]
    assert python("-m", "spacy_docre.training", *plan, *corpora, cwd=folder).returncode == 0
    assert steps_in(tmp_path / "run-earlier-1/model-last") >= STEPS
    assert "source" not in load_config(tmp_path / "run/run.cfg")["components"]["doc_relations"]


def test_training_with_no_data_names_the_variable(project):
    done = python(*command("train", project[0]))
    assert done.returncode != 0
    assert "--vars.data FILE" in done.stderr


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The folder that the bundled model is rebuilt from, with made-up files."""
    folder = tmp_path_factory.mktemp("my data")
    documents = [docred_document(f"doc {i}", *cast) for i, cast in enumerate(CASTS)]
    for document in documents:
        document["labels"].append({"h": 0, "t": 1, "r": "P108", "evidence": []})
    sparse = [{**document, "labels": document["labels"][:2]} for document in documents[1::3]]
    blind = [{k: v for k, v in one.items() if k != "labels"} for one in documents[2::3]]
    sentence = "Joren Hale founded Quarn ."
    for name, content in {
        "docred/train_annotated.json": srsly.json_dumps([*sparse, documents[0]]),
        "docred/test.json": srsly.json_dumps(blind),
        "redocred/dev_revised.json": srsly.json_dumps(documents[0::3]),
        "wikisplit/tune.tsv": f"{sentence}\t{sentence} <::::> It rained .\n",
        "wikisplit/validation.tsv": "",
        "minwiki/matchvp_train.complex": "It rained .\n",
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    return folder


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory, tiny_encoder, data):
    folder = tmp_path_factory.mktemp("rebuilt")
    student = tiny_model_config(tiny_encoder)
    student["encoder"]["@architectures"] = "spacy_docre.CompactEncoder.v1"
    copy_project(folder, teacher=tiny_model_config(tiny_encoder), student=student)
    script = (folder / "project.yml").read_text()
    script = re.sub(r"--batch-tokens \d+", "--batch-tokens 500 --rate 0.01", script)
    script = re.sub(r"--heads \d+ --units \d+", "--heads 1 --units 16", script)
    (folder / "project.yml").write_text(script)
    (folder / "data/everyday/train").mkdir(parents=True)
    (folder / "data/everyday/train/cases.txt").write_text(
        "{a:person} lives in {b:LOC=Vessby} . => a residence b\n"
    )
    steps = {"teacher_steps": 150, "distil_steps": 150, "shrink_steps": 10, "polish_steps": 3}
    run("rebuild", folder, data=data, dev_size=3, workers=1, **steps)
    run("bundle", folder)
    return folder


def test_rules_complete_the_sparse_labels_and_no_document_is_in_both_splits(rebuilt):
    train, dev = (read_docs(rebuilt / f"corpus/en_docred/{n}.spacy") for n in ("train", "dev"))
    assert (len(train), len(dev)) == (12 + 2 * 9, 3)
    assert {doc.text for doc in train}.isdisjoint(doc.text for doc in dev)
    scores = {r.label: r.score for r in train[0]._.relations}
    assert scores == {"founded by": 1, "residence": 1, "employer": pytest.approx(0.9)}


def test_a_pruned_student_learns_from_its_teacher_and_is_bundled(rebuilt):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("doc_relations").from_disk(rebuilt / "components/en_docred")
    assert component.shim.cfg["encoder"]["sizes"] == [[1, 16]]
    assert facts(nlp("Tessa Voss founded Quarn . Voss lives in Oslo .")) == [
        ("Tessa Voss", "employer", "Quarn"),
        ("Tessa Voss", "residence", "Oslo"),
        ("Quarn", "founded by", "Tessa Voss"),
    ]


def test_the_papers_tables(tmp_path, tiny_encoder, data):
    model = load_config(ROOT / "configs/paper.cfg")["components"]["doc_relations"]["model"]
    model["encoder"] |= {"embeddings": str(tiny_encoder), "width": 16, "window": 64}
    model["graph"]["width"] = model["classifier"]["width"] = 8
    copy_project(tmp_path, paper=model)
    output = run("tables", tmp_path, data=data, rows="gcn-no-coreference", steps=20)
    assert re.search(r"\| gcn-no-coreference \| 4 \| [1-9]\d+\.\d\d \| 50\.45 \|", output)
    settings = tmp_path / "training/paper/gcn-no-coreference/model-last/doc_relations/settings.json"
    assert srsly.read_json(settings)["graph"]["edge_types"] == [0, 1, 3, 4]
