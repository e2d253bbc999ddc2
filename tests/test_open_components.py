# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""`sentence_simplifier` and `open_triples` as spaCy components."""

import pickle

import pytest
import spacy
from helpers import python, span
from hypothesis import given
from hypothesis import strategies as st
from open_helpers import clauses, open_pipeline, parser_of, read, triples
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_docre import DocreError
from spacy_docre.annotations.statements import Clause

COMPONENTS = ["sentence_simplifier", "open_triples"]
TEXTS = {
    "en": "Mira Okonde, a chemist, founded Talvex and sold Orlin Bank. She lives in Vessby.",
    "zh": "林曉嵐創辦了Talvex，後來遷往青嵐市。工人修好了水泵。",
}
both_languages = pytest.mark.parametrize("lang", TEXTS)


def results(doc):
    return doc._.clauses, doc._.triples


@both_languages
@pytest.mark.parametrize("text", ["", "\n \n", "\u200b", "。", "It rained.", "Mira Okonde slept."])
def test_empty_and_tiny_docs(lang, text, capsys):
    nlp = open_pipeline(lang)
    for doc in (nlp(text), list(nlp.pipe([TEXTS[lang], text]))[1]):
        assert doc._.triples == []
        assert clauses(doc) == ([text] if text.strip("\n \u200b") else [])
    assert capsys.readouterr() == ("", "")


def test_every_part_points_into_the_doc_and_an_inserted_word_does_not():
    doc = read(TEXTS["en"])
    is_chemist, _, sold, lives = doc._.triples
    assert (is_chemist.predicate.text, is_chemist.predicate.spans) == ("is", [])
    assert [part.spans for part in sold] == [[span(doc, part.text)] for part in sold]
    assert (sold.sent, lives.sent) == tuple(doc.sents)
    assert [s.text for s in doc._.clauses[2].spans] == ["Mira Okonde", "sold Orlin Bank."]


@both_languages
def test_results_survive_saving_and_merging(lang):
    nlp = open_pipeline(lang)
    doc = nlp(TEXTS[lang])
    assert all(results(doc))
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    merged = spacy.pipeline.merge_entities(doc.copy())
    for copy in (
        from_bin,
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        merged,
    ):
        assert results(copy) == results(doc)
        assert all(t.subject.text in t.subject.spans[0].text for t in copy._.triples)


@pytest.mark.parametrize(("lang", "method"), [("en", "fork"), ("zh", "spawn")])
def test_a_saved_pipeline_runs_in_other_processes_with_no_import(lang, method, tmp_path):
    nlp = open_pipeline(lang)
    nlp.to_disk(tmp_path)
    code = (
        f"import multiprocessing, spacy; multiprocessing.set_start_method({method!r});"
        f"docs = spacy.load({str(tmp_path)!r}).pipe([{TEXTS[lang]!a}] * 2, n_process=2);"
        "print(ascii([doc._.triples for doc in docs]))"
    )
    assert python("-c", code).stdout.strip() == ascii([nlp(TEXTS[lang])._.triples] * 2)


@both_languages
def test_a_batch_gives_what_single_calls_give_and_a_second_run_adds_nothing(lang):
    nlp = open_pipeline(lang)
    texts = [TEXTS[lang], "", TEXTS[lang] * 20, TEXTS[lang][:9]] * 3
    singles = [results(nlp(text)) for text in texts]
    for size in (1, 8):
        assert [results(doc) for doc in nlp.pipe(texts, batch_size=size)] == singles
    doc = nlp(texts[0])
    assert results(nlp.get_pipe("open_triples")(nlp.get_pipe(COMPONENTS[0])(doc))) == singles[0]


def test_with_no_simplifier_the_sentences_are_read():
    doc = open_pipeline("en")(TEXTS["en"], disable=["sentence_simplifier"])
    assert doc._.clauses is None
    assert triples(doc)[:2] == ["Mira Okonde|founded|Talvex", "Mira Okonde|sold|Orlin Bank"]


def test_clauses_that_the_user_sets_are_read():
    nlp = open_pipeline("en")
    doc = nlp("Talvex is Mira's firm.", disable=COMPONENTS)
    doc._.clauses = [Clause("Mira owns Talvex.", doc[:])]
    (triple,) = nlp.get_pipe("open_triples")(doc)._.triples
    assert [part.spans for part in triple] == [[span(doc, "Mira")], [], [span(doc, "Talvex")]]
    with pytest.raises(DocreError, match="takes a list of"):
        doc._.clauses = ["Mira owns Talvex."]
    with pytest.raises(DocreError, match="another text"):
        nlp("Other.")._.triples = [triple]


@pytest.mark.parametrize("with_entities", [False, True])
def test_a_resolved_pronoun_gives_its_entity(with_entities):
    nlp = parser_of("en")
    doc = nlp(TEXTS["en"])
    doc.spans["coref_clusters_1"] = [span(doc, "Mira Okonde"), span(doc, "She")]
    for name in ["doc_entities"] * with_entities + COMPONENTS:
        nlp.add_pipe(name)(doc)
    (copy,) = DocBin(docs=[doc]).get_docs(nlp.vocab)
    subject, _, place = copy._.triples[-1]
    assert (subject.text, subject.entity.text, place.entity) == ("She", "Mira Okonde", None)
    assert (doc._.entities is not None) == with_entities


