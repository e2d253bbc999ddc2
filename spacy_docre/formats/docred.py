"""DocRED and Re-DocRED: tokenised documents in JSON, and the file that their leaderboard takes."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any

from ..annotations.objects import Relation
from .record import Record, RecordEntity, RecordRelation, Source


@cache
def label_names() -> dict[str, str]:
    """The name of each of DocRED's Wikidata properties."""
    table = resources.files(__package__).joinpath("docred_labels.json")
    names: dict[str, str] = json.loads(table.read_bytes())
    return names


def is_docred(item: dict[str, Any]) -> bool:
    return {"sents", "vertexSet"} <= item.keys()


def read_docred(item: dict[str, Any], source: Source) -> Record:
    """The text is the words joined by spaces. Known property ids become their names."""
    position = 0
    word_offsets: dict[tuple[int, int], tuple[int, int]] = {}
    sentences = {}
    for i, words in enumerate(item["sents"]):
        start = position
        for j, word in enumerate(words):
            word_offsets[i, j] = position, position + len(word)
            position += len(word) + 1
        sentences[i] = start, max(start, position - 1)

    def offsets_of(mention: dict[str, Any]) -> tuple[int, int]:
        sentence, (start, end) = mention["sent_id"], mention["pos"]
        if not {(sentence, start), (sentence, end - 1)} <= word_offsets.keys():
            raise ValueError(f"sent_id {sentence!r} and pos {mention['pos']} are not in the text")
        return word_offsets[sentence, start][0], word_offsets[sentence, end - 1][1]

    entities = [
        RecordEntity(
            [offsets_of(mention) for mention in mentions],
            str(Counter(mention["type"] for mention in mentions).most_common(1)[0][0]),
        )
        for mentions in item["vertexSet"]
    ]
    relations = None
    if "labels" in item:
        relations = [
            RecordRelation(
                int(label["h"]),
                int(label["t"]),
                label_names().get(label["r"], str(label["r"])),
                [sentences[i] for i in label.get("evidence", [])],
            )
            for label in item["labels"]
        ]
    text = " ".join(word for words in item["sents"] for word in words)
    return Record(source, str(item["title"]), text, entities, relations, list(sentences.values()))


def submission_rows(record: Record, relations: Iterable[Relation]) -> list[dict[str, Any]]:
    """Rows of result.json. Each entity's kb_id must be its place in the record."""
    properties = {name: key for key, name in label_names().items()}
    return [
        {
            "title": record.id,
            "h_idx": int(relation.head.kb_id),
            "t_idx": int(relation.tail.kb_id),
            "r": properties.get(relation.label, relation.label),
            "evidence": [
                i
                for i, (start, end) in enumerate(record.sentences)
                if any(a < end and start < b for a, b in relation.evidence_offsets)
            ],
        }
        for relation in relations
    ]
