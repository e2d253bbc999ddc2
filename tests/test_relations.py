"""The bundled model, from raw text."""

import itertools

import pytest
import spacy
from helpers import ARTICLE, FIRMS, STORY, facts, names, pairs, pipeline
from spacy.util import ignore_error

from spacy_docre import DocreError
from spacy_docre.formats.docred import label_names

TINY = ["", "\n \n", "\u200b", "It rained.", "Mira Okonde slept."]


@pytest.mark.parametrize("which", ["nlp", "stock_nlp"])
def test_finds_facts_within_and_across_sentences(which, request):
    doc = request.getfixturevalue(which)(ARTICLE)
    found = dict(zip(facts(doc), doc._.relations, strict=True))
    assert ("Marie Curie", "date of birth", "7 November 1867") in found
    birthplace = found["Marie Curie", "place of birth", "Warsaw"]
    assert any(
        sentence.text.startswith("She was born in Warsaw") for sentence in birthplace.evidence
    )
    assert all(type(r.score) is float and 0 < r.score <= 1 and r.evidence for r in found.values())


def test_relations_are_ordered_and_use_the_docs_entities(nlp):
    doc = nlp(ARTICLE)
    keys = [(r.head.mentions[0].start, r.tail.mentions[0].start, r.label) for r in doc._.relations]
    assert keys == sorted(set(keys))
    assert {r.head for r in doc._.relations} <= set(doc._.entities)


def test_labels_are_docreds_names(nlp):
    assert sorted(nlp.get_pipe("doc_relations").labels) == sorted(label_names().values())
    assert len(label_names()) == 96


def test_leaves_the_docs_own_annotations_alone(nlp, stock_nlp):
    doc = nlp(STORY)
    assert not doc.ents
    assert not doc.has_annotation("SENT_START")
    assert (
        stock_nlp(STORY).to_json()["ents"] == spacy.load("en_core_web_sm")(STORY).to_json()["ents"]
    )


def test_threshold_only_filters(nlp):
    loose, strict = (pipeline(threshold=value)(ARTICLE)._.relations for value in (0.1, 0.9))
    assert strict == [r for r in loose if r.score >= 0.9]
    assert 0 < len(strict) < len(nlp(ARTICLE)._.relations) < len(loose)


@pytest.mark.parametrize("text", TINY)
def test_tiny_docs_give_an_empty_list_in_silence(nlp, stock_nlp, text, capfd):
    assert nlp(text)._.relations == []
    assert stock_nlp(text)._.relations == []
    assert list(nlp.pipe([STORY, text, STORY]))[1]._.relations == []
    assert capfd.readouterr() == ("", "")


def test_a_fact_after_5000_tokens_keeps_its_offsets(nlp):
    filler = "It rained all day and nobody went out. " * 560
    doc = nlp(filler + "Mira Okonde founded Talvex.")
    assert len(doc) > 5000
    assert pairs(doc) == {frozenset(("Mira Okonde", "Talvex"))}
    assert [e.mentions[0].start_char - len(filler) for e in doc._.entities] == [0, 20]
    assert doc._.relations[0].evidence[0].text == "Mira Okonde founded Talvex."


def test_300_entities_are_all_scored(nlp):
    firsts = ["Mira", "Joren", "Tessa", "Anil", "Zoë", "Kofi", "Lena", "Omar", "Ines", "Paul"]
    lasts = [
        "".join(parts)
        for parts in itertools.product(
            *[
                ["Bar", "Kel", "Dor", "Vin", "Mos"],
                ["an", "ol", "ig", "ut", "em"],
                ["son", "berg", "ski", "ton", "dahl", "ini"],
            ]
        )
    ]
    people = [f"{first} {last}" for first, last in zip(itertools.cycle(firsts), lasts)]
    doc = nlp.make_doc(" ".join(f"{who} was born in {1800 + i}." for i, who in enumerate(people)))
    doc.ents = [
        spacy.tokens.Span(doc, start + a, start + b, label, kb_id=f"{label}{start}")
        for start in range(0, len(doc), 7)
        for a, b, label in ((0, 2, "PERSON"), (5, 6, "DATE"))
    ]
    doc = pipeline(mentions="ents", threshold=0.001)(doc)
    assert len(doc._.entities) == 300
    assert set(facts(doc)) >= {
        (who, "date of birth", str(1800 + i)) for i, who in enumerate(people)
    }


def test_an_entity_is_linked_across_a_long_doc(nlp):
    others = " ".join(f"{firm} opened in {1900 + i}." for i, firm in enumerate(FIRMS * 40))
    doc = nlp(f"Mira Okonde was born in Lagos. {others} Mira Okonde died in Oslo.")
    assert ["Mira Okonde", "Mira Okonde"] in names(doc)


