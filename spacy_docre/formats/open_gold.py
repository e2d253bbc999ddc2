"""Sentences with their right clauses or triples: JSON Lines, WikiSplit and BenchIE."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import DocreError
from .text_files import TextFiles

TextTriple = tuple[str, str, str]

_WIKISPLIT_BREAK = "<::::>"
_BENCHIE_SENTENCE = "sent_id:"
_BENCHIE_ARROW = "-->"
# Some published headers lack the arrow, the word or the right sentence number.
_BENCHIE_HEADER = re.compile(r"[\d\s]+(-->\s*Cluster[\d\s]*)?:")
_CHINESE = re.compile("[\u3400-\u9fff]")


@dataclass
class GoldSentence:
    """None means that the file does not say, and an empty list that there is nothing to find."""

    text: str
    clauses: list[str] | None = None
    triples: list[TextTriple] | None = None
    facts: list[list[TextTriple]] | None = None
    """BenchIE's facts, each with its wordings. Words in square brackets are optional."""
    id: str = ""


def read_open_gold(path: Path) -> list[GoldSentence]:
    """Read a file in the format that its first line shows."""
    content = TextFiles().read(path)
    lines = [
        (f"{path}:{number}", stripped)
        for number, line in enumerate(content.split("\n"), start=1)
        if (stripped := line.removeprefix("\ufeff").strip())
    ]
    first = lines[0][1] if lines else ""
    if first.startswith("{"):
        return [_json_sentence(place, line) for place, line in lines]
    if first.startswith(_BENCHIE_SENTENCE):
        return list(_benchie_sentences(lines))
    if _WIKISPLIT_BREAK in first:
        return [_wikisplit_sentence(place, line) for place, line in lines]
    raise DocreError(
        f'{path} holds no labelled sentences. Give JSON Lines with "text" and "clauses" or '
        '"triples", a WikiSplit file, or a BenchIE gold file.'
    )


def language_of(sentences: list[GoldSentence]) -> str:
    chinese = sum(bool(_CHINESE.search(sentence.text)) for sentence in sentences)
    return "zh" if 2 * chinese > len(sentences) else "en"


def _json_sentence(place: str, line: str) -> GoldSentence:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        raise DocreError(f"{place}: not JSON. Put one object on each line.") from None
    if not isinstance(row, dict) or not _is_text(row.get("text")):
        raise DocreError(f'{place}: expected an object with a "text" that is not blank.')
    clauses, triples = row.get("clauses"), row.get("triples")
    if clauses is None and triples is None:
        raise DocreError(f'{place}: nothing to compare with. Add "clauses" or "triples".')
    if clauses is not None and not (clauses and _are_texts(clauses)):
        raise DocreError(f'{place}: "clauses" must be a list of one or more texts.')
    if triples is not None:
        if not (isinstance(triples, list) and all(_are_texts(t) and len(t) == 3 for t in triples)):
            raise DocreError(f'{place}: "triples" must be a list of [subject, predicate, object].')
        triples = [tuple(triple) for triple in triples]
    return GoldSentence(row["text"], clauses, triples, id=place)


def _is_text(value: Any) -> bool:
    return (
        isinstance(value, str) and bool(value.strip()) and not re.search("[\ud800-\udfff]", value)
    )


def _are_texts(values: Any) -> bool:
    return isinstance(values, list) and all(map(_is_text, values))


def _wikisplit_sentence(place: str, line: str) -> GoldSentence:
    text, _, rest = line.partition("\t")
    clauses = [part.strip() for part in rest.split(_WIKISPLIT_BREAK)]
    is_quoted = text[0] == text[-1] == rest[:1] == rest[-1:] == '"'
    if "\t" in rest or not all(clauses) or _WIKISPLIT_BREAK in text or is_quoted:
        raise DocreError(
            f"{place}: expected a sentence, a tab, and its parts joined by {_WIKISPLIT_BREAK}, "
            "with no quotes around the columns."
        )
    return GoldSentence(text.strip(), clauses, id=place)


def _benchie_sentences(lines: list[tuple[str, str]]) -> Iterator[GoldSentence]:
    facts: list[list[TextTriple]] = []
    for place, line in lines:
        slots = [slot.strip() for slot in line.split(_BENCHIE_ARROW)]
        identifier, tab, text = line.removeprefix(_BENCHIE_SENTENCE).partition("\t")
        if line.startswith(_BENCHIE_SENTENCE) and tab:
            facts = []
            yield GoldSentence(_unspaced(text), facts=facts, id=identifier.strip())
        elif _BENCHIE_HEADER.fullmatch(line):
            facts.append([])
        elif len(slots) == 3 and facts:
            facts[-1].append((slots[0], slots[1], slots[2]))
        else:
            raise DocreError(
                f"{place}: expected 'sent_id:1', a tab and a sentence; '1--> Cluster 1:'; or, "
                "under that, 'subject --> relation --> object'."
            )


def _unspaced(text: str) -> str:
    """BenchIE puts a space between any two characters of its Chinese."""
    return text if text[1::2].strip() else text[::2]
