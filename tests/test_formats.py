"""`spacy-docre convert` on the exports of annotation tools and on public corpora's formats."""

import json

import pytest
from helpers import ROOT, STORY, facts, names, read_docs

TEXT = "🙂 Mira\r\njoined Talvex."
OFFSETS = {
    "characters": [(2, 6), (15, 21)],
    "UTF-16": [(3, 7), (16, 22)],
    "CRLF as one": [(2, 6), (14, 20)],
    "both": [(3, 7), (15, 21)],
}


def brat(text, spans):
    lines = [f"T{i}\tX {start} {end}\t{quote}" for i, (start, end, quote) in enumerate(spans)]
    return {"a.txt": text, "a.ann": "\r\n".join([*lines, "R1\temploys Arg1:T1 Arg2:T0\t"])}


def label_studio_task(text, spans, **relation):
    result = [
        {
            "id": f"s{i}",
            "type": "labels",
            "value": {"start": a, "end": b, "text": q, "labels": ["X"]},
        }
        for i, (a, b, q) in enumerate(spans)
    ]
    link = {"type": "relation", "from_id": "s1", "to_id": "s0", "labels": ["employs"], **relation}
    data = {"url": "a long field that was not the one labelled", "body": text}
    return {"id": 1, "data": data, "annotations": [{"result": [link, *result]}]}


def label_studio(text, spans):
    return {"a.json": json.dumps([label_studio_task(text, spans)], indent=2)}


def prodigy_task(text, spans):
    tokens = [{"text": quote, "start": start, "end": end} for start, end, quote in spans]
    marked = [
        {"start": a, "end": b, "token_start": i, "token_end": i, "label": "X"}
        for i, (a, b, _) in enumerate(spans)
    ]
    link = {"head_span": marked[1], "child_span": marked[0], "label": "employs"}
    return {
        "text": text,
        "tokens": tokens,
        "spans": marked,
        "relations": [link],
        "answer": "accept",
    }


def prodigy(text, spans):
    return {"a.jsonl": json.dumps(prodigy_task(text, spans))}


def doccano(text, spans):
    entities = [
        {"id": i, "start_offset": start, "end_offset": end, "label": "X"}
        for i, (start, end, _) in enumerate(spans)
    ]
    relations = [{"from_id": 1, "to_id": 0, "type": "employs"}]
    return {"a.jsonl": json.dumps({"text": text, "entities": entities, "relations": relations})}


TOOLS = pytest.mark.parametrize("export", [brat, label_studio, prodigy, doccano])
PLAIN = ("Mira joined Talvex.", [(0, 4, "Mira"), (12, 18, "Talvex")])


@TOOLS
@pytest.mark.parametrize("unit", OFFSETS)
def test_offsets_in_any_unit_give_the_same_fact(convert, export, unit):
    spans = [(*pair, name) for pair, name in zip(OFFSETS[unit], ("Mira", "Talvex"), strict=True)]
    code, (doc,), _ = convert(files=export(TEXT, spans))
    assert (code, facts(doc)) == (0, [("Talvex", "employs", "Mira")])


@TOOLS
def test_a_span_inside_a_token_grows_and_is_reported(convert, export):
    _, (doc,), notes = convert(files=export("Mira joined Talvex2.", PLAIN[1]))
    assert names(doc) == [["Mira"], ["Talvex2"]]
    assert "in/a." in notes
    assert "moved the mention 'Talvex' to the token edges 'Talvex2'" in notes


@TOOLS
def test_nested_mentions_stay(convert, export):
    _, (doc,), notes = convert(files=export("Orlin Bank", [(0, 5, "Orlin"), (0, 10, "Orlin Bank")]))
    assert (facts(doc), notes) == ([("Orlin Bank", "employs", "Orlin")], "")


@TOOLS
def test_a_span_outside_the_text_is_dropped_with_its_relation(convert, export):
    code, (doc,), notes = convert(files=export(PLAIN[0], [(0, 4, "Mira"), (90, 95, "Quarn")]))
    assert (code, names(doc), doc._.relations) == (0, [["Mira"]], [])
    assert "relation to a missing entity" in notes


