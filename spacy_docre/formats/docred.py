"""DocRED and Re-DocRED: a JSON list of tokenised documents."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from ..errors import DocreError
from .record import Record, RecordEntity, RecordRelation
from .text_files import read_text


def label_names() -> dict[str, str]:
    """The name of each of DocRED's Wikidata properties."""
    table = resources.files(__package__).joinpath("docred_labels.json")
    names: dict[str, str] = json.loads(table.read_bytes())
    return names


def read_docred(path: Path) -> Iterator[Record]:
    """A record's text is its words joined by spaces. Known property ids become their names."""
    try:
        documents = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise DocreError(f"{path} is not DocRED's JSON: {error}") from error
    if not isinstance(documents, list):
        raise DocreError(f"{path} is not DocRED's JSON, which is a list of documents.")
    names = label_names()
    for number, document in enumerate(documents, start=1):
        try:
            yield _record_of(document, names)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            raise DocreError(
                f"{path}, document {number}: not in DocRED's form ({error!r}). It needs title, "
                "sents and vertexSet, with each sent_id and pos inside the text."
            ) from error


def _record_of(document: dict[str, Any], names: dict[str, str]) -> Record:
    position = 0
    word_offsets: dict[tuple[int, int], tuple[int, int]] = {}
    sentences = {}
    for i, words in enumerate(document["sents"]):
        start = position
        for j, word in enumerate(words):
            word_offsets[i, j] = position, position + len(word)
            position += len(word) + 1
        if words:
            sentences[i] = start, position - 1

    def offsets_of(mention: dict[str, Any]) -> tuple[int, int]:
        sentence, (start, end) = mention["sent_id"], mention["pos"]
        return word_offsets[sentence, start][0], word_offsets[sentence, end - 1][1]

    entities = [
        RecordEntity(
            [offsets_of(mention) for mention in mentions],
            str(Counter(mention["type"] for mention in mentions).most_common(1)[0][0]),
        )
        for mentions in document["vertexSet"]
    ]
    relations = None
    if "labels" in document:
        relations = [
            RecordRelation(
                int(label["h"]),
                int(label["t"]),
                names.get(label["r"], str(label["r"])),
                [sentences[i] for i in label.get("evidence", [])],
            )
            for label in document["labels"]
        ]
    text = " ".join(word for words in document["sents"] for word in words)
    return Record(str(document["title"]), text, entities, relations, list(sentences.values()))
