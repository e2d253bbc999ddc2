"""Reads everyday cases: short texts with slots for names, as data/everyday/README.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import DocreError
from ..formats.docred import label_names

KINDS = {
    "PER": ("man", "woman", "person"),
    "ORG": ("company", "organisation", "university", "party", "team", "band"),
    "LOC": ("city", "region", "country", "nationality", "river", "building"),
    "MISC": ("film", "book", "album", "song", "show", "game", "product", "award", "event", "war"),
    "TIME": ("year", "date"),
    "NUM": ("number",),
}
TYPE_OF_KIND = {kind: label for label, kinds in KINDS.items() for kind in kinds}

_SLOT = re.compile(r"\{([a-z])(?::(\w+))?(?:\.(short|first))?(?:=([^{}]+))?\}")


class Slot(NamedTuple):
    entity: str
    form: str
    """Which part of the name: full, short or first."""
    wording: str | None


class Claim(NamedTuple):
    head: str
    label: str
    tail: str


@dataclass
class Case:
    parts: list[str | Slot]
    kinds: dict[str, str]
    """Each entity's kind, or its type if the case spells out its name."""
    stated: list[list[Claim]]
    """Each fact, in all the ways that the labels can put it."""
    unstated: list[list[Claim]]


def read_cases(path: Path) -> Iterator[Case]:
    """The cases of a file, or of all the files in a folder."""
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield parse_case(line)
                except DocreError as error:
                    raise DocreError(f"{file}, line {number}: {error}") from error


def parse_case(line: str) -> Case:
    text, arrow, answers = line.rpartition(" => ")
    if not arrow:
        raise DocreError("A case is its text, then ' => ', then its facts or 'none'.")
    case = Case(*_parse_text(text.replace("\\n", "\n")), [], [])
    for answer in answers.split(";") if answers.strip() != "none" else ():
        facts = case.unstated if answer.strip().startswith("!") else case.stated
        facts.append([_parse_claim(way, case) for way in answer.strip(" !").split("|")])
    return case


def _parse_text(text: str) -> tuple[list[str | Slot], dict[str, str]]:
    parts: list[str | Slot] = []
    kinds: dict[str, str] = {}
    end = 0
    for match in _SLOT.finditer(text):
        entity, kind, form, wording = match.groups()
        if kind is not None and kinds.setdefault(entity, kind) != kind:
            raise DocreError(f"{entity!r} has two kinds.")
        if entity not in kinds or (kinds[entity] in KINDS) != (wording is not None):
            raise DocreError(f"{match[0]} needs a kind, or else a type and its wording.")
        if kinds[entity] not in TYPE_OF_KIND and kinds[entity] not in KINDS:
            raise DocreError(f"The kind {kind!r} is not one of {', '.join(TYPE_OF_KIND)}.")
        parts += [text[end : match.start()], Slot(entity, form or "full", wording)]
        end = match.end()
    parts.append(text[end:])
    if any("{" in part or "}" in part for part in parts if isinstance(part, str)):
        raise DocreError("A slot is malformed.")
    return parts, kinds


def _parse_claim(text: str, case: Case) -> Claim:
    head, _, rest = text.strip().partition(" ")
    label, _, tail = rest.rpartition(" ")
    if head == tail or not {head, tail} <= case.kinds.keys():
        raise DocreError(f"{text.strip()!r} must start and end with two of the case's entities.")
    if label not in label_names().values():
        raise DocreError(f"{label!r} is not one of DocRED's labels.")
    return Claim(head, label, tail)
