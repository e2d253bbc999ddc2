"""`spacy-docre extract`."""

import gzip
import json
import multiprocessing
import sys

import pytest
import spacy
from helpers import ARTICLE, STORY, facts, python
from result_helpers import open_pipeline, records, write_corpus
from spacy.language import Language

ACCENTED = "Zoë Brandt \u2013 a chemist \u2013 was born in Málaga.\nShe didn\u2019t stay.\n"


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


def triples(record):
    return [(t["subject"], t["predicate"], t["object"]) for t in record["triples"]]


def test_open_gives_the_clauses_and_triples_that_python_gets(cli, story):
    (record,) = records(cli("extract", story, "--open")[1])
    doc = open_pipeline("en")(STORY)
    assert [clause["text"] for clause in record["clauses"]] == [c.text for c in doc._.clauses]
    assert triples(record) == [tuple(part.text for part in triple) for triple in doc._.triples]
    assert record["triples"][0]["subject_spans"] == [{"text": "Mira Okonde", "start": 0, "end": 11}]
    assert record["relations"] == []


def test_open_with_relations_ties_triples_to_entities(cli, story, monkeypatch):
    (record,) = records(cli("extract", story, "--open", "--relations")[1])
    born = next(r for r in record["relations"] if r["label"] == "place of birth")
    first = record["triples"][0]
    assert (first["subject_id"], first["object_id"]) == (born["head_id"], born["tail_id"])
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    output = cli("extract", story, "--open", "--relations")[1]
    assert all(word in output for word in ("Relation", "place of birth", "Predicate"))


def test_chinese_in_each_of_its_encodings(cli, tmp_path):
    texts = {"gb18030": "林晓岚创办了青禾公司。", "big5": "林曉嵐創辦了青禾公司。"}
    for encoding, text in texts.items():
        (tmp_path / f"{encoding}.txt").write_text(text, encoding=encoding)
    code, output, _ = cli("extract", tmp_path, "--open", "--lang", "zh")
    assert code == 0
    for record, doc in zip(
        records(output), open_pipeline("zh").pipe([texts["big5"], texts["gb18030"]]), strict=True
    ):
        assert record["text"] == doc.text
        assert triples(record) == [tuple(part.text for part in t) for t in doc._.triples] != []


def test_hard_wraps_give_the_same_facts(cli, story, tmp_path):
    wrapped = tmp_path / "wrapped.txt"
    wrapped.write_text(STORY.replace("Mira ", "Mira\n").replace("a firm ", "a firm\n"))
    first, second = records(cli("extract", story, wrapped)[1])
    assert "Mira\nOkonde" in second["text"]
    for one, other in zip(first["relations"], second["relations"], strict=True):
        # A line this short may be a heading, and the model is told so.
        near = pytest.approx(one["score"], abs=0.02)
        assert {**one, "evidence": None, "score": near} == {**other, "evidence": None}


@Language.component("fails_on_purpose")
def fails_on_purpose(doc):
    if "number 3 " in doc.text:
        raise RuntimeError("no threes")
    return doc


@pytest.mark.parametrize("n_process", [1, 2])
def test_a_document_that_the_pipeline_fails_on_takes_no_other(cli, tmp_path, n_process):
    if n_process > 1 and multiprocessing.get_start_method() != "fork":
        pytest.skip("only a forked worker knows this test's component")
    nlp = spacy.blank("en")
    nlp.add_pipe("fails_on_purpose")
    nlp.to_disk(tmp_path / "model")
    ids = write_corpus(tmp_path / "in.jsonl", 40)
    code, output, errors = cli(
        "extract", tmp_path / "in.jsonl", "--model", tmp_path / "model", "--n-process", n_process
    )
    assert (code, [record["id"] for record in records(output)]) == (1, ids[:3] + ids[4:])
    assert "in.jsonl:4: the pipeline failed: RuntimeError('no threes')" in errors


@pytest.mark.parametrize("options", [[], ["--open"]])
def test_processes_and_renewed_vocabs_write_the_same_lines(cli, tmp_path, monkeypatch, options):
    write_corpus(path := tmp_path / "in.jsonl", 70)
    expected = cli("extract", path, *options, "--n-process", 1)
    assert len(records(expected[1])) == 70
    assert cli("extract", path, *options, "--n-process", 2) == expected
    monkeypatch.setattr("spacy_docre.cli.extractor._MAX_NEW_STRINGS", 40)
    assert cli("extract", path, *options, "--n-process", 1) == expected


def test_spawned_workers_load_their_own_pipeline(tmp_path):
    ids = write_corpus(tmp_path / "in.jsonl", 40)
    code = "import multiprocessing as m; m.set_start_method('spawn');"
    code += "from spacy_docre.cli.main import main; main()"
    done = python("-c", code, "extract", tmp_path / "in.jsonl", "--n-process", 2)
    assert (done.stderr, [record["id"] for record in records(done.stdout)]) == ("", ids)


def test_progress_shows_on_a_terminal_and_stays_out_of_the_results(cli, tmp_path, monkeypatch):
    ids = write_corpus(tmp_path / "in.jsonl", 3)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, output, errors = cli("extract", tmp_path / "in.jsonl")
    assert [record["id"] for record in records(output)] == ids
    assert "documents" in errors
    assert "%" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.txt"], "gone.txt does not exist"),
        (["--lang", "de"], "train a model for 'de'"),
        (["--lang", "klingon"], "language 'klingon'"),
        (["--model", "nowhere"], "'nowhere' is neither"),
        (["--encoding", "utf-9"], "Unknown encoding"),
        (["-o", "out.xyz"], "ends in .jsonl"),
        (["--lang", "zh"], "Pass --open"),
        (["--open", "--lang", "de"], "only for English and Chinese"),
        (["--open", "--model", "blank:en"], "needs a parser"),
        (["--open", "--threshold", "0.5"], "no scores"),
        (["--format", "pdf"], "Unknown format"),
        (["--resume"], "needs the -o"),
    ],
)
def test_mistakes_name_the_cause(cli, story, arguments, message):
    code, output, errors = cli("extract", story, *arguments)
    assert (code, output) == (1, "")
    assert message in errors
