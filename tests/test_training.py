"""Training in Python."""

import math

import pytest
import torch
from helpers import STORY, facts, labelled_docs, pipeline, span, tiny_model_config
from spacy.training import Example

from spacy_docre import DocreError, Entity, Relation
from spacy_docre.nn.losses import incomplete_label_loss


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
    loss = incomplete_label_loss(true, labelled, torch.tensor([1.0, 0.0, 0.0]))
    assert loss.item() == pytest.approx(-math.log(hit) - math.log(1 - miss) + 80, abs=1e-3)
