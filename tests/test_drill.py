"""The parts that the bundled model is trained with: cases, variation, pruning and checkpoints."""

from random import Random

import pytest
import torch
from helpers import ROOT, labelled_docs, pipeline, tiny_model_config
from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.en import English
from spacy.training import Example

from spacy_docre import DocreError
from spacy_docre.training import variation
from spacy_docre.training.cases import parse_case, read_cases
from spacy_docre.training.name_pools import NamePools
from spacy_docre.training.pruning import Pruning
from spacy_docre.training.samples import Sample
from spacy_docre.training.stream import BatchMaker
from spacy_docre.training.trainer import Trainer

EVERYDAY = ROOT / "data/everyday"
SAMPLES = list(map(Sample.of_doc, labelled_docs(English(), 6)))


def wordings(sample):
    return [[sample.text[start:end] for start, end in group.offsets] for group in sample.groups]


def test_no_case_to_measure_on_is_trained_on():
    def frames(path):
        return {
            tuple(part if isinstance(part, str) else "" for part in case.parts)
            for case in read_cases(EVERYDAY / path)
        }

    train, dev, test = map(frames, ("train", "dev.txt", "test.txt"))
    assert len(train) > 5000
    assert not dev & test
    # The plainest frames, such as "X founded Y.", occur to any two writers.
    assert len(test & train) < 0.05 * len(test)


def test_a_case_is_filled_with_names_and_gives_its_stated_facts():
    text = "{a:woman} left {b:ORG=Quarn}.\\n{a.short} runs {c:company}."
    line = f"{text} => a employer c; !b founded by a"
    sample = variation.fill_case(parse_case(line), Random(0), NamePools(SAMPLES))
    (full, short), (quarn,), (firm,) = wordings(sample)
    assert sample.text == f"{full} left Quarn.\n{short} runs {firm}."
    assert (full.split()[-1], quarn) == (short, "Quarn")
    assert [fact[:3] for fact in sample.answers.facts] == [(0, 2, "employer")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{a:man} slept.", "' => '"),
        ("{a:cat} slept. => none", "'cat'"),
        ("{a} slept. => none", "needs a kind"),
        ("{a:man slept. => none", "malformed"),
        ("{a:man} met {b:man}. => a met b", "'met' is not"),
        ("{a:man} slept. => a spouse b", "two of the case's entities"),
    ],
)
def test_a_faulty_case_is_named(tmp_path, line, message):
    (tmp_path / "cases.txt").write_text(f"# A comment\n{line}\n")
    with pytest.raises(DocreError, match=f"line 2: .*{message}"):
        list(read_cases(tmp_path))


@given(st.sampled_from(SAMPLES), st.integers(0, 999))
def test_variation_keeps_mentions_on_their_words(sample, seed):
    rng, pools = Random(seed), NamePools(SAMPLES)
    buried = variation.retype(variation.bury(sample, rng, ["It rained all day ."]), rng)
    assert str(wordings(buried)).lower().replace("\\n", " ") == str(wordings(sample)).lower()

    (full, short), *_ = wordings(variation.swap_rare_words(sample, rng, pools))
    assert full.split()[-1] == short

    last = variation.keep_sentences(sample, [2])
    assert last.text == sample.text[sample.sentences[2][0] :]
    assert wordings(last) == [wordings(sample)[0][1:], [], wordings(sample)[2]]
    targets = {fact.label: fact.score for fact in last.answers.facts}
    assert targets == {"founded": -1, "sits on board of": -1, "住在": 1}


def pruning_trainer(tiny_encoder):
    torch.manual_seed(0)
    model = tiny_model_config(tiny_encoder)
    model["encoder"]["@architectures"] = "spacy_docre.CompactEncoder.v1"
    nlp = pipeline(model=model)
    nlp.initialize(lambda: [Example(doc, doc) for doc in labelled_docs(nlp, 6)])
    shim = nlp.get_pipe("doc_relations").shim
    shim.network.eval()
    (batch,) = BatchMaker(nlp, [shim], 1000).batches(SAMPLES, [False] * 6)
    return Trainer(shim, None, Pruning(shim.network.encoder, 1, 16), steps=10, rate=0.01), batch


def test_cutting_closed_heads_and_units_changes_no_vector(tiny_encoder):
    trainer, batch = pruning_trainer(tiny_encoder)
    for _ in range(10):
        trainer.step([batch])
    gated = trainer.network.encoder.read(**batch["windows"][0]["inputs"])
    assert trainer.pruning.cut() == [[1, 16]]
    torch.testing.assert_close(trainer.network.encoder.read(**batch["windows"][0]["inputs"]), gated)


def test_a_checkpoint_gives_the_steps_that_an_unbroken_run_takes(tiny_encoder, tmp_path):
    (unbroken, batch), (resumed, _) = pruning_trainer(tiny_encoder), pruning_trainer(tiny_encoder)
    for _ in range(3):
        unbroken.step([batch])
    unbroken.save(tmp_path / "checkpoint")
    resumed.load(tmp_path / "checkpoint")
    losses = [[trainer.step([batch]) for _ in range(4)] for trainer in (unbroken, resumed)]
    torch.testing.assert_close(*losses)
