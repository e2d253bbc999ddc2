"""Docs on their way from one `.spacy` file, through a run, to another."""

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import DocreError
from .results import Result


def pack_doc(doc: Doc) -> bytes:
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def unpack_doc(packed: bytes, vocab: Vocab) -> Doc:
    return next(DocBin().from_bytes(packed).get_docs(vocab))


def doc_field(doc: Doc, identifier: str) -> str:
    """The doc with its id, as the `doc` of a result."""
    named = doc.copy()
    named.user_data["id"] = identifier
    return base64.b64encode(pack_doc(named)).decode()


def read_docs(data: bytes, name: str) -> Iterator[tuple[str, str, Doc]]:
    """Each doc's id and place, and the doc."""
    try:
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), start=1):
            place = f"{name}:{number}"
            yield str(doc.user_data.get("id", place)), place, doc
    except Exception as error:
        # spaCy does not check what it unpacks, so damage can raise an error of any kind.
        raise DocreError(f"{name} is no .spacy file, or is damaged.") from error


def write_doc_bin(results: Iterable[Result], path: Path) -> None:
    merged = DocBin(store_user_data=True)
    for result in results:
        if "doc" not in result:
            raise DocreError(
                "JSON Lines hold no tokens. Use `spacy-docre convert` for a training corpus, or "
                "`spacy-docre extract` with -o FILE.spacy."
            )
        merged.merge(DocBin(store_user_data=True).from_bytes(base64.b64decode(result["doc"])))
    merged.to_disk(path)
