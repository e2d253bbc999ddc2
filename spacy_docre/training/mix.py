"""Builds the training and dev corpora from a sparsely and a fully labelled one."""

import random
from pathlib import Path

import typer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotations.gold import Annotations, read_annotations
from ..annotations.storage import write_relations
from ..errors import DocreError
from ..formats.corpus import read_corpus, write_corpus
from .rules import complete, mine_rules


def mix(
    sparse: Path,
    full: Path,
    output: Path,
    dev_size: int = 100,
    full_weight: int = 2,
    min_confidence: float = 0.7,
) -> None:
    """Write OUTPUT/train.spacy and OUTPUT/dev.spacy.

    Dev is drawn from FULL. The rest of FULL is repeated in train, and gives the rules that
    complete SPARSE.
    """
    vocab = Vocab()
    full_docs = read_corpus(full, vocab)
    if not 0 < dev_size < len(full_docs):
        raise DocreError(f"{full} has {len(full_docs)} documents. Set dev_size below that.")
    random.Random(0).shuffle(full_docs)
    dev, train = full_docs[:dev_size], full_docs[dev_size:]
    rules = mine_rules((_annotations_of(doc, full) for doc in train), min_confidence)

    taken = {doc.text for doc in full_docs}
    sparse_docs = [doc for doc in read_corpus(sparse, vocab) if doc.text not in taken]
    before = after = 0
    for doc in sparse_docs:
        gold = _annotations_of(doc, sparse)
        relations = complete(gold, rules, min_confidence)
        write_relations(doc, relations, complete=False, undirected=gold.undirected)
        before, after = before + len(gold.relations), after + len(relations)

    n_train = write_corpus(output / "train.spacy", sparse_docs + train * full_weight)
    write_corpus(output / "dev.spacy", dev)
    n_rules = sum(map(len, rules.values()))
    typer.echo(f"{n_rules} rules took {sparse} from {before:,} facts to {after:,}.")
    typer.echo(f"Wrote {n_train:,} training and {len(dev)} dev documents to {output}.")


def _annotations_of(doc: Doc, path: Path) -> Annotations:
    annotations = read_annotations(doc)
    if annotations is None:
        raise DocreError(f"{path} has a document with no labels. Use a labelled file.")
    return annotations
