"""What holds for any input."""

import gzip
import itertools
import json
from contextlib import suppress

import numpy as np
import pytest
from helpers import ARTICLE, docred_document, pipeline
from hypothesis import example, given
from hypothesis import strategies as st
from result_helpers import BLANK, open_pipeline, two_documents
from spacy.tokens import Doc, DocBin, Span

from spacy_docre import DocreError, export, render, to_dataframe, to_networkx
from spacy_docre.features.mentions import Mentions
from spacy_docre.features.names import Names
from spacy_docre.features.passages import MAX_ENTITIES, MAX_WORDS, cut_passages
from spacy_docre.features.pieces import cut_windows
from spacy_docre.features.words import Words
from spacy_docre.formats.readers import read_records
from spacy_docre.formats.record import record_to_doc
from spacy_docre.formats.text_files import TextFiles
from spacy_docre.formats.texts import TextReader

pieces_of_text = st.one_of(
    st.sampled_from([*ARTICLE.split(","), "\n\n", "\r\n", "\u200b", "\t", "🙂", "青岚", "[SEP]"]),
    st.text(max_size=8),
)
texts = st.lists(pieces_of_text, max_size=10).map("".join)
CHINESE = [
    "林晓岚创办了青禾公司",
    "工人修好了水泵",
    "後來遷往青嵐市",
    "没有",
    "被",
    "。",
    "\uff0c",
    "\n",
]
chinese_texts = st.lists(st.sampled_from(CHINESE) | st.text(max_size=4), max_size=8).map("".join)
GIVEN = pipeline(mentions="spans:mine", threshold=0.1)


