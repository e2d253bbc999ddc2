"""How results are kept on a doc, and how our names live beside other plugins'."""

import pickle

import pytest
import spacy
from helpers import ARTICLE, STORY, facts, pipeline, python, span
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_docre import DocreError, Entity, Relation


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab()))


def merged(doc):
    copy = spacy.pipeline.merge_entities(doc.copy())
    assert len(copy) < len(doc)
    return through_docbin(copy)


@pytest.mark.parametrize(
    "store",
    [
        through_docbin,
        merged,
        Doc.copy,
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
)
def test_results_come_back_equal(stock_nlp, store):
    doc = stock_nlp(ARTICLE)
    back = store(doc)
    assert back._.relations == doc._.relations != []
    assert back._.entities == doc._.entities
    assert all(
        entity.text in "|".join(m.text for m in entity.mentions) for entity in back._.entities
    )


def test_a_mention_inside_a_merged_token_keeps_its_text(nlp):
    doc = nlp(STORY)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(span(doc, "in Lagos"))
    doc._.relations = doc._.relations
    (lagos,) = {r.tail for r in doc._.relations if r.tail.text == "Lagos"}
    assert lagos.mentions[0].text == "in Lagos"


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("compiled", [True, False])
def test_several_processes_after_use_in_the_parent(method, compiled, trained, tmp_path):
    (pipeline() if compiled else trained[0]).to_disk(tmp_path / "model")
    texts = [STORY, "", trained[1][0].text] * 2
    script = tmp_path / "script.py"
    script.write_text(
        f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load({str(tmp_path / "model")!r})
    def read(docs):
        return [[(r.head, r.label, r.tail, round(r.score, 3)) for r in d._.relations] for d in docs]
    alone = read(map(nlp, {texts!r}))
    assert read(nlp.pipe({texts!r}, n_process=2, batch_size=2)) == alone and any(alone)
"""
    )
    done = python(script)
    assert (done.returncode, done.stderr) == (0, "")


def test_not_run_none_found_and_lost_differ(nlp):
    assert nlp.make_doc(STORY)._.relations is None
    assert nlp("It rained.")._.relations == []
    with pytest.raises(DocreError, match=r"lost.*Doc.from_docs"):
        _ = Doc.from_docs([nlp(STORY), nlp(STORY)])._.relations


def test_a_newer_format_is_refused(nlp):
    doc = nlp(STORY)
    doc.spans["spacy_docre:relations"].attrs["format"] = 99
    with pytest.raises(DocreError, match="Upgrade"):
        _ = doc._.relations


def test_setting_orders_relations_and_keeps_one_a_fact(nlp):
    doc = nlp.make_doc(STORY)
    mira, lagos = Entity([span(doc, "Mira Okonde", "PERSON")]), Entity([span(doc, "Lagos")])
    doc._.relations = [
        Relation(lagos, mira, "b"),
        Relation(mira, lagos, "z", 0.25),
        Relation(mira, lagos, "z", 0.75, evidence=[doc[:7]]),
        Relation(mira, lagos, "a"),
    ]
    doc._.entities = []
    found = [(r.head.label, r.label, r.score, len(r.evidence)) for r in doc._.relations]
    assert found == [("PERSON", "a", 1.0, 0), ("PERSON", "z", 0.75, 1), ("", "b", 1.0, 0)]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda doc, a, b: Entity([]), "one or more spans"),
        (lambda doc, a, b: Entity(doc[0:2]), "list of one or more spans"),
        (lambda doc, a, b: Entity([doc[0:1], None]), "alignment_mode"),
        (lambda doc, a, b: Entity([doc[0:1], doc.copy()[1:2]]), "own Doc"),
        (lambda doc, a, b: Entity([doc[0:1]], kb_id=7), "must be a string"),
        (lambda doc, a, b: Relation(a, "knows", b), "two entities and then a label"),
        (lambda doc, a, b: Relation(a, a, "knows"), "itself"),
        (lambda doc, a, b: Relation(a, b, "knows", 2), "from 0 to 1"),
        (
            lambda doc, a, b: doc._.set("relations", [(a, "knows", b)]),
            "list of spacy_docre.Relation",
        ),
        (lambda doc, a, b: doc._.set("entities", None), "list of spacy_docre.Entity"),
        (lambda doc, a, b: Doc(doc.vocab, ["Hi"])._.set("entities", [a]), "another text"),
    ],
)
def test_wrong_objects_are_refused(nlp, build, message):
    doc = nlp.make_doc(STORY)
    with pytest.raises(DocreError, match=message):
        build(doc, Entity([doc[0:2]]), Entity([doc[5:6]]))


def test_docs_share_nothing_and_a_second_run_adds_nothing(nlp):
    doc, other = nlp(STORY), pipeline()("It rained.")
    once = doc._.relations
    other._.relations.append("stray")
    assert nlp(doc)._.relations == once
    assert other._.relations == []


@pytest.mark.parametrize(
    ("factory", "name", "setting"),
    [
        ("doc_relations", "relations", "attribute"),
        ("doc_relations", "entities", "entities_attribute"),
        ("doc_entities", "entities", "attribute"),
        ("doc_graph", "graph", "attribute"),
    ],
)
def test_a_foreign_name_is_never_replaced(factory, name, setting):
    Doc.set_extension(name, default="theirs", force=True)
    nlp = spacy.blank("en")
    with pytest.raises(DocreError, match=f'"{setting}": "docre_{name}"'):
        nlp.add_pipe(factory)
    nlp.add_pipe(factory, config={setting: f"docre_{name}"})
    doc = nlp.make_doc(STORY)
    doc.ents = [span(doc, "Lagos", "GPE")]
    doc = nlp(doc)
    assert doc._.get(name) == "theirs"
    assert doc._.get(f"docre_{name}")


def test_loading_the_plugin_takes_only_free_names():
    done = python(
        "-c",
        "import spacy; spacy.tokens.Doc.set_extension('relations', default='theirs');"
        "doc = spacy.blank('en')('Hi'); print(doc._.relations, doc._.entities)",
    )
    assert (done.stdout, done.stderr) == ("theirs None\n", "")


def test_two_components_write_side_by_side():
    nlp = pipeline(threshold=0.05)
    nlp.add_pipe("doc_relations", name="sure", config={"attribute": "sure", "threshold": 0.9})
    doc = nlp(ARTICLE)
    assert 0 < len(doc._.sure) < len(facts(doc))
