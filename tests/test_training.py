"""Training in Python."""

import gc
import math

import pytest
import spacy
import torch
from helpers import STORY, facts, labelled_docs, names, pipeline, span, tiny_model_config
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Adam

from spacy_docre import DocreError, Entity, Relation
from spacy_docre.nn.losses import binary_loss, logits_of_being_labelled


@pytest.fixture
def untrained(tiny_encoder):
    return pipeline(model=tiny_model_config(tiny_encoder))


def example(nlp, text, relations=()):
    reference = nlp.make_doc(text)
    reference._.relations = relations
    return Example(nlp.make_doc(text), reference)


def test_overfits_ten_docs_with_the_datas_own_labels(trained):
    nlp, examples = trained
    assert nlp.get_pipe("doc_relations").label_data == {
        "relations": ["founded", "sits on board of", "住在"],
        "entities": ["FIRM", "PERSON", "TOWN"],
        "undirected": [],
    }
    scores = nlp.evaluate([eg.copy() for eg in examples])
    assert [scores[f"rel_{name}f"] for name in ("", "strict_", "mention_", "evidence_")] == [1] * 4
    assert nlp(examples[0].text)._.entities == examples[0].reference._.entities


@pytest.mark.parametrize("graph", [None, {"@architectures": "spacy_docre.MultiGCN.v1"}])
@pytest.mark.parametrize("texts", [[], [""], ["\n \n", "It rained."], ["It rained. " * 60]])
def test_a_batch_with_no_pairs_gives_a_finite_loss(tiny_encoder, trained, texts, graph):
    nlp = pipeline(model=tiny_model_config(tiny_encoder, graph=graph))
    optimizer = nlp.initialize(lambda: trained[1])
    nlp.update([example(nlp, text) for text in texts], sgd=optimizer)
    assert 0 < nlp.update(trained[1][:2], sgd=optimizer)["doc_relations"] < math.inf


def test_data_with_no_relations_stops_before_the_first_step(untrained):
    with pytest.raises(DocreError, match="holds no relations"):
        untrained.initialize(lambda: [example(untrained, STORY)])


def test_a_doc_that_lost_its_labels_is_named(untrained, trained):
    untrained.initialize(lambda: trained[1])
    with pytest.raises(DocreError, match=r"Mira Okonde was born.*has no doc._.relations"):
        untrained.update([Example(untrained.make_doc(STORY), untrained.make_doc(STORY))])


def test_labels_can_be_given_or_added_until_the_size_is_fixed(untrained, trained):
    component = untrained.get_pipe("doc_relations")
    assert (component.add_label("supplies"), component.add_label("supplies")) == (1, 0)
    component.initialize(lambda: [], labels={"relations": ["founded"], "entities": ["FIRM"]})
    assert component.labels == ("supplies", "founded")
    with pytest.raises(DocreError, match="size is fixed"):
        component.add_label("owns")
    with pytest.raises(DocreError, match="no label 'sits on board of'"):
        untrained.update(trained[1])


def test_an_unknown_encoder_is_named(tmp_path, trained):
    nlp = pipeline(model=tiny_model_config(tmp_path / "nowhere"))
    with pytest.raises(DocreError, match=r"Cannot load the encoder.*nowhere"):
        nlp.initialize(lambda: trained[1])


def test_the_bundled_model_learns_new_labels():
    nlp = pipeline()
    *seen, unseen = [Example(nlp.make_doc(doc.text), doc) for doc in labelled_docs(nlp, 9)]
    optimizer = nlp.initialize(lambda: seen)
    for step in range(40):
        nlp.update(seen[step % 4 :: 4], sgd=optimizer)
    assert facts(nlp(unseen.text)) == facts(unseen.reference)


def test_gold_offsets_need_not_match_the_predicted_tokens(untrained):
    reference = untrained.make_doc("Mira founded Talvex.")
    mira, talvex = (Entity([span(reference, name)]) for name in ("Mira", "Talvex"))
    reference._.relations = [Relation(mira, talvex, "founded")]
    predicted = untrained.make_doc(reference.text)
    with predicted.retokenize() as retokenizer:
        retokenizer.merge(predicted[2:4])
    examples = [Example(predicted, reference)]
    optimizer = untrained.initialize(lambda: examples)
    losses = [untrained.update(examples, sgd=optimizer)["doc_relations"] for _ in range(10)]
    assert losses[-1] < losses[0]