def test_a_foreign_extension_is_not_replaced():
    nlp = parser_of("en")
    for name, attribute in zip(COMPONENTS, ["clauses", "triples"], strict=True):
        Doc.set_extension(attribute, default="theirs", force=True)
        with pytest.raises(DocreError, match=f"docre_{attribute}"):
            nlp.add_pipe(name)
    nlp.add_pipe("sentence_simplifier", config={"attribute": "parts"})
    nlp.add_pipe("open_triples", config={"attribute": "facts", "clauses_attribute": "parts"})
    doc = nlp(TEXTS["en"])
    assert (len(doc._.parts), len(doc._.facts), results(doc)) == (4, 4, ("theirs", "theirs"))


@pytest.mark.parametrize("name", COMPONENTS)
def test_a_missing_parser_or_language_is_named(name):
    with pytest.raises(DocreError, match="no rules for the language 'de'"):
        spacy.blank("de").add_pipe(name)
    for lang, text in TEXTS.items():
        nlp = spacy.blank(lang)
        nlp.add_pipe(name)
        with pytest.raises(DocreError, match=f"needs a parser.*{lang}_core_web_sm"):
            nlp(text)


def test_a_sentence_past_the_limit_is_refused_and_takes_no_other_doc_with_it():
    nlp = parser_of("en")
    nlp.add_pipe("open_triples", config={"max_sentence_length": 6})
    with pytest.raises(DocreError, match="max_sentence_length"):
        nlp(TEXTS["en"])
    nlp.get_pipe("open_triples").set_error_handler(lambda *failure: None)
    docs = nlp.pipe(["Mira lives in Vessby.", TEXTS["en"], "Mira is a chemist."])
    assert [len(doc._.triples) for doc in docs] == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Brandt runs Talvex.\n",
        "Zoë Brandt runs\tTalvex.",
        "Zoë Brandt\xa0runs Talvex.",
        "Zoë Brandt runs\u200b Talvex.",
        "\u200b Zoë Brandt runs\nTalvex.",
    ],
)
def test_odd_white_space_shifts_nothing(text):
    doc = read(text)
    assert (doc.text, triples(doc)) == (text, ["Zoë Brandt|runs|Talvex"])


def test_long_lists_and_deep_nesting_finish():
    assert (
        len(read("青禾公司生产" + "、".join(f"{i}号水泵" for i in range(200)) + "。")._.triples)
        == 200
    )
    for text in [
        "Mira bought " + ", ".join(f"item{i}" for i in range(200)) + " and salt.",
        "Mira saw " + "the dog that chased the cat in " * 200 + "Oslo.",
        "Mira sang" + " and danced" * 600 + ".",
        "林晓岚认为" + "如果他在北京的朋友说，" * 150 + "就好。",
    ]:
        doc = read(text)
        assert doc._.clauses
        assert sum(map(len, clauses(doc))) < 30 * len(text)


ODD = ["🙂", "\n", "\t", "\xa0", "\u200b", "\0"]
ENGLISH = """Mira Talvex she it who which that if not and or but , , . ( ) " ; 's said was is
founded by in of to the a firm chemist based buy 2010"""
CHINESE = """林曉嵐 青禾公司 他 其 的 了 是 被 把 由 在 于 如果 或 并 没有 认为 创办 位于 市长
一种 后 ， ， 、 。 ； （ ） 《 》 「 」 · 又称 2010年 Orlin"""
WORDS = {"en": ENGLISH.split() + ODD, "zh": CHINESE.split() + ODD}
INSERTED = {"en": {"is", "are", "was", "were", "a", "an", "in", "s"}, "zh": set("是的")}


@both_languages
@given(data=st.data())
def test_any_text_gives_parts_made_of_its_own_characters(lang, data):
    gap = " " if lang == "en" else ""
    sentences = st.lists(st.sampled_from(WORDS[lang]), min_size=4, max_size=30).map(gap.join)
    for doc in open_pipeline(lang).pipe(data.draw(st.lists(sentences, min_size=8, max_size=8))):
        assert len(set(doc._.triples)) == len(doc._.triples)
        parts = [(clause, clause.sent) for clause in doc._.clauses]
        parts += [(part, triple.sent) for triple in doc._.triples for part in triple]
        for part, sentence in parts:
            assert part.text.strip()
            assert all(sentence.start <= s.start < s.end <= sentence.end for s in part.spans)
            rest = part.text
            for start, end in part.offsets:
                assert doc.text[start:end] in rest
                rest = rest.replace(doc.text[start:end], " ", 1)
            added = "".join(c if c.isalnum() else " " for c in rest)
            assert set(added.split() if gap else added.replace(" ", "")) <= INSERTED[lang]


def test_nlp_evaluate_scores_both_components():
    nlp = open_pipeline("en")
    gold = nlp(TEXTS["en"])
    gold._.clauses, gold._.triples = gold._.clauses[:2], gold._.triples[:1]
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert [scores[key] for key in ("clause_p", "clause_r", "triple_p")] == pytest.approx(
        [0.5, 1, 0.25]
    )
