"""`.spacy` files."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotations.gold import read_annotations
from ..errors import DocreError


def read_corpus(path: Path, vocab: Vocab) -> list[Doc]:
    if not path.is_file():
        raise DocreError(f"{path} does not exist. Make it with `spacy-docre convert`.")
    try:
        return list(DocBin(store_user_data=True).from_disk(path).get_docs(vocab))
    except (ValueError, zlib.error) as error:
        raise DocreError(
            f"{path} is no .spacy file. Make one with `spacy-docre convert`."
        ) from error


def read_gold_corpus(path: Path, vocab: Vocab) -> list[Doc]:
    docs = read_corpus(path, vocab)
    if not any(gold and gold.relations for gold in map(read_annotations, docs)):
        raise DocreError(f"{path} holds no relations. Use a labelled corpus.")
    return docs


def write_corpus(path: Path, docs: Iterable[Doc]) -> int:
    """Gives the number of docs."""
    corpus = DocBin(docs=docs, store_user_data=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    corpus.to_disk(path)
    return len(corpus)
