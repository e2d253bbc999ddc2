"""The encoders, graph layers and classifiers that a config can combine."""

from collections import Counter
from math import log

import numpy as np
import pytest
import spacy
import torch
from helpers import facts, labelled_docs, pipeline, span, tiny_model_config
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_docre import DocreError, Entity, Relation
from spacy_docre.features.cues import hashed_cues
from spacy_docre.features.mentions import Mentions
from spacy_docre.features.words import Words
from spacy_docre.nn.bilinear import BlockBilinear
from spacy_docre.nn.compact import CompactEncoder
from spacy_docre.nn.encoder import TransformerEncoder, build_transformer
from spacy_docre.nn.graph import GCN, N_EDGE_TYPES, MultiGCN
from spacy_docre.nn.prominence import Prominence


def block(architecture, /, **settings):
    return {"@architectures": f"spacy_docre.{architecture}.v1", **settings}


def overfit(nlp, steps=120):
    fix_random_seed(0)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in labelled_docs(nlp, 4)]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.005, use_averages=False)
    for step in range(steps):
        nlp.update([eg.copy() for eg in examples[step % 2 :: 2]], sgd=optimizer)
    return [example.reference for example in examples]


def assert_learns_and_survives_compiling(nlp, cli, folder):
    references = overfit(nlp)
    nlp.to_disk(folder / "trained")
    assert cli("compile", folder / "trained", folder / "fast")[0] == 0
    for one in (nlp, spacy.load(folder / "trained"), spacy.load(folder / "fast")):
        docs = one.pipe(reference.text for reference in references)
        assert list(map(facts, docs)) == list(map(facts, references))
    exact, fast = (scores_of_a_longer_text(folder / name) for name in ("trained", "fast"))
    assert fast == pytest.approx(exact, abs=0.2)
    assert fast


def scores_of_a_longer_text(folder):
    """Compiling must not fix the number of words."""
    nlp = spacy.load(folder)
    component = nlp.get_pipe("doc_relations")
    component.mentions, component.threshold = "entities", 0.0
    doc = nlp.make_doc("Rain . " * 25)
    doc._.entities = [Entity([doc[i : i + 1]], "TOWN") for i in (0, 2)]
    return [relation.score for relation in nlp(doc)._.relations]


def test_the_papers_model(tiny_encoder, cli, tmp_path):
    model = tiny_model_config(
        tiny_encoder,
        encoder=block("BiLSTMEncoder", embeddings=str(tiny_encoder), width=32, mask_rate=0.0),
        graph=block("GCN", width=32, layers=2, type_dropout=0.0),
        classifier=block("BilinearClassifier", width=16),
    )
    assert_learns_and_survives_compiling(pipeline(model=model), cli, tmp_path)


def entity_model(folder):
    encoder = block("EntityEncoder", name=str(folder), window=64, learn_rate_scale=1.0)
    classifier = block("PairClassifier", width=24, depth=1, prominence=True, cue_buckets=512)
    return tiny_model_config(folder, encoder=encoder | {"mask_rate": 0.0}, classifier=classifier)


def test_the_model_that_reads_entities(tiny_encoder, cli, tmp_path):
    assert_learns_and_survives_compiling(pipeline(model=entity_model(tiny_encoder)), cli, tmp_path)


