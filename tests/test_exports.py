"""Each export, read back by a library that had no part in writing it."""

import json
import sys

import duckdb
import igraph
import pyoxigraph
import pytest
from helpers import STORY, python, read_docs
from result_helpers import (
    BLANK,
    HOSTILE,
    annotated,
    hostile_document,
    open_pipeline,
    records,
    two_documents,
)

from spacy_docre import DocreError, export, to_dataframe, to_networkx

SUFFIXES = [".jsonl", ".csv", ".parquet", ".graphml", ".ttl", ".neo4j", ".spacy", ".html"]
ROWS = [
    ("a", "Mira Okonde", "place of birth", "Lagos", 0.9),
    ("a", "Mira Okonde", "started", "Talvex", 0.6),
    ("b", "MIRA OKONDE", "place of birth", "Eko", 0.7),
    ("b", "Talvex", "near", "Eko", 0.5),
]
MERGED = {
    ("Mira Okonde", "place of birth", "Lagos", 0.9, ("a", "b")),
    ("Mira Okonde", "started", "Talvex", 0.6, ("a",)),
    ("Talvex", "near", "Lagos", 0.5, ("b",)),
}
BIRTH_EVIDENCE = [
    {"document": "a", "text": "Mira Okonde was born in Lagos."},
    {"document": "b", "text": "MIRA OKONDE comes from Eko; all know it."},
]


@pytest.fixture
def written(tmp_path):
    def write(suffix, docs=None):
        export(two_documents() if docs is None else docs, path := tmp_path / f"my facts{suffix}")
        return path

    return write


def sql(query, *paths):
    return duckdb.execute(query, [str(path) for path in paths]).fetchall()


def sparql(path, query):
    store = pyoxigraph.Store()
    store.load(path=path, format=pyoxigraph.RdfFormat.TURTLE)
    prefixes = {
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
        "wd": "http://www.wikidata.org/entity/",
        "wdt": "http://www.wikidata.org/prop/direct/",
        "docre": "urn:spacy-docre:",
    }
    return sorted(
        tuple(term.value for term in row) for row in store.query(query, prefixes=prefixes)
    )


NAMED_STATEMENTS = """
    SELECT ?head ?label ?tail ?document ?evidence {
        ?s ?p ?o. ?s rdfs:label ?head. ?p rdfs:label ?label. ?o rdfs:label ?tail.
        [] rdf:subject ?s; rdf:predicate ?p; rdf:object ?o;
           docre:source [docre:document ?document; docre:evidence ?evidence]
    }"""
NEO4J_EDGES = """
    SELECT h.name, e.label, t.name, e."score:double", e.documents, e.evidence, e.":TYPE", h.":LABEL"
    FROM read_csv($2, header = true) e
    JOIN read_csv($1, header = true) h ON h."id:ID" = e.":START_ID"
    JOIN read_csv($1, header = true) t ON t."id:ID" = e.":END_ID" ORDER BY 4 DESC"""


def neo4j_edges(folder):
    return sql(NEO4J_EDGES, folder / "nodes.csv", folder / "relationships.csv")


def graphml_edges(path):
    graph = igraph.Graph.Read_GraphML(str(path))
    return [(e.source_vertex["label"], e["label"], e.target_vertex["label"], e) for e in graph.es]


@pytest.mark.parametrize(
    ("suffix", "evidence"),
    [(".csv", BIRTH_EVIDENCE[1]["text"]), (".parquet", [BIRTH_EVIDENCE[1]["text"]])],
)
def test_tables_have_a_row_for_each_fact_in_each_document(written, suffix, evidence):
    table = f"read_{suffix[1:]}(?)"
    path = written(suffix)
    assert sql(f"SELECT document, head, label, tail, score FROM {table}", path) == ROWS
    details = sql(f"SELECT evidence, head_type, tail_kb_id, kind FROM {table}", path)
    assert details[2] == (evidence, "PER", "Q8673", "relation")