@given(texts)
def test_any_text_gives_valid_results_that_survive_storage(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    for entity in doc._.entities:
        assert entity.text == entity.text.strip() != ""
        assert any(entity.text in mention.text for mention in entity.mentions)
    for relation in doc._.relations:
        assert relation.head != relation.tail
        assert relation.evidence
        assert all(sentence.text.strip() for sentence in relation.evidence)
    (back,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert (back._.entities, back._.relations) == (doc._.entities, doc._.relations)


@pytest.fixture(scope="module", params=["relations", "en", "zh"])
def any_pipeline(request, nlp):
    """A pipeline, and texts in its language."""
    if request.param == "relations":
        return nlp, texts
    return open_pipeline(request.param), chinese_texts if request.param == "zh" else texts


def results_on(doc):
    return doc._.entities, doc._.relations, doc._.clauses, doc._.triples


@given(st.data())
def test_a_text_gives_the_same_alone_and_in_a_batch(any_pipeline, data):
    nlp, strategy = any_pipeline
    batch = data.draw(st.lists(strategy, min_size=2, max_size=4))
    assert list(map(results_on, nlp.pipe(batch))) == [results_on(nlp(text)) for text in batch]


def quotes_in(value):
    if isinstance(value, dict) and "start" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from quotes_in(part)


@given(st.data())
def test_exported_offsets_are_valid_and_files_give_back_what_went_in(
    any_pipeline, tmp_path_factory, data
):
    nlp, strategy = any_pipeline
    doc, folder = nlp(data.draw(strategy)), tmp_path_factory.getbasetemp()
    export(doc, folder / "direct.jsonl", overwrite=True)
    line = (folder / "direct.jsonl").read_bytes()
    for quote in quotes_in(json.loads(line)):
        assert 0 <= quote["start"] < quote["end"] <= len(doc.text)
        assert doc.text[quote["start"] : quote["end"]] == quote["text"]
    export(folder / "direct.jsonl", folder / "again.jsonl", overwrite=True)
    assert (folder / "again.jsonl").read_bytes() == line
    export(doc, folder / "stored.spacy", overwrite=True)
    (back,) = DocBin().from_disk(folder / "stored.spacy").get_docs(nlp.vocab)
    assert (back.text, results_on(back)) == (doc.text, results_on(doc))


@given(texts, st.data())
def test_any_given_spans_come_back_and_no_others(text, data):
    doc = GIVEN.make_doc(f"Hi {text}")
    edges = st.integers(0, len(doc))
    rows = st.tuples(
        edges, edges, st.sampled_from(["PERSON", "X"]), st.sampled_from(["", "a", "b"])
    )
    spans = [Span(doc, *sorted(row[:2]), row[2], kb_id=row[3]) for row in data.draw(st.lists(rows))]
    doc.spans["mine"] = spans
    found = {(m.start, m.end, m.kb_id_) for e in GIVEN(doc)._.entities for m in e.mentions}
    assert found == {(s.start, s.end, s.kb_id_) for s in spans if s.text.strip()}


@given(st.lists(st.sampled_from([1, 1, 2, 7, 90]), min_size=1, max_size=200), st.integers(64, 512))
def test_windows_fit_and_keep_each_word_once(nlp, lengths, size):
    shim = nlp.get_pipe("doc_relations").shim
    words = Words.from_doc(Doc(nlp.vocab, ["!" * length for length in lengths]))
    kept = []
    for window in cut_windows(words, shim.tokenizer, {**shim.cfg["encoder"], "window": size}):
        assert len(window.inputs["pieces"]) <= size
        counts = window.inputs["last_pieces"] - window.inputs["first_pieces"] + 1
        kept += counts[window.kept].tolist()
    assert kept == [min(length, 32) for length in lengths]


@given(st.integers(0, 1000), st.integers(2, 150), st.sampled_from([2, 10, 300]))
def test_nearby_entities_share_a_passage_of_bounded_size(nlp, seed, count, spread):
    starts = np.cumsum(np.random.default_rng(seed).integers(1, spread, count))
    words = Words.from_doc(Doc(nlp.vocab, ["a"] * (starts[-1] + 1)))
    mentions = Mentions(starts, starts + 1, np.arange(count))
    scored = set()
    for passage in cut_passages(words, mentions, Names(words, mentions), np.zeros(count, int)):
        assert len(passage.entities) <= MAX_ENTITIES
        assert passage.words.stop - passage.words.start <= MAX_WORDS + 129
        scored.update(itertools.combinations(passage.entities.tolist(), 2))
    for a, b in itertools.combinations(range(count), 2):
        if b - a < MAX_ENTITIES // 2 and starts[b] - starts[a] <= MAX_WORDS // 2:
            assert (a, b) in scored


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("€5")
@example("Mira\u200bOslo")
def test_a_unicode_file_is_read_as_it_was_written(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(text, encoding=encoding)
        assert TextFiles("en").read(path) == TextFiles("zh").read(path) == text


JUNK = st.binary(max_size=4) | st.sampled_from(
    [b'"', b"\n", b"\t", b",", b"[", b"{", b"<![", b"-", b"9" * 30, b"\0", b"\\ud800", b"|"]
)
ODD_VALUES = st.sampled_from(
    [None, True, -1, 10**30, 0.5, float("nan"), "", "\ud800", [], [[]], {}]
)


def damaged(content, data):
    """The bytes with stretches overwritten and perhaps the end lost, or JSON with a wrong value."""
    if content[:1] in (b"{", b"[") and b"\n" not in content.strip() and data.draw(st.booleans()):
        holder = whole = json.loads(content)
        while True:
            key = data.draw(
                st.sampled_from([*holder] if type(holder) is dict else range(len(holder)))
            )
            if not (
                isinstance(holder[key], dict | list)
                and holder[key]
                and data.draw(st.integers(0, 3))
            ):
                holder[key] = data.draw(ODD_VALUES)
                return json.dumps(whole).encode()
            holder = holder[key]
    places = st.integers(0, len(content))
    for start, length, junk in data.draw(
        st.lists(st.tuples(places, st.integers(0, 9), JUNK), max_size=3)
    ):
        content = content[:start] + junk + content[start + length :]
    return content[: data.draw(st.none() | places)]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    doc = open_pipeline("en")(two_documents()[0].text)
    doc._.relations = two_documents()[0]._.relations
    for suffix in (".jsonl", ".spacy"):
        export(doc, folder / f"results{suffix}")
    table = 'id,text\n1,"Zoë, ""Z""\nleft."\n2,It rained.\n'
    return {
        "a.txt": "Zoë left.\n".encode("utf-16"),
        "a.md": b"---\na: b\n---\n# One\n<div>*Two* [three](x)</div>\n\n| a |\n|---|\n| 1 |\n",
        "a.csv": table.encode(),
        "a.tsv": table.replace(",", "\t").encode("utf-16"),
        "a.csv.gz": gzip.compress(table.encode(), mtime=0),
        "a.jsonl": (folder / "results.jsonl").read_bytes(),
        "a.spacy": (folder / "results.spacy").read_bytes(),
    }


@pytest.mark.parametrize(
    "name", ["a.txt", "a.md", "a.csv", "a.tsv", "a.csv.gz", "a.jsonl", "a.spacy"]
)
@given(data=st.data())
def test_a_damaged_input_gives_documents_or_is_named(samples, tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged(samples[name], data))
    problems = []
    for document in TextReader(TextFiles("en"), 1000, problems.append).documents([path]):
        assert (document.id + document.text).encode()
    assert all(name in problem for problem in problems)


@pytest.mark.parametrize("name", ["a.jsonl", "a.spacy"])
@given(data=st.data())
def test_damaged_results_raise_only_our_error(samples, tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged(samples[name], data))
    for use in (render, to_dataframe, to_networkx):
        with suppress(DocreError):
            use(path)
    for suffix in (".csv", ".parquet", ".graphml", ".ttl"):
        with suppress(DocreError):
            export(path, path.with_suffix(suffix), overwrite=True)


TEXT = "Mira joined Talvex."
SPANS = [{"start": 0, "end": 4, "label": "PER"}, {"start": 12, "end": 18, "label": "ORG"}]
ANNOTATED = {
    "docred": [docred_document("a")],
    "prodigy": {
        "text": TEXT,
        "answer": "accept",
        "spans": SPANS,
        "relations": [{"head_span": SPANS[0], "child_span": SPANS[1], "label": "joined"}],
    },
    "doccano": {
        "text": TEXT,
        "entities": [
            {"id": i, "start_offset": s["start"], "end_offset": s["end"], "label": s["label"]}
            for i, s in enumerate(SPANS)
        ],
        "relations": [{"from_id": 0, "to_id": 1, "type": "joined"}],
    },
    "label-studio": {
        "data": {"text": TEXT},
        "annotations": [
            {
                "result": [
                    *(
                        {"id": s["label"], "type": "labels", "value": {**s, "labels": ["X"]}}
                        for s in SPANS
                    ),
                    {"type": "relation", "from_id": "PER", "to_id": "ORG", "labels": ["joined"]},
                ]
            }
        ],
    },
}
ANNOTATED_FILES = {
    **{name: {"a.json": json.dumps(content)} for name, content in ANNOTATED.items()},
    "pubtator": {
        "a.txt": f"1|t|{TEXT}\n1|a|Yes.\n1\t0\t4\tMira\tPER\tA\n1\t12\t18\tTalvex\tORG\tB\n"
        "1\tjoined\tA\tB\n"
    },
    "brat": {
        "a.ann": "T1\tPER 0 4\tMira\nT2\tORG 12 18\tTalvex\nR1\tjoined Arg1:T1 Arg2:T2\n",
        "a.txt": TEXT,
    },
    "ace": {
        "a.apf.xml": '<source_file><document DOCID="a">'
        + "".join(
            f'<entity ID="{s["label"]}" TYPE="{s["label"]}"><entity_mention TYPE="NAM"><head>'
            f'<charseq START="{s["start"]}" END="{s["end"] - 1}">{TEXT[s["start"] : s["end"]]}'
            "</charseq></head></entity_mention></entity>"
            for s in SPANS
        )
        + '<relation TYPE="joined"><relation_argument ROLE="Arg-1" REFID="PER"/>'
        '<relation_argument ROLE="Arg-2" REFID="ORG"/></relation></document></source_file>',
        "a.sgm": f"<DOC>{TEXT}</DOC>",
    },
}


@pytest.mark.parametrize("format", [*ANNOTATED_FILES, "jsonl"])
@given(data=st.data())
def test_damaged_annotations_raise_only_our_error(samples, tmp_path_factory, format, data):
    folder = tmp_path_factory.getbasetemp() / format
    folder.mkdir(exist_ok=True)
    files = ANNOTATED_FILES.get(format, {"a.jsonl": samples["a.jsonl"].decode()})
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())

    def read():
        records = read_records(folder / next(iter(files)), report=lambda note: None)
        return [record_to_doc(record, BLANK) for record in records]

    assert read()[0]._.relations
    path = folder / data.draw(st.sampled_from(list(files)))
    path.write_bytes(damaged(path.read_bytes(), data))
    with suppress(DocreError):
        DocBin(docs=read(), store_user_data=True).to_bytes()