def test_attention_biases_tell_what_corefers_and_survive_compiling(tiny_encoder, cli, tmp_path):
    nlp = pipeline(model=entity_model(tiny_encoder))
    overfit(nlp, steps=0)
    encoder = nlp.get_pipe("doc_relations").shim.network.encoder.eval()
    window = {"pieces": torch.arange(9) + 3, "shapes": torch.ones(9, dtype=torch.long)}
    window |= {
        "first_pieces": torch.tensor([1, 2, 5, 7]),
        "last_pieces": torch.tensor([1, 4, 6, 7]),
    }
    window["word_types"] = torch.tensor([1, 0, 1, 1])

    def read(entities):
        return encoder(**window, word_entities=torch.tensor(entities)).detach()

    torch.testing.assert_close(read([1, 0, 1, 2]), read([1, 0, 2, 2]))
    for weights in (*encoder.biases, encoder.layers[0].merge.weight):
        torch.nn.init.normal_(weights)
    exact = read([1, 0, 1, 2])
    torch.testing.assert_close(exact, read([7, 0, 7, 3]))
    difference = (exact - read([1, 0, 2, 2])).abs().max()

    nlp.to_disk(tmp_path / "trained")
    assert cli("compile", tmp_path / "trained", tmp_path / "fast")[0] == 0
    compiled = spacy.load(tmp_path / "fast").get_pipe("doc_relations").shim.compiled
    window["word_entities"] = torch.tensor([1, 0, 1, 2])
    (fast,) = compiled("encoder", {name: value.numpy() for name, value in window.items()})
    assert (exact - torch.as_tensor(fast)).abs().max() < difference / 5


def test_the_cue_model_learns_by_itself_and_is_averaged_in(tiny_encoder):
    nlp = pipeline(model=entity_model(tiny_encoder), threshold=0.6)
    (reference, *_) = overfit(nlp)
    for weights in nlp.get_pipe("doc_relations").shim.network.scorer.output.parameters():
        torch.nn.init.zeros_(weights)
    assert facts(nlp(reference.text)) == facts(reference)


def test_cues_are_the_words_near_mentions_whatever_their_case():
    def cues(text):
        words = Words.from_doc(spacy.blank("en")(text))
        mentions = Mentions(np.array([0, 2]), np.array([1, 3]), np.array([0, 1]))
        return set(map(tuple, hashed_cues(words, mentions, 2**30).tolist()))

    known = cues("Mira founded Talvex in 1990 alone")
    assert known == cues("MIRA Founded talvex in 1990 too")
    pairs = Counter(row[:2] for row in known)
    assert pairs == {(0, 0): 4, (1, 1): 6, (0, 1): 2, (1, 0): 2}
    changed = known - cues("Mira left Talvex in 1990 alone")
    assert Counter(row[:2] for row in changed) == dict.fromkeys(pairs, 1)


def test_a_model_with_cues_keeps_what_it_knew_when_it_gains_a_label(tiny_encoder):
    nlp = pipeline(model=entity_model(tiny_encoder), threshold=0.0)
    (reference, *_) = overfit(nlp, steps=10)
    nlp.get_pipe("doc_relations").mentions = "entities"

    def scores():
        return {
            (r.head.text, r.label, r.tail.text): r.score for r in nlp(reference.copy())._.relations
        }

    before, grown = scores(), reference.copy()
    first = grown._.relations[0]
    grown._.relations = [*grown._.relations, Relation(first.head, first.tail, "advises")]
    nlp.initialize(lambda: [Example(grown, grown)])
    after = scores()
    assert len(after) > len(before)
    assert {fact: after[fact] for fact in before} == pytest.approx(before, abs=1e-5)


def test_prominence_counts_mentions_and_sentences():
    # Entities 0 and 1 are of one type. The last entity and the last sentence are padding.
    members = torch.tensor([[1.0, 1, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0]])
    sentences = torch.tensor([[1.0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]])
    layer, seen = Prominence(3), []
    for part in (layer.entity_roles, layer.together):
        part.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    assert layer(torch.tensor([1, 1, 2, 1]), members, torch.eye(4, 3), sentences).isfinite().all()
    entities, pairs = seen
    assert entities[0].tolist() == pytest.approx([log(3), 1, 3 / 4, log(2), 1, 1, 1, 1, 1])
    assert entities[1].tolist() == pytest.approx([0, 1 / 3, 1 / 4, log(2), 0, 1, 2 / 3, 2 / 3, 0])
    assert pairs[0, 2].tolist() == pytest.approx([log(2), 1, 1, 1 / 2, 0])
    assert not pairs[0, 1].any()


