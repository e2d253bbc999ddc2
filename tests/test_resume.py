"""After any stop, `extract --resume` leaves each document in the output exactly once."""

import csv
import json
import signal
import subprocess
from contextlib import closing

import psutil
import pytest
from result_helpers import has_lines, records, running, wait_until, write_corpus

from spacy_docre.cli.journal import Journal

resource = pytest.importorskip("resource")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def extract(cli):
    return lambda output, *options: cli("extract", "in.jsonl", "-o", output, *options)


def ids_in(path):
    return [record["id"] for record in records(path.read_text())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("victim", ["command", "worker", "keyboard"])
def test_after_a_kill(extract, tmp_path, victim):
    ids, output = write_corpus(tmp_path / "in.jsonl", 300), tmp_path / "out.jsonl"
    lines = (tmp_path / "in.jsonl").read_bytes().splitlines(keepends=True)
    # The input is held back, so that the run cannot finish before it is stopped.
    with running("extract", "-", "-o", output, "--n-process", 2, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"".join(lines[:260]))
        process.stdin.flush()
        wait_until(lambda: has_lines(output))
        workers = process.children()
        if victim == "keyboard":
            process.send_signal(signal.SIGINT)
        elif victim == "command":
            process.kill()
        else:
            workers[-1].kill()
            wait_until(lambda: has_ended(workers[-1]))
            process.stdin.close()
        errors = process.stderr.read().decode()
        assert process.wait() != 0
    assert "Traceback" not in errors
    assert ("--resume" in errors) == (victim != "command")
    wait_until(lambda: all(map(has_ended, workers)))
    assert extract(output, "--resume")[0] == 0
    assert ids_in(output) == ids


def test_after_a_full_disk_with_another_format(extract, tmp_path):
    write_corpus(tmp_path / "in.jsonl", 20)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    with running("extract", "in.jsonl", "-o", "out.csv", preexec_fn=fill_the_disk) as process:
        errors = process.stderr.read().decode()
        assert process.wait() == 1
    assert errors.startswith("Error: Cannot write out.csv")
    assert not (tmp_path / "out.csv").exists()
    assert "Pass --resume" in extract("out.csv")[2]
    assert "were done before" in extract("out.csv", "--resume")[2]
    extract("whole.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.csv", "whole.csv"]
    assert "is finished" in extract("out.csv", "--resume")[2]


def test_after_a_half_written_line_and_with_repeated_documents(extract, tmp_path):
    write_corpus(source := tmp_path / "in.jsonl", 2)
    source.write_text(source.read_text() * 2)
    assert extract("out.jsonl", "--resume")[0] == 0
    whole = (output := tmp_path / "out.jsonl").read_bytes()
    second = whole.index(b"\n") + 1
    cuts = 0, 3, second - 1, second, whole.index("á".encode(), second) + 1, -9, len(whole)
    for start in [*(whole[:cut] for cut in cuts), whole[:second] + b"\0" * 99]:
        output.write_bytes(start)
        assert extract(output, "--resume")[0] == 0
        assert output.read_bytes() == whole


def test_mended_records_are_added(extract, tmp_path):
    ids = write_corpus(source := tmp_path / "in.jsonl", 3)
    mended = source.read_text()
    source.write_text(mended.replace("{", "", 1))

    def documents():
        with open("out.csv", encoding="utf-8-sig") as stream:
            rows = csv.DictReader(stream)
            return [row["document"] for row in rows if row["label"] == "place of birth"]

    assert (extract("out.csv")[0], documents()) == (1, ids[1:])
    source.write_text(mended)
    assert (extract("out.csv", "--resume")[0], sorted(documents())) == (0, ids)


def test_an_output_in_the_folder_that_is_read_is_no_input(cli, tmp_path):
    (tmp_path / "a.txt").write_text("One.")
    cli("extract", ".", "-o", "out.jsonl")
    (tmp_path / "b.txt").write_text("Two.")
    assert cli("extract", ".", "-o", "out.jsonl", "--resume")[0] == 0
    assert ids_in(tmp_path / "out.jsonl") == ["a.txt", "b.txt"]


def test_another_runs_output_is_left_alone(extract, tmp_path):
    write_corpus(source := tmp_path / "in.jsonl", 3)
    extract("out.jsonl")
    before = (tmp_path / "out.jsonl").read_bytes()
    assert "same options" in extract("out.jsonl", "--resume", "--threshold", 0.9)[2]
    source.write_text(source.read_text().replace("number 1", "number one"))
    assert "'doc 1', which is not in these inputs" in extract("out.jsonl", "--resume")[2]
    assert (tmp_path / "out.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "content", ["precious", json.dumps({"id": "a", "text": "b"}), '{"id\n{}\n']
)
def test_a_file_that_holds_no_results_is_left_alone(extract, tmp_path, content):
    write_corpus(tmp_path / "in.jsonl", 1)
    (tmp_path / "out.jsonl").write_text(content)
    assert "Cannot resume. out.jsonl:1" in extract("out.jsonl", "--resume")[2]
    assert (tmp_path / "out.jsonl").read_text() == content


def test_two_runs_cannot_write_one_output(extract, tmp_path):
    write_corpus(tmp_path / "in.jsonl", 1)
    with closing(Journal(tmp_path / "out.jsonl")):
        assert "Another run" in extract("out.jsonl", "--resume")[2]