@TOOLS
def test_chinese(convert, export):
    files = export("林晓岚加入了青岚市。", [(0, 3, "林晓岚"), (6, 8, "青岚")])
    assert facts(convert(None, "--lang", "zh", files=files)[1][0]) == [
        ("青岚", "employs", "林晓岚")
    ]


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ({"direction": "left"}, [("Mira", "employs", "Talvex")]),
        ({"direction": "bi"}, [("Mira", "employs", "Talvex"), ("Talvex", "employs", "Mira")]),
        ({"labels": ["a", "b"]}, [("Talvex", "a", "Mira"), ("Talvex", "b", "Mira")]),
        ({"labels": []}, [("Talvex", "related to", "Mira")]),
        ({"labels": ["coref"]}, []),
    ],
)
def test_label_studio_relations(convert, relation, expected):
    assert facts(convert([label_studio_task(*PLAIN, **relation)])[1][0]) == expected


def test_label_studio_takes_the_ground_truth_and_skips_cancelled_work(convert):
    task = label_studio_task(*PLAIN)
    task["annotations"][0]["ground_truth"] = True
    task["annotations"].append({"result": [], "updated_at": "2026"})
    cancelled = {**task, "annotations": [{"result": [], "was_cancelled": True}]}
    _, (doc,), notes = convert([task, cancelled])
    assert len(doc._.relations) == 1
    assert "record 2: skipped" in notes


def test_prodigy_skips_rejected_tasks_and_keeps_bare_tokens_and_empty_docs(convert):
    task = prodigy_task(*PLAIN)
    lines = [
        {**task, "answer": "reject"},
        {**task, "spans": []},
        {"text": "Hi", "answer": "accept"},
    ]
    _, docs, notes = convert("\n".join(map(json.dumps, lines)))
    assert [len(doc._.relations) for doc in docs] == [1, 0]
    assert "line 1: skipped a task whose answer is 'reject'" in notes


def test_brat_fragments_chains_ids_and_slips(convert):
    annotations = [
        "T1\tPER 0 4;5 11\tMira Okonde",
        "T2\tORG 17 27\tOrlin\nBank",
        "T3\tPER 31 37\tOkonde",
        "T4\tORG 41 45\tbank",
        "*\tCoreference T1 T3",
        "N1\tReference T2 Wikidata:Q1\tOrlin Bank",
        "N2\tReference T4 Wikidata:Q1\tOrlin Bank",
        "R1\towns Arg2:T4 Arg1:T3",
        "A1\tUnsure T1",
        "#1\tAnnotatorNotes T1\tcheck",
    ]
    text = "Mira\nOkonde runs Orlin\nBank. Okonde owns bank shares."
    files = {
        "a.txt": text,
        "a.ann": "\n".join(annotations),
        "b.txt": "Hi",
        "b.ann": "",
        "x.conf": "",
    }
    _, (doc, empty), notes = convert(files=files)
    assert names(doc) == [["Mira\nOkonde", "Okonde"], ["Orlin\nBank", "bank"]]
    assert [(r.label, r.tail.kb_id) for r in doc._.relations] == [("owns", "Wikidata:Q1")]
    assert empty._.relations == []
    assert all(note in notes for note in ("'Okonde' by -2", "dropped A1", "x.conf: skipped"))


PUBTATOR = """7|t|Talvin and quarnol.
7|a|Both cause eye and ear pain in mice with X1.
7\t0\t6\tTalvin\tChemical\t10090
7\t11\t18\tquarnol\tChemical\t-1
7\t20\t24\tBoth\tChemical\t-1
7\t31\t47\teye and ear pain\tDisease\tD1|D2\teye pain|ear pain
7\t51\t55\tmice\tOrganismTaxon\t10090
7\t61\t63\tX1\tSequenceVariant\tc|DEL|1|
7\tCID\t10090\tD2
7\tBind\tc|DEL|1|\t D1\tNovel

8|t|Nothing.
8|a|
"""


def test_pubtator(convert):
    _, (doc, empty), notes = convert(PUBTATOR)
    ids = [entity.kb_id for entity in doc._.entities]
    assert ids == ["10090", "", "", "D1", "D2", "taxon:10090", "c|DEL|1|"]
    links = [(r.head.kb_id, r.label, r.tail.kb_id) for r in doc._.relations]
    assert links == [("10090", "CID", "D2"), ("D1", "Bind", "c|DEL|1|")]
    assert empty._.relations == []
    assert "in.json, 7: split the mention 'eye and ear pain'" in notes