def listening_to_tok2vec(_folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": {"depth": 1, "width": 32, "embed_size": 200}})
    return nlp, {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}


def listening_to_a_transformer(folder):
    pytest.importorskip("spacy_transformers")
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": str(folder)}})
    listener = {"@architectures": "spacy-transformers.TransformerListener.v1"}
    return nlp, {**listener, "pooling": {"@layers": "reduce_mean.v1"}}


@pytest.mark.parametrize("build", [listening_to_tok2vec, listening_to_a_transformer])
def test_a_listener_trains_the_encoder_that_it_shares(build, tiny_encoder, cli, tmp_path):
    nlp, listener = build(tiny_encoder)
    encoder = block("Tok2VecEncoder", tok2vec=listener, width=32)
    model = tiny_model_config(tiny_encoder, encoder=encoder)
    nlp.add_pipe("doc_relations", config={"model": model})
    assert_learns_and_survives_compiling(nlp, cli, tmp_path)

    shared = nlp.pipeline[0][1]
    assert shared.listening_components == ["doc_relations"]
    before = shared.model.to_bytes()
    nlp.update([Example(nlp.make_doc(d.text), d) for d in labelled_docs(nlp, 2)], sgd=Adam(0.01))
    assert shared.model.to_bytes() != before


def test_a_model_that_did_not_learn_mentions_needs_entities(tiny_encoder):
    nlp = pipeline(model=tiny_model_config(tiny_encoder, learn_mentions=False))
    (reference, *_) = overfit(nlp)
    with pytest.raises(DocreError, match='mentions="entities"'):
        nlp(reference.text)
    nlp.get_pipe("doc_relations").mentions = "entities"
    assert facts(nlp(reference.copy())) == facts(reference)


def test_pairs_too_many_sentences_apart_are_not_related(tiny_encoder):
    nlp = pipeline(model=tiny_model_config(tiny_encoder, max_sentence_gap=1), threshold=0.0)
    (reference, *_) = overfit(nlp, steps=0)
    nlp.get_pipe("doc_relations").mentions = "entities"
    related = {frozenset((r.head.label, r.tail.label)) for r in nlp(reference)._.relations}
    assert related == {frozenset(("PERSON", "FIRM")), frozenset(("PERSON", "TOWN"))}


@pytest.mark.parametrize("kind", ["GCN", "MultiGCN"])
@pytest.mark.parametrize(("edges", "matters"), [(None, True), (["self"], False)])
def test_a_parse_matters_only_through_its_edges(tiny_encoder, kind, edges, matters):
    model = tiny_model_config(tiny_encoder, graph=block(kind, width=8, edges=edges))
    nlp = pipeline(model=model, threshold=0.0)
    (reference, *_) = overfit(nlp, steps=0)
    nlp.get_pipe("doc_relations").mentions = "entities"
    words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    heads = [words.index(".", i) for i in range(len(words))]
    parsed = Doc(nlp.vocab, words, spaces, heads=heads, deps=["dep"] * len(words))
    parsed._.entities = reference._.entities
    plain, with_parse = ([r.score for r in nlp(doc)._.relations] for doc in (reference, parsed))
    assert (plain != pytest.approx(with_parse, abs=1e-6)) == matters


def test_an_unknown_edge_type_is_named(tiny_encoder):
    with pytest.raises(DocreError, match=r"'syntax'.*reverse_dependency"):
        pipeline(model=tiny_model_config(tiny_encoder, graph=block("GCN", edges=["syntax"])))


def dense_gcn(layer, words, adjacent):
    for linear in layer.layers:
        matrices = linear.weight.view(layer.width, N_EDGE_TYPES, layer.width)
        words = (torch.einsum("ijk,ekd,jd->ie", adjacent, matrices, words) + linear.bias).relu()
    return words


def dense_multi_gcn(layer, words, adjacent):
    width, heads = layer.width, layer.heads
    summed = torch.einsum("ijk,ed,jd->ike", adjacent, layer.by_type.weight, words)
    typed = (summed + layer.by_type.bias).relu()
    queries, keys = (f(typed).unflatten(2, (heads, -1)) for f in (layer.query, layer.key))
    logits = torch.einsum("ikzd,jkzd->zijk", queries, keys) / (width // heads) ** 0.5
    hidden = [
        torch.einsum("ijk,ekd,jd->ie", weights, linear.weight.view(width, -1, width), words)
        + linear.bias
        for weights, linear in zip(logits.softmax(-1) * adjacent, layer.by_head, strict=True)
    ]
    return layer.output(torch.cat(hidden, dim=1).relu())


def assert_same_values_and_gradients(ours, literal, inputs):
    torch.testing.assert_close(ours, literal)
    gradients = [torch.autograd.grad(output.square().sum(), inputs) for output in (ours, literal)]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize(("kind", "dense"), [(GCN, dense_gcn), (MultiGCN, dense_multi_gcn)])
def test_graph_layers_equal_the_papers_dense_form(kind, dense, size):
    torch.manual_seed(size)
    layer = kind(8, size).double()
    words = torch.randn(6, 8, dtype=torch.double, requires_grad=True)
    adjacent = (torch.rand(6, 6, N_EDGE_TYPES) < 0.3).double()
    edges = adjacent.nonzero()[:, [1, 0, 2]]
    sparse = layer(words, edges, torch.ones(len(edges)))
    inputs = [words, *layer.parameters()]
    assert_same_values_and_gradients(sparse, dense(layer, words, adjacent), inputs)


def test_the_bilinear_classifier_equals_the_papers_form():
    torch.manual_seed(0)
    layer = BlockBilinear(4, 2, n_labels=3).double()
    entities, table = (torch.randn(size).double().requires_grad_() for size in ((5, 4), (7, 2)))
    distances = torch.randint(7, (5, 5))
    top = torch.cat([layer.entity_entity, layer.entity_distance], dim=2)
    bottom = torch.cat([layer.distance_entity, layer.distance_distance], dim=2)
    heads = torch.cat([entities[:, None].expand(-1, 5, -1), table[distances]], dim=-1)
    literal = torch.nn.functional.bilinear(
        heads, heads.transpose(0, 1), torch.cat([top, bottom], dim=1), layer.bias
    )
    inputs = [entities, table, *layer.parameters()]
    assert_same_values_and_gradients(layer(entities, table, distances), literal, inputs)


def test_a_compact_encoder_starts_as_its_bert(tiny_encoder):
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(tiny_encoder).to_diff_dict()
    bert = build_transformer(config, str(tiny_encoder))
    compact = CompactEncoder(config, [[2, 32]], mask_id=4, mask_rate=0)
    compact.copy_bert(bert)
    places = torch.arange(9)
    window = {"pieces": places + 3, "shapes": places % 5 + 1}
    window |= {"first_pieces": places, "last_pieces": places}
    stock = TransformerEncoder(bert, mask_id=4, mask_rate=0, dropout=False).eval()
    torch.testing.assert_close(compact(**window), stock(**window))


def test_chinese_trains_on_words_cut_by_pkuseg(tiny_encoder, tmp_path):
    stock = spacy.load("zh_core_web_sm")
    folder = stock.path / "tokenizer/pkuseg_model"
    config = {"nlp": {"tokenizer": {"segmenter": "pkuseg"}}}
    nlp = spacy.blank("zh", config=config)
    nlp.config["initialize"]["tokenizer"] = {"pkuseg_model": str(folder)}
    encoder = block("BiLSTMEncoder", embeddings=str(tiny_encoder), width=32, mask_rate=0.0)
    nlp.add_pipe(
        "doc_relations", config={"model": tiny_model_config(tiny_encoder, encoder=encoder)}
    )
    nlp.add_pipe("doc_graph")
    gold = stock.make_doc("工人住在上海。")
    worker, town = Entity([span(gold, "工人")], "人"), Entity([span(gold, "上海")], "地")
    gold._.relations = [Relation(worker, town, "住在")]
    fix_random_seed(0)
    nlp.initialize(lambda: [Example(gold, gold)])
    optimizer = Adam(0.005)
    for _ in range(60):
        nlp.update([Example(nlp.make_doc(gold.text), gold)], sgd=optimizer)
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(gold.text)
    assert len(doc._.graph.edges("self")) == len(doc) < len(doc.text)
    assert facts(doc) == [("工人", "住在", "上海")]
