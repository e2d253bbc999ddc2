"""What `spacy-docre extract` reads."""

import gzip
import json
import subprocess
import sys
import textwrap

import pytest
import spacy
from helpers import STORY, read_docs
from result_helpers import records, running, write_corpus
from spacy.tokens import DocBin

from spacy_docre import DocreError
from spacy_docre.formats.text_files import TextFiles

QUOTED = 'Zoë said "no", twice;\nthen she left.'
CELL = '"' + QUOTED.replace('"', '""') + '"'


@pytest.fixture
def read(cli, tmp_path, monkeypatch):
    """Extracts from one file. Gives its (id, text) pairs, and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        code, output, errors = cli("extract", name, *options)
        assert code == int("Error" in errors)
        return [(record["id"], record["text"]) for record in records(output)], errors

    return run


@pytest.mark.parametrize(
    "content",
    [
        f"id,text\n7,{CELL}\n".encode(),
        f"sep=;\nID;Text;\n7;{CELL};\n;;\n".replace("\n", "\r\n").encode("cp1252"),
        f"My export\n\nid\ttext\n7\t{CELL}".encode("utf-16"),
        f"id, text\n\n7, {CELL}\nid, text\n".replace("\n", "\r").encode("utf-8-sig"),
        gzip.compress(f"text|id\n{CELL}|7\n".encode()),
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read("in.csv", content) == ([("7", QUOTED)], "")


def test_named_columns_and_fields(read):
    names = "--text-column", "body", "--id-column", "key"
    assert read("in.csv", "key,text,body\nk,no,yes\n", *names)[0] == [("k", "yes")]
    assert read("in.jsonl", '{"key": "k", "text": "no", "body": "yes"}', *names)[0] == [
        ("k", "yes")
    ]
    found, errors = read("in.csv", "key,body\nk,yes\n")
    assert found == []
    assert "no column 'text'. It starts with 'key,body'" in errors


def test_text_that_needs_no_quotes(read):
    assert read("in.csv", "text\nOne, two; three\n")[0] == [("in.csv:2", "One, two; three")]
    assert read("in.tsv", 'id\ttext\n1\t"No," she said.\n')[0] == [("1", '"No," she said.')]
    long = "word " * 2 + "x" * 140_000
    assert read("in.csv", f"id,text\n1,{long}\n", "--max-length", 100)[1].count("140,010") == 1


def test_a_broken_row_takes_no_other(read):
    found, errors = read("in.csv", 'id,text\n1,"open\n2,b\n3,c,d\n4\n5,"e\ne"\n6,"f\n7,g\n')
    assert found == [("2", "b"), ("5", "e\ne"), ("7", "g")]
    assert [line for line in range(1, 10) if f"in.csv:{line}:" in errors] == [2, 4, 5, 8]


def test_markdown_is_read_as_a_reader_sees_it(read):
    content = (
        "---\ntitle: A life\n---\n# Mira\n**Mira** was born in [Lagos](lagos.html) &amp; left."
        "<!-- check -->\n\n- one\n- `two`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
    )
    ((_, text),), _ = read("in.md", content)
    assert text == "Mira\n\nMira was born in Lagos & left.\n\none\n\ntwo\n\na\nb\n\n1\n2"


def test_accents_are_composed(read):
    assert read("in.txt", "Zoe\u0308")[0] == [("in.txt", "Zoë")]


def test_chinese_loses_its_hard_wraps_and_keeps_its_headings_and_lists(read):
    body = "林晓岚在青岚市创办了青禾公司。远川集团后来收购了这家公司。"
    items = "青禾公司去年发布了新产品\n远川集团今年迁往了青岚市\n"
    wrapped = "\n".join(textwrap.wrap(body, 12))
    ((_, text),), _ = read("in.txt", f"简介\n{wrapped}\n{items}", "--open", "--lang", "zh")
    assert text == f"简介\n{body}\n{items}"


def test_a_damaged_line_does_not_change_how_the_others_are_read(read):
    good = '{"text": "Zoë"}\n'
    found, errors = read("in.jsonl", good.encode() + b"\xff\xfa\n" + good.encode("cp1252"))
    assert found == [("in.jsonl:1", "Zoë"), ("in.jsonl:3", "Zoë")]
    assert "in.jsonl:2" in errors


def test_an_archive_that_is_cut_short_gives_what_it_has(read):
    whole = gzip.compress(b'{"text": "One."}\n') + gzip.compress(b'{"text": "Two."}\n')[:15]
    found, errors = read("in.jsonl.gz", whole)
    assert found == [("in.jsonl.gz:1", "One.")]
    assert "Cannot read in.jsonl.gz to its end" in errors


def test_input_past_the_limit_is_refused_before_it_is_all_read(read):
    cut_short = gzip.compress(b"a" * 10**6)[:-20]
    assert "more than 404 bytes" in read("in.txt.gz", cut_short, "--max-length", 100)[1]
    found, errors = read("in.jsonl.gz", gzip.compress(b"a" * (2**26 + 1) + b'\n{"text": "b"}', 1))
    assert found == [("in.jsonl.gz:2", "b")]
    assert "in.jsonl.gz:1: more than" in errors


def test_a_spacy_file_keeps_its_tokens_and_annotations(read, cli):
    doc = spacy.tokens.Doc(spacy.blank("en").vocab, ["Mira Okonde", "slept"], ents=["B-X", "O"])
    doc.user_data.update(id="mine", source="diary")
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert read("in.spacy", packed)[0] == [("mine", doc.text)]
    assert cli("extract", "in.spacy", "-o", "out.spacy")[0] == 0
    (back,) = read_docs("out.spacy")
    assert [(token.text, token.ent_type_) for token in back] == [
        ("Mira Okonde", "X"),
        ("slept", ""),
    ]
    assert (back.user_data, back._.relations) == (doc.user_data, [])


def test_folders_say_what_they_pass_over_and_give_each_file_once(cli, tmp_path):
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes/a.TXT").write_text("One.")
    (tmp_path / "my notes/loop").symlink_to(tmp_path)
    (tmp_path / "b.pdf").write_text("Two.")
    code, output, errors = cli("extract", tmp_path, tmp_path / "my notes/../my notes/a.TXT")
    assert (code, [record["text"] for record in records(output)]) == (0, ["One."])
    assert "(.pdf: 1)" in errors
    assert "Two." in cli("extract", tmp_path / "b.pdf", "--format", "text")[1]


@pytest.mark.parametrize(
    ("content", "options", "identifier"),
    [
        (STORY.encode(), [], "stdin"),
        (gzip.compress(json.dumps({"text": STORY}).encode("utf-16")), [], "stdin:1"),
        (f'text\n"{STORY}"'.encode(), ["--format", "csv"], "stdin:2"),
    ],
)
def test_standard_input(cli, tmp_path, monkeypatch, content, options, identifier):
    (tmp_path / "piped").write_bytes(content)
    with (tmp_path / "piped").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        (record,) = records(cli("extract", "-", *options)[1])
    assert (record["id"], record["text"]) == (identifier, STORY)


def test_results_come_before_the_input_ends_and_a_closed_pipe_is_no_error(tmp_path):
    write_corpus(tmp_path / "in.jsonl", 300)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running("extract", "-", "--n-process", 1, **pipes) as process:
        process.stdin.write((tmp_path / "in.jsonl").read_bytes())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == "doc 0"
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("工人修好了水泵。", "gb18030"),
        ("林晓岚迁往青岚市", "gb18030"),
        ("马克·吐温——作家", "gb18030"),
        ("林曉嵐創辦了青禾公司，後來遷往青嵐市。", "gb18030"),  # noqa: RUF001
        ("工人修好了水泵。", "big5"),
        ("他在這裏創辦了公司。", "cp950"),
    ],
)
def test_short_chinese_texts(text, encoding):
    assert TextFiles("zh").decode(text.encode(encoding), "in.txt") == text


def test_chinese_that_fits_two_encodings_is_not_guessed():
    data = "2031年開始".encode("gb18030")
    with pytest.raises(DocreError, match="could be GB18030 or Big5"):
        TextFiles("zh").decode(data, "in.txt")
    assert TextFiles("zh", "gb18030").decode(data, "in.txt") == "2031年開始"