@pytest.mark.parametrize("added", ["", "Ad. "])
def test_ace_lifts_relations_to_entities(convert, added):
    body = f"{added}Hale &amp; Voss grew. Mira left. She ran it."
    sgm = f'<DOC>\n<DOCID> N1 </DOCID>\n<TEXT\n a="b">{body}</TEXT>'

    def charseq(start, quote, length=None):
        end = start + (length or len(quote)) - 1
        return f'<charseq START="{start}" END="{end}">{quote}</charseq>'

    def mention(kind, *place):
        return f'<entity_mention TYPE="{kind}"><head>{charseq(*place)}</head></entity_mention>'

    apf = f"""<?xml version="1.0"?><!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd"><source_file>
    <entity ID="E1" TYPE="ORG">{mention("NAM", 6, "Hale &amp; Voss")}
    {mention("PRO", 47, "it")}</entity>
    <entity ID="E2" TYPE="PER">{mention("NAM", 28, "Mira")}{mention("PRO", 39, "She")}</entity>
    <relation TYPE="ORG-AFF"><relation_argument REFID="E2" ROLE="Arg-1"/>
    <relation_argument REFID="T1" ROLE="Time-Within"/><relation_argument REFID="E1" ROLE="Arg-2"/>
    <relation_mention><extent>{charseq(39, "She ran it")}</extent></relation_mention></relation>
    <relation TYPE="METONYMY"/></source_file>"""
    files = {
        f"nw/{version}/N1.{suffix}": text
        for version in ("adj", "timex2norm")
        for suffix, text in (("sgm", sgm), ("apf.xml", apf))
    }
    _, (doc,), notes = convert(files=files)
    assert facts(doc) == [("Mira", "ORG-AFF", "Hale & Voss")]
    (relation,) = doc._.relations
    assert [part.text for part in relation.head.pronouns + relation.evidence] == [
        "She",
        "She ran it",
    ]
    assert notes.count("METONYMY") == 1
    assert notes.count("\n") == 1 + notes.count("by +4 characters") == (6 if added else 1)


@pytest.mark.parametrize("quotes", [True, False])
def test_evidence_is_counted_in_the_units_of_the_mentions(convert, quotes):
    def span(start, text):
        return {"start": start, "end": start + len(text)} | ({"text": text} if quotes else {})

    item = {
        "text": "🎉🎉 Hi. Mira founded Talvex. Bye.",
        "entities": [
            {"id": "a", "mentions": [span(9, "Mira")]},
            {"id": "b", "mentions": [span(22, "Talvex")]},
        ],
        "relations": [
            {
                "head_id": "a",
                "tail_id": "b",
                "label": "founded",
                "evidence": [span(9, "Mira founded Talvex.")],
            }
        ],
    }
    _, (doc,), notes = convert(json.dumps(item))
    assert [part.text for part in doc._.relations[0].evidence] == ["Mira founded Talvex."]
    assert "UTF-16" in notes


def test_what_extract_wrote_converts_back(cli, convert, nlp, tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    (tmp_path / "b.txt").write_text("")
    _, (empty, doc), notes = convert(cli("extract", tmp_path / "b.txt", tmp_path / "a.txt")[1])
    assert (doc._.entities, facts(doc)) == (nlp(STORY)._.entities, facts(nlp(STORY)))
    assert (empty._.relations, notes) == ([], "")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ann": "T1\tX 0 4\tMira"}, "a.txt does not exist"),
        ({"a.txt": "Mira", "a.ann": "T1\tX zero\tMira"}, "is no brat annotation"),
        ({"a.txt": PUBTATOR.replace("\t", " ")}, "a.txt, line 3"),
        ({"a.sgm": "", "a.apf.xml": "<source_file>"}, "not in ACE's APF format"),
        ({"a.jsonl": doccano(*PLAIN)["a.jsonl"] + '\n{"text": "Hi"}'}, "a.jsonl, line 2"),
        ({"notes.txt": "Just text."}, "holds no annotated documents"),
    ],
)
def test_a_bad_file_is_named(convert, files, message):
    code, docs, errors = convert(files=files)
    assert (code, docs) == (1, None)
    assert message in errors


@pytest.mark.parametrize(
    ("name", "documents", "relations"),
    [("cdr/CDR_TestSet.PubTator.txt.gz", 500, 1066), ("biored/Dev.PubTator.gz", 100, 1162)],
)
def test_public_corpora_keep_their_relations(cli, tmp_path, name, documents, relations):
    source = ROOT.parent / "shared/data" / name
    if not source.exists():
        pytest.skip("needs the corpus")
    _, _, notes = cli("convert", source, tmp_path / "out.spacy")
    docs = read_docs(tmp_path / "out.spacy")
    kept = sum(len(doc._.relations) for doc in docs)
    assert (len(docs), kept + notes.count("to itself")) == (documents, relations)