def test_the_loss_for_incomplete_labels_is_that_of_the_product():
    true, labelled = torch.tensor([2.0, -1.0, 80.0]), torch.tensor([0.5, 3.0, 90.0])
    hit, miss, _ = (true.sigmoid() * labelled.sigmoid()).tolist()
    loss = binary_loss(logits_of_being_labelled(true, labelled), torch.tensor([1.0, 0.0, 0.0]))
    assert loss.item() == pytest.approx(-math.log(hit) - math.log(1 - miss) + 80, abs=1e-3)


def test_steps_leave_no_tensors_behind(untrained, trained):
    optimizer = untrained.initialize(lambda: trained[1])
    counts = []
    for _ in range(3):
        untrained.update(trained[1][:1], sgd=optimizer)
        gc.collect()
        counts.append(sum(type(value) is torch.Tensor for value in gc.get_objects()))
    assert counts[2] <= counts[1]


def test_undirected_labels_and_nested_mentions(untrained):
    reference = untrained.make_doc("Orlin Bank lives in Talvex .")
    bank, orlin, talvex = (
        Entity([span(reference, name)], label)
        for name, label in (("Orlin Bank", "FIRM"), ("Orlin", "PERSON"), ("Talvex", "FIRM"))
    )
    reference._.relations = [Relation(talvex, bank, "partner"), Relation(bank, orlin, "named for")]
    examples = [Example(untrained.make_doc(reference.text), reference)]
    component = untrained.get_pipe("doc_relations")
    labels = {"relations": ["named for", "partner"], "entities": ["FIRM", "PERSON"]}
    component.initialize(lambda: examples, labels={**labels, "undirected": ["partner"]})
    optimizer = Adam(0.005)
    for _ in range(80):
        untrained.update(examples, sgd=optimizer)
    doc = untrained(reference.text)
    assert names(doc) == [["Orlin"], ["Orlin Bank"], ["Talvex"]]
    assert facts(doc) == [("Orlin Bank", "named for", "Orlin"), ("Orlin Bank", "partner", "Talvex")]
    assert untrained.evaluate(examples)["rel_f"] == 1


def test_given_mentions_need_a_corpus_that_gives_them(tiny_encoder, trained, tmp_path):
    nlp = pipeline(model=tiny_model_config(tiny_encoder), mentions="entities")
    DocBin(docs=[eg.reference for eg in trained[1]]).to_disk(tmp_path / "train.spacy")
    with pytest.raises(DocreError, match=r"score would be 0.*GivenEntityCorpus"):
        nlp.initialize(lambda: spacy.training.Corpus(tmp_path / "train.spacy")(nlp))
    corpus = spacy.registry.readers.get("spacy_docre.GivenEntityCorpus.v1")(
        tmp_path / "train.spacy"
    )
    nlp.initialize(lambda: corpus(nlp))
    assert nlp.evaluate(corpus(nlp))["rel_mention_f"] == 1


def test_a_label_found_only_in_dev_gets_a_warning(trained):
    nlp, examples = trained
    dev = examples[0].copy()
    person, firm, _ = dev.reference._.entities
    dev.reference._.relations = [Relation(person, firm, "supplies")]
    with pytest.warns(UserWarning, match="supplies"):
        assert nlp.evaluate([dev])["rel_f"] == 0


def test_new_labels_and_types_leave_what_the_model_knew_of_the_others():
    def birthplace_score(nlp):
        doc = nlp.make_doc(STORY)
        doc._.entities = [Entity([span(doc, "Mira Okonde")], "PER"), Entity([span(doc, "Lagos")])]
        found = nlp(doc)._.relations
        return next(r.score for r in found if (r.label, r.tail.text) == ("place of birth", "Lagos"))

    nlp = pipeline(mentions="entities", threshold=0.0)
    component = nlp.get_pipe("doc_relations")
    labels = {"relations": ["place of birth", "supplies"], "entities": ["PERSON", "WIDGET"]}
    component.initialize(lambda: [], labels=labels)
    assert component.label_data == {**labels, "undirected": []}
    assert birthplace_score(nlp) > 0.8

    component.initialize(lambda: [], labels={"relations": ["supplies"], "entities": ["GADGET"]})
    assert component.labels == ("place of birth", "supplies")
    assert component.label_data["entities"] == ["GADGET"]
