import json
import sys

import pytest
import spacy
from helpers import FIRMS, PEOPLE, TOWNS, labelled_docs, pipeline, read_docs, tiny_model_config
from hypothesis import settings
from spacy.tokens.underscore import Underscore
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_docre.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture(scope="session")
def stock_nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("doc_relations")
    return nlp


@pytest.fixture(autouse=True)
def _restore_extensions():
    before = dict(Underscore.doc_extensions)
    yield
    Underscore.doc_extensions.clear()
    Underscore.doc_extensions.update(before)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a one-layer BERT of random weights, so that training needs no download."""
    from transformers import BertConfig, BertModel, BertTokenizer

    words = " ".join([*PEOPLE, *FIRMS, *TOWNS, "founded lives in it rained ."]).lower().split()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    fix_random_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(tiny_encoder):
    """A tiny pipeline that has overfitted ten docs, and their examples."""
    fix_random_seed(0)
    nlp = pipeline(model=tiny_model_config(tiny_encoder))
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in labelled_docs(nlp, 10)]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.005, use_averages=False)
    for step in range(150):
        nlp.update(examples[step % 5 :: 5], sgd=optimizer)
    return nlp, examples


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `spacy-docre` in this process. Gives the exit status, the output and the errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-docre", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return (1, out, err + code) if isinstance(code, str) else (code, out, err)

    return run


@pytest.fixture
def convert(cli, tmp_path):
    """Converts a text, a JSON value, or files by name. Gives the status, the docs and the notes."""

    def run(content=None, *options, files=None):
        source, output = tmp_path / "in.json", tmp_path / "out.spacy"
        if files is None:
            source.write_text(content if isinstance(content, str) else json.dumps(content))
        else:
            source = tmp_path / "in"
            for name, text in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(text.encode())
        code, _, errors = cli("convert", source, output, *options)
        return code, read_docs(output) if output.exists() else None, errors

    return run
