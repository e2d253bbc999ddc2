"""What holds for any input."""

import itertools

import numpy as np
from helpers import ARTICLE, pipeline
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_docre.features.mentions import Mentions
from spacy_docre.features.names import Names
from spacy_docre.features.passages import MAX_ENTITIES, MAX_WORDS, cut_passages
from spacy_docre.features.pieces import cut_windows
from spacy_docre.features.words import Words
from spacy_docre.formats.text_files import TextFiles

pieces_of_text = st.one_of(
    st.sampled_from([*ARTICLE.split(","), "\n\n", "\r\n", "\u200b", "\t", "🙂", "青岚", "[SEP]"]),
    st.text(max_size=8),
)
texts = st.lists(pieces_of_text, max_size=10).map("".join)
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