def test_a_dataframe_from_docs_pairs_or_a_file(written):
    docs = two_documents()
    frame = to_dataframe(docs)
    columns = ["document", "head", "label", "tail", "score"]
    assert list(frame[columns].itertuples(index=False, name=None)) == ROWS
    assert frame.equals(to_dataframe(written(".jsonl")))
    assert frame.equals(to_dataframe(str(written(".spacy"))))
    assert set(to_dataframe(zip(docs, "xy", strict=True))["document"]) == {"x", "y"}
    assert len(to_dataframe(docs[0])) == 2
    assert list(to_dataframe([])) == list(frame)


def test_a_graph_merges_by_id_or_else_by_name_and_type():
    graph = to_networkx(two_documents())
    assert sorted((node["label"], node["type"]) for _, node in graph.nodes(data=True)) == [
        ("Lagos", "LOC"),
        ("Mira Okonde", "PER"),
        ("Talvex", "LOC"),
        ("Talvex", "ORG"),
    ]
    names = dict(graph.nodes(data="label"))
    edges = list(graph.edges(data=True))
    found = {(names[h], e["label"], names[t], e["score"], (*e["documents"],)) for h, t, e in edges}
    assert found == MERGED
    assert edges[0][2]["evidence"] == BIRTH_EVIDENCE


def test_one_name_with_two_ids_is_two_things():
    docs = [
        annotated("", "Mira saw Paris", entities, [(0, "saw", 1, 1, "saw")])
        for kb_id in ("Q90", "Q830149")
        for entities in [[(["Mira"], "PER", ""), (["Paris"], "LOC", kb_id)]]
    ]
    assert len(to_networkx(docs)) == 3


def test_graphml(written):
    edges = graphml_edges(written(".graphml"))
    assert {(*names, e["score"], (*json.loads(e["documents"]),)) for *names, e in edges} == MERGED
    assert json.loads(edges[0][3]["evidence"]) == BIRTH_EVIDENCE
    assert len({edge["id"] for *_, edge in edges}) == 3


def test_turtle_uses_wikidatas_ids(written):
    path = written(".ttl")
    assert sparql(path, "SELECT ?name { [rdfs:label ?name] wdt:P19 wd:Q8673 }") == [
        ("Mira Okonde",)
    ]
    rows = sparql(path, NAMED_STATEMENTS)
    assert {row[:3] for row in rows} == {fact[:3] for fact in MERGED}
    assert [{"document": row[3], "text": row[4]} for row in rows[:2]] == BIRTH_EVIDENCE
    scores = sparql(path, "SELECT ?score { [] docre:score ?score }")
    assert [float(score) for (score,) in scores] == [0.5, 0.6, 0.7, 0.9]


def test_a_large_graph_in_turtle_is_whole(written):
    words = [f"w{i}" for i in range(1000, 1700)]
    entities = [([word], "X", "") for word in words]
    relations = [(i, "next", i + 1, 1, words[i]) for i in range(699)]
    path = written(".ttl", annotated("long", " ".join(words), entities, relations))
    assert len(sparql(path, NAMED_STATEMENTS)) == 699


def test_neo4j(written):
    rows = neo4j_edges(written(".neo4j"))
    assert {(*row[:4], (*json.loads(row[4]),)) for row in rows} == MERGED
    assert (json.loads(rows[0][5]), *rows[0][6:]) == (
        BIRTH_EVIDENCE,
        "PLACE_OF_BIRTH",
        "Entity;PER",
    )


def test_spacy_files_keep_results_and_ids(written):
    for back, doc in zip(read_docs(written(".spacy")), two_documents(), strict=True):
        assert (back.user_data, back._.relations) == (doc.user_data, doc._.relations)


def test_text_stays_text(written):
    doc = hostile_document()
    cells = "SELECT document, head, label, head_type, head_kb_id FROM"
    assert sql(f"{cells} read_csv(?)", written(".csv", doc)) == [(f"'{HOSTILE}",) * 5]
    assert sql(f"{cells} read_parquet(?)", written(".parquet", doc)) == [(HOSTILE,) * 5]
    assert sparql(written(".ttl", doc), NAMED_STATEMENTS) == [
        (HOSTILE, HOSTILE, "Zoë\x07Brandt", HOSTILE, doc.text)
    ]
    assert neo4j_edges(written(".neo4j", doc))[0][:2] == (f"'{HOSTILE}", f"'{HOSTILE}")
    ((head, _, tail, _),) = graphml_edges(written(".graphml", doc))
    # igraph leaves an ampersand in its escaped form.
    assert (head.replace("&#38;", "&"), tail) == (HOSTILE, "Zoë\ufffdBrandt")


