# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""The neural simplifier and its baselines, on tiny networks."""

import pickle
import random

import pytest
import spacy
import srsly
import torch
from helpers import ROOT, python
from spacy.cli.train import train
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_docre import DocreError
from spacy_docre.annotations.statements import Clause

NETWORKS = ["unilm", "seq2seq", "pointer_generator", "bert_lstm"]
PEOPLE, FIRMS, TOWNS = ["林岚", "周远"], ["青禾", "白川"], ["北城", "南港"]
ROWS = [
    {"text": f"{a}创办{b}，迁往{c}。", "clauses": [f"{a}创办{b}。", f"{a}迁往{c}。"]}
    for a in PEOPLE
    for b in FIRMS
    for c in TOWNS
]


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    characters = sorted({character for row in ROWS for character in row["text"]} | set("甲乙丙丁"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{i}" for i in range(200)]
    folder = tmp_path_factory.mktemp("bert")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    fix_random_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 110}
    config = BertConfig(
        vocab_size=len(pieces),
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.1,
        **sizes,
    )
    BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


def simplifier(network, bert, nlp=None, **settings):
    nlp = nlp or spacy.blank("zh")
    model = {"@architectures": "spacy_docre.Rewriter.v1", "network": network, "name": bert}
    nlp.add_pipe("sentence_simplifier", config={"model": {**model, "width": 32, **settings}})
    return nlp


def examples_of(nlp, rows):
    docs = [nlp.make_doc(row["text"]) for row in rows]
    for doc, row in zip(docs, rows, strict=True):
        doc._.clauses = [Clause(text, doc[:]) for text in row["clauses"]]
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def clauses(doc):
    return [clause.text for clause in doc._.clauses]


@pytest.fixture(scope="module", params=NETWORKS)
def fitted(request, tiny_bert):
    fix_random_seed(0)
    nlp = simplifier(request.param, tiny_bert)
    examples = examples_of(nlp, ROWS)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01, use_averages=False)
    for _ in range(160):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_each_network_learns_its_corpus(fitted):
    docs = fitted.pipe(row["text"] for row in ROWS)
    assert [clauses(doc) for doc in docs] == [row["clauses"] for row in ROWS]
    assert fitted.evaluate(examples_of(fitted, ROWS))["clause_f"] == 1


def test_clauses_keep_the_script_and_point_into_the_doc(fitted):
    doc = fitted("好。林嵐創辦青禾，遷往北城。")
    assert clauses(doc)[-2:] == ["林嵐創辦青禾。", "林嵐遷往北城。"]
    assert [span.text for span in doc._.clauses[-1].spans] == ["林嵐", "遷往北城。"]


def test_a_batch_gives_what_single_calls_give(fitted):
    texts = [ROWS[0]["text"], "", "周远迁往南港。", ROWS[5]["text"] + ROWS[2]["text"], "\n \n"]
    assert [clauses(doc) for doc in fitted.pipe(texts)] == [clauses(fitted(t)) for t in texts]


def test_it_writes_only_the_sentence_and_function_words_and_keeps_negation(fitted):
    choose = random.Random(0).choices
    for text in ["".join(choose("林岚周远创办青禾甲乙不，🙂X", k=12)) + "。" for _ in range(10)]:
        written = "".join(clauses(fitted(text)))
        assert set(written) <= set(text + "。，、是的在有由被因此之中")
        assert ("不" in written) == ("不" in text)


def test_a_sentence_past_the_length_is_not_cut(fitted):
    text = "林岚创办青禾，" * 30 + "迁往北城。"
    assert clauses(fitted(text)) == [text]


def test_it_survives_disk_bytes_and_pickle(fitted, tmp_path):
    fitted.to_disk(tmp_path)
    from_bytes = simplifier("seq2seq", "").from_bytes(fitted.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(fitted))):
        assert clauses(copy(ROWS[3]["text"])) == ROWS[3]["clauses"]
    (tmp_path / "sentence_simplifier/model").write_bytes(b"broken")
    with pytest.raises(DocreError, match="damaged"):
        spacy.load(tmp_path)


