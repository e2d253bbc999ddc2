"""A padded batch, as a GPU trains on, against one document at a time."""

import pytest
import torch
from helpers import labelled_docs, pipeline, tiny_model_config
from spacy.training import Example

from spacy_docre.ml.learning import gold_loss, run_batch
from spacy_docre.training.samples import Sample, join
from spacy_docre.training.stream import BatchMaker


def variants(folder):
    def encoder(kind, key="name"):
        return {"@architectures": f"spacy_docre.{kind}.v1", key: str(folder), "window": 64}

    return {
        "transformer": {},
        "compact": {"encoder": encoder("CompactEncoder")},
        "entity": {
            "encoder": encoder("EntityEncoder"),
            "classifier": {
                "@architectures": "spacy_docre.PairClassifier.v1",
                "prominence": True,
                "cue_buckets": 64,
            },
        },
        "paper": {
            "encoder": encoder("BiLSTMEncoder", "embeddings"),
            "graph": {"@architectures": "spacy_docre.GCN.v1", "layers": 2},
            "classifier": {"@architectures": "spacy_docre.BilinearClassifier.v1"},
        },
    }


@pytest.mark.parametrize("kind", variants(""))
def test_padding_changes_neither_the_loss_nor_its_gradient(tiny_encoder, kind):
    nlp = pipeline(model=tiny_model_config(tiny_encoder, **variants(tiny_encoder)[kind]))
    docs = labelled_docs(nlp, 24)
    nlp.initialize(lambda: [Example(doc, doc) for doc in docs])
    shim = nlp.get_pipe("doc_relations").shim
    parts = list(map(Sample.of_doc, docs))
    # The first has several windows and passages, and the last has no entities.
    samples = [
        join(parts, " "),
        join(parts[:2], " "),
        parts[2],
        parts[3].edited([(0, 999, "Rain")]),
    ]

    def loss_and_gradient(batch_tokens):
        shim.network.eval().zero_grad()
        batches = list(BatchMaker(nlp, [shim], batch_tokens).batches(samples, [False] * 4))
        loss = sum(
            gold_loss(run_batch(shim.network, shim.cfg, b["windows"][0], b["inputs"]), b["targets"])
            for b in batches
        )
        loss.backward()
        gradients = [p.grad.flatten() for p in shim.network.parameters() if p.grad is not None]
        return len(batches), loss, torch.cat(gradients)

    (n_alone, *alone), (n_together, *together) = loss_and_gradient(1), loss_and_gradient(10_000)
    assert (n_alone, n_together) == (4, 1)
    torch.testing.assert_close(together, alone, rtol=2e-3, atol=2e-3)
