"""`spacy-docre extract`."""

import gzip
import json
import sys

import pytest
from helpers import ARTICLE, STORY, facts

ACCENTED = "Zoë Brandt \u2013 a chemist \u2013 was born in Málaga.\nShe didn\u2019t stay.\n"


def records(output):
    return [json.loads(line) for line in output.split("\n") if line]


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "my story.txt"
    path.write_text(STORY)
    return path


def test_a_pipe_gets_json_lines_with_what_python_gets(cli, story, nlp):
    code, output, errors = cli("extract", story)
    (record,) = records(output)
    assert (code, errors, record["id"]) == (0, "", str(story))
    assert [(r["head"], r["label"], r["tail"]) for r in record["relations"]] == facts(nlp(STORY))
    entities = {entity["id"]: entity for entity in record["entities"]}
    for relation in record["relations"]:
        assert entities[relation["tail_id"]]["text"] == relation["tail"]
        for part in relation["evidence"] + entities[relation["head_id"]]["mentions"]:
            assert STORY[part["start"] : part["end"]] == part["text"]


def test_a_terminal_gets_a_table_in_which_text_stays_text(cli, story, monkeypatch):
    story.write_text("Mira Okonde [bold]was[/] \x1b]0;x\x07 born in Lagos.")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "120")
    code, output, _ = cli("extract", story, "--threshold", "0.1")
    assert code == 0
    assert "place of birth" in output
    assert "[bold]was[/]" in output
    assert "\x1b]" not in output


def test_folders_and_json_lines_in_order_with_two_processes(cli, tmp_path):
    (tmp_path / "in/.git").mkdir(parents=True)
    (tmp_path / "in/.git/hidden.txt").write_text(STORY)
    (tmp_path / "in/photo.png").write_bytes(b"\x89PNG")
    (tmp_path / "in/a.txt").write_text("")
    lines = [{"id": 7, "text": STORY}, {"text": "One\u2028line."}]
    content = "\n\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    (tmp_path / "in/b.jsonl.gz").write_bytes(gzip.compress(content.encode()))
    assert cli("extract", tmp_path / "in", "-o", tmp_path / "out.jsonl", "--n-process", 2)[0] == 0
    found = records((tmp_path / "out.jsonl").read_text())
    assert [(r["id"].removeprefix(f"{tmp_path}/in/"), bool(r["relations"])) for r in found] == [
        ("a.txt", False),
        ("7", True),
        ("b.jsonl.gz:3", False),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them(cli, story, nlp, encoding, newline):
    story.write_text(ACCENTED, encoding=encoding, newline=newline)
    (record,) = records(cli("extract", story)[1])
    mentions = [
        (m["text"], m["start"]) for entity in record["entities"] for m in entity["mentions"]
    ]
    assert mentions == [("Zoë Brandt", 0), ("Málaga", 37)]


def test_a_named_encoding(cli, story):
    story.write_text("Władysław Nowak was born in Łódź.", encoding="cp1250")
    assert "Łódź" in cli("extract", story, "--encoding", "cp1250")[1]


def test_bad_records_are_named_and_the_rest_is_processed(cli, tmp_path):
    path, binary = tmp_path / "in.jsonl", tmp_path / "binary.txt"
    good = json.dumps({"id": "good", "text": STORY})
    bad = ["{oops", "[1]", '{"text": null}', '{"text": "\\ud83d"}', json.dumps({"text": ARTICLE})]
    path.write_text("\n".join([good, *bad, good]))
    binary.write_bytes(bytes(range(256)))
    code, output, errors = cli("extract", binary, path, "--max-length", 500)
    assert (code, [record["id"] for record in records(output)]) == (1, ["good", "good"])
    assert all(f"in.jsonl:{line}:" in errors for line in range(2, 7))
    assert "binary.txt is not text" in errors
    assert "--max-length" in errors


def test_an_output_is_not_overwritten_unasked(cli, story, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("precious")
    assert "--overwrite" in cli("extract", story, "-o", output)[2]
    assert "also an input" in cli("extract", tmp_path, "-o", output, "--overwrite")[2]
    assert output.read_text() == "precious"
    assert cli("extract", story, "-o", output, "--overwrite")[0] == 0
    assert len(records(output.read_text())) == 1


def test_a_users_own_model(cli, story, trained, tmp_path):
    nlp, examples = trained
    nlp.to_disk(tmp_path / "model")
    story.write_text(examples[0].text)
    (record,) = records(cli("extract", story, "--model", tmp_path / "model")[1])
    assert [r["label"] for r in record["relations"]] == ["founded", "sits on board of", "住在"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.txt"], "gone.txt does not exist"),
        (["--lang", "de"], "train a model for 'de'"),
        (["--lang", "klingon"], "language 'klingon'"),
        (["--model", "nowhere"], "'nowhere' is neither"),
        (["--encoding", "utf-9"], "Unknown encoding"),
        (["-o", "out.xyz"], "ends in .jsonl"),
    ],
)
def test_mistakes_name_the_cause(cli, story, arguments, message):
    code, output, errors = cli("extract", story, *arguments)
    assert (code, output) == (1, "")
    assert message in errors