def test_a_doc_past_the_limit_is_refused():
    with pytest.raises(DocreError, match=r"18 tokens.*`max_length`.*10"):
        pipeline(max_length=10)(STORY)


@pytest.mark.parametrize("batch_size", [1, 8])
def test_a_batch_gives_what_single_docs_give(nlp, batch_size):
    texts = [ARTICLE, "", STORY, "It rained.", ARTICLE * 2, STORY]
    for text, doc in zip(texts, nlp.pipe(texts, batch_size=batch_size), strict=True):
        alone = nlp(text)
        assert (doc.text, facts(doc)) == (text, facts(alone))
        scores = [r.score for r in alone._.relations]
        assert [r.score for r in doc._.relations] == scores


def test_input_is_streamed(nlp):
    counter = itertools.count()
    endless = (STORY for _ in counter)
    assert next(nlp.pipe(endless, batch_size=4))._.relations
    assert next(counter) <= 4


def test_a_failing_doc_takes_no_other_with_it():
    nlp = pipeline(max_length=20)
    nlp.set_error_handler(ignore_error)
    assert [doc.text for doc in nlp.pipe([STORY, ARTICLE, "It rained."])] == [STORY, "It rained."]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Brandt runs Talvex.\n",
        "\tZoë Brandt\truns Talvex.",
        "Zoë Brandt\u00a0runs\u00a0Talvex.",
        "Zoë Brandt \u200b runs Talvex.",
        "\ufeffZoë Brandt\u200b runs \u200bTalvex.",
        "Zoë Brandt\r\nruns Talvex.",
    ],
)
def test_white_space_changes_nothing(text):
    nlp = pipeline(threshold=0.0)
    doc, clean = nlp(text), nlp("Zoë Brandt runs Talvex.")
    assert doc.text == text
    assert [entity.text for entity in doc._.entities] == ["Zoë Brandt", "Talvex"]
    assert facts(doc) == facts(clean) != []
    assert [r.score for r in doc._.relations] == [r.score for r in clean._.relations]


def test_a_break_that_could_end_a_heading_keeps_the_facts(nlp):
    assert facts(nlp("Zoë Brandt runs\r\nTalvex.")) == facts(nlp("Zoë Brandt runs Talvex.")) != []


@pytest.mark.parametrize("odd", ["\u0301", "\ufffd", "x" * 5000, "a/" * 2000], ids=len)
def test_a_token_with_no_pieces_or_very_many_shifts_nothing(nlp, odd):
    doc = nlp(f"It said {odd} then . {STORY}")
    assert ("Mira Okonde", "place of birth", "Lagos") in facts(doc)


def test_a_mention_does_not_cross_a_blank_line(nlp):
    doc = nlp("Mira Okonde\n\nMira Okonde was born in Lagos.")
    assert all("\n" not in text for entity in names(doc) for text in entity)
    assert all("\n" not in sentence.text for r in doc._.relations for sentence in r.evidence)


def test_evidence_stays_short_in_a_text_with_no_full_stops(nlp):
    doc = nlp(ARTICLE.replace(".", " ;").replace("\n", "") * 3)
    assert max(len(sentence) for r in doc._.relations for sentence in r.evidence) <= 256


def test_equal_words_do_not_confuse_entities(nlp):
    doc = nlp("Orlin Bank hired Orlin. Orlin Bank is in Vessby. Orlin Bank is based in Vessby.")
    starts = {e.text: [mention.start for mention in e.mentions] for e in doc._.entities}
    assert starts["Orlin Bank"] == [0, 5, 11]
    assert starts["Vessby"] == [9, 16]
    assert len(facts(doc)) == len(set(facts(doc)))
    assert all(r.head != r.tail for r in doc._.relations)
    located = [r for r in doc._.relations if (r.head.text, r.tail.text) == ("Orlin Bank", "Vessby")]
    assert located
    assert all("Vessby" in r.evidence[0].text for r in located)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"mentions": "entity"}, r"mentions='entity'.*\"spans:KEY\""),
        ({"mentions": "spans:"}, "spans:KEY"),
        ({"threshold": 50}, "from 0 to 1"),
        ({"attribute": "my facts"}, "no valid name"),
        ({"model": {"name": "nope"}}, "'nope'.*en_docred"),
    ],
)
def test_a_wrong_setting_names_the_fix(config, message):
    with pytest.raises(DocreError, match=message):
        pipeline(**config)


def test_another_language_is_refused(nlp):
    german = spacy.blank("de")
    with pytest.raises(DocreError, match=r"'en'.*'de'"):
        german.add_pipe("doc_relations")
    with pytest.raises(DocreError, match=r"'en'.*'de'"):
        nlp.get_pipe("doc_relations")(german("Mira wohnt in Oslo."))