def test_triples_are_in_every_export(written):
    doc = open_pipeline("en")("Mira founded Talvex.")
    fact = ("Mira", "founded", "Talvex")
    for suffix in (".csv", ".parquet"):
        query = f"SELECT head, label, tail, kind, score FROM read_{suffix[1:]}(?)"
        assert sql(query, written(suffix, doc)) == [(*fact, "triple", None)]
    assert [edge[:3] for edge in graphml_edges(written(".graphml", doc))] == [fact]
    assert [row[:3] for row in neo4j_edges(written(".neo4j", doc))] == [fact]
    assert sparql(written(".ttl", doc), NAMED_STATEMENTS) == [(*fact, "1", doc.text)]
    assert read_docs(written(".spacy", doc))[0]._.triples == doc._.triples
    assert to_dataframe(written(".jsonl", doc)).equals(to_dataframe(doc))


def test_a_pronoun_is_not_one_thing_in_all_documents():
    graph = to_networkx(open_pipeline("en").pipe(["She founded Talvex.", "She sold Talvex."]))
    assert sorted(name for _, name in graph.nodes(data="label")) == ["She", "She", "Talvex"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_command_writes_each_format_and_never_overwrites_unasked(cli, tmp_path, suffix):
    (tmp_path / "story.txt").write_text(STORY)
    output = tmp_path / "new folder" / f"out{suffix}"
    command = "extract", tmp_path / "story.txt", "-o", output
    assert cli(*command)[0] == 0
    assert "--overwrite" in cli(*command)[2]
    output.chmod(0o700)
    assert cli(*command, "--overwrite")[0] == 0
    assert output.stat().st_mode & 0o777 == 0o700
    assert list(output.parent.iterdir()) == [output]
    if suffix in (".jsonl", ".spacy"):
        assert "Lagos" in set(to_dataframe(output)["tail"])
    elif suffix == ".parquet":
        assert ("Lagos",) in sql("SELECT tail FROM read_parquet(?)", output)
    else:
        assert "Lagos" in (output / "nodes.csv" if output.is_dir() else output).read_text()
    export([], tmp_path / f"empty{suffix}")


def test_export_needs_no_model_and_names_bad_records(cli, written, tmp_path):
    source = written(".jsonl")
    first, second = records(source.read_text())
    broken = {**first, "entities": []}
    source.write_text("\n".join(map(json.dumps, [first, broken, {"id": "x"}, second])))
    code, _, errors = cli("export", source, "-o", tmp_path / "out.csv")
    assert (code, errors.count(".jsonl:2: "), errors.count(".jsonl:3: ")) == (1, 1, 1)
    assert (tmp_path / "out.csv").read_bytes() == written(".csv").read_bytes()


def test_a_failed_export_leaves_the_earlier_one(written):
    path = written(".csv")
    before = path.read_bytes()
    with pytest.raises(DocreError, match="overwrite=True"):
        export([], path)
    with pytest.raises(DocreError, match="no relations or triples"):
        export([*two_documents(), BLANK("Not processed.")], path, overwrite=True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_other_attribute_names():
    nlp = type(BLANK)()
    nlp.add_pipe("doc_relations", config={"attribute": "docre_relations"})
    frame = to_dataframe(nlp(STORY), attributes={"relations": "docre_relations"})
    assert "place of birth" in set(frame["label"])
    with pytest.raises(DocreError, match="attributes="):
        to_dataframe(nlp(STORY))


def test_a_missing_library_is_named_before_any_work(cli, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_docre.formats.parquet", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "story.txt").write_text(STORY)
    errors = cli("extract", tmp_path / "story.txt", "-o", tmp_path / "out.parquet")[2]
    assert "pip install pyarrow" in errors
    assert len(list(tmp_path.iterdir())) == 1


def test_importing_the_package_loads_no_export_library():
    heavy = ["pandas", "pyarrow", "rdflib", "ray", "spacy_docre.formats", "spacy_docre.viewer"]
    code = f"import spacy_docre, sys; print([m for m in {heavy} if m in sys.modules])"
    assert python("-c", code).stdout == "[]\n"