def test_it_can_be_sourced_into_a_pipeline_with_open_triples(fitted):
    pytest.importorskip("zh_core_web_sm")
    nlp = spacy.load("zh_core_web_sm")
    nlp.add_pipe("sentence_simplifier", source=fitted)
    nlp.add_pipe("open_triples")
    doc = nlp(ROWS[0]["text"] + "长" * 200)
    assert clauses(doc) == [*ROWS[0]["clauses"], "长" * 200]
    assert doc._.triples[0].texts == ("林岚", "创办", "青禾")


def test_the_rules_take_what_the_network_has_no_room_for(tiny_bert):
    pytest.importorskip("zh_core_web_sm")
    nlp = simplifier("seq2seq", tiny_bert, spacy.load("zh_core_web_sm"), max_length=5)
    nlp.get_pipe("sentence_simplifier").initialize(lambda: examples_of(nlp, ROWS))
    nlp.add_pipe("open_triples")
    doc = nlp("林晓岚创办了Talvex，后来迁往青岚市。")
    assert clauses(doc) == ["林晓岚创办了Talvex。", "林晓岚后来迁往青岚市。"]
    assert len(doc._.triples) == 2


def test_unilm_is_bert_under_the_papers_mask_with_a_trimmed_vocabulary(tiny_bert):
    nlp = simplifier("unilm", tiny_bert)
    nlp.initialize(lambda: examples_of(nlp, ROWS))
    network = nlp.get_pipe("sentence_simplifier").model.shims[0].network
    assert network.pretrained.config.vocab_size < 100
    source, written = torch.tensor([[1, 30, 31, 2]]), torch.tensor([[1, 32, 33]])
    segments = torch.tensor([[0] * 4 + [1] * 3])
    sees = torch.ones(7, 7).tril().bool() | (segments == 0)
    whole = network.pretrained(
        input_ids=torch.cat([source, written], dim=1),
        token_type_ids=segments,
        attention_mask=sees[None, None],
    )
    assert torch.allclose(network(source, written), whole.logits[:, 4:].log_softmax(-1), atol=1e-5)


def test_bad_settings_and_data_name_the_fix(tiny_bert, tmp_path):
    with pytest.raises(DocreError, match="Use one of: unilm"):
        simplifier("gpt", tiny_bert)
    with pytest.raises(DocreError, match="is for Chinese"):
        simplifier("unilm", tiny_bert, spacy.blank("en"))
    nlp = simplifier("unilm", str(tmp_path / "nothing"))
    with pytest.raises(DocreError, match="no weights yet"):
        nlp("林岚迁往北城。")
    with pytest.raises(DocreError, match="holds no clauses"):
        nlp.initialize(lambda: [Example(nlp.make_doc("好"), nlp.make_doc("好"))])
    with pytest.raises(DocreError, match="Cannot load BERT"):
        nlp.initialize(lambda: examples_of(nlp, ROWS))


@pytest.mark.parametrize(
    "config", sorted(ROOT.glob("configs/zh_simplifier*.cfg")), ids=lambda p: p.stem
)
def test_each_config_trains_and_is_evaluated(config, tiny_bert, tmp_path, cli):
    corpus = tmp_path / "clauses.jsonl"
    srsly.write_jsonl(corpus, [*ROWS, {"text": "长" * 200, "clauses": ["长。"]}])
    model = "components.sentence_simplifier.model"
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": 2}
    train(
        config, tmp_path, overrides={**overrides, f"{model}.name": tiny_bert, f"{model}.width": 8}
    )
    code, out, _ = cli("evaluate", corpus, "--open", "--model", tmp_path / "model-last")
    assert code == 0
    assert "SARI" in out


def test_the_corpus_step_picks_long_sentences_with_several_entities(tmp_path):
    pytest.importorskip("zh_core_web_sm")
    wanted = "中國和美國的代表今天在北京舉行會談，討論兩國之間的貿易問題。"
    others = "中國和美國建交。這個問題已經討論了很久，大家還是沒有找到合適的解決辦法。"
    (tmp_path / "in.txt").write_text(others + wanted + wanted, encoding="utf-8")
    step = ["-m", "spacy_docre.training.simplifier", "pick", tmp_path / "in.txt"]
    assert python(*step, tmp_path / "out.jsonl", "--min-words", 10).returncode == 0
    assert [row["text"] for row in srsly.read_jsonl(tmp_path / "out.jsonl")] == [wanted]
