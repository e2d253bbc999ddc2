"""Names of each kind, drawn from the training documents or made up from their parts."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from .cases import TYPE_OF_KIND
from .samples import Sample

NAME_WORD = re.compile(r"\b[A-Z][^\W\d_]{2,}\b")

# An entity is of the first kind whose type it has, and one of whose roles it plays. A role is a
# label, with ">" before it for the head of such a fact, and "<" for the tail.
_ROLES = {
    "university": "<educated at",
    "party": "<member of political party",
    "team": "<member of sports team,>league",
    "band": "<performer",
    "company": "<manufacturer,<developer,<publisher,<production company,<record label,<subsidiary,"
    "<parent organization,>subsidiary,>owned by,>product or material produced",
    "organisation": "<member of,<employer,>chairperson,>founded by,>headquarters location",
    "country": "<country,<country of citizenship,<country of origin",
    "river": ">mouth of the watercourse",
    "city": "<place of birth,<place of death,<headquarters location,<capital,<residence",
    "region": ">contains administrative territorial entity",
    "building": ">owned by,>operator,>inception",
    "award": "<award received",
    "war": "<conflict",
    "show": ">original network",
    "film": ">director,>cast member",
    "game": ">platform",
    "product": ">manufacturer,>developer",
    "book": ">author",
    "song": ">lyrics by,>composer",
    "album": ">performer",
    "event": ">participant,>point in time",
}
_NATIONALITY = re.compile(r"(\w+ )?\w+(ian|can|ean|ish|ese|French|Dutch|Greek|Swiss|erman|eli)")
_FIRM_WORDS = (
    *("Group", "Systems", "Bank", "Labs", "Holdings", "Ltd", "Inc.", "Corp", "Energy", "Foods"),
    *("Motors", "Media", "Capital", "Logistics", "Robotics", "Partners", "Industries", "Software"),
    *("Health", "Steel", "GmbH", "Technologies", "& Co", "Analytics", "Airways"),
)
_COINED_ENDINGS = ["", "", "", "ex", "ix", "ia", "on", "a", "o", "is", "ium", "ly", "tech", "co"]
_RARE_DOCUMENTS = 2


class Name(NamedTuple):
    full: str
    short: str
    first: str


class NamePools:
    def __init__(self, samples: Iterable[Sample]) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        self._kinds: dict[tuple[str, str], str] = {}
        distinct = {sample.text: sample for sample in samples}.values()
        counts = Counter(word for one in distinct for word in set(re.findall(r"\w+", one.text)))
        rare: dict[str, set[str]] = defaultdict(set)
        for sample in distinct:
            self._add_names(sample)
            for group in sample.groups:
                text = " ".join(sample.text[start:end] for start, end in group.offsets)
                rare[group.label].update(
                    word
                    for word in NAME_WORD.findall(text)
                    if counts[word] <= _RARE_DOCUMENTS and word.lower() not in counts
                )
        self._rare_by_type = {label: sorted(words) for label, words in rare.items() if words}
        self.rare_words = frozenset().union(*rare.values())
        self._all_rare = sorted(self.rare_words) or ["Name"]

    def _add_names(self, sample: Sample) -> None:
        roles = defaultdict(set)
        for fact in sample.answers.facts or ():
            roles[fact.head].add(f">{fact.label}")
            roles[fact.tail].add(f"<{fact.label}")
        for number, group in enumerate(sample.groups):
            name = sample.text[slice(*group.offsets[0])]
            if not re.fullmatch(r"[A-Z][\w ]+", name):
                continue
            kinds = (
                kind
                for kind, wanted in _ROLES.items()
                if TYPE_OF_KIND[kind] == group.label and roles[number] & set(wanted.split(","))
            )
            kind = next(kinds, None)
            if kind == "country" and _NATIONALITY.fullmatch(name):
                kind = "nationality"
            elif group.label == "PER" and name.count(" ") == 1:
                kind = _gender_in(sample.text) if group.offsets[0][0] == 0 else "person"
            if kind is not None:
                self._names[kind].append(name)
                self._kinds[group.label, name] = kind

    def kind_of(self, label: str, name: str) -> str | None:
        return self._kinds.get((label, name))

    def rare_word(self, rng: Random, label: str) -> str:
        """A real one, or a splice of two, which no model has seen."""
        first, second = rng.choices(self._rare_by_type.get(label, self._all_rare), k=2)
        if rng.random() < 0.5:
            return first
        return first[: rng.randint(2, 4)] + second[-rng.randint(2, 4) :].lower()

    def draw(self, rng: Random, kind: str) -> Name:
        label = TYPE_OF_KIND[kind]
        if label in ("TIME", "NUM"):
            return Name(*[_figure(rng, kind)] * 3)
        if label == "PER":
            known = self._real(rng, kind if rng.random() < 0.9 else "person").split()[0]
            first = known if rng.random() < 0.85 else self.rare_word(rng, label)
            last = rng.choice([self._real(rng, "person").split()[-1], self.rare_word(rng, label)])
            return Name(f"{first} {last}", last, first)
        name = self._real(rng, kind)
        if kind == "company" and rng.random() < 0.75:
            stem = rng.choice([self.rare_word(rng, label), self.rare_word(rng, "PER")])
            if ending := rng.choice(_COINED_ENDINGS):
                stem = stem[: rng.randint(4, 6)].rstrip("aeiouy") + ending
            name = rng.choice([stem, f"{stem} {rng.choice(_FIRM_WORDS)}"])
        elif kind in ("city", "region", "product") and rng.random() < 0.3:
            name = self.rare_word(rng, "LOC")
        words = name.removeprefix("The ").split()
        short = words[-1] if words[1:2] == ["of"] else words[0]
        return Name(name, short, short)

    def _real(self, rng: Random, kind: str) -> str:
        return rng.choice(self._names.get(kind) or self._all_rare)


def _gender_in(biography: str) -> str:
    he, she = (len(re.findall(rf"\b(?i:{words})\b", biography)) for words in ("he|his", "she|her"))
    return "man" if he > 2 * she else "woman" if she > 2 * he else "person"


def _figure(rng: Random, kind: str) -> str:
    year = rng.choice([rng.randint(1850, 2030), rng.randint(1990, 2030)])
    number, day = rng.randint(1, 12), rng.randint(1, 28)
    month = calendar.month_name[number]
    dates = [f"{day} {month} {year}", f"{month} {day}, {year}"] * 2 + [f"{month} {year}"]
    dates += [f"{month} {day}", f"{day} {month}", f"{year}-{number:02}-{day:02}"]
    counts = [str(rng.randint(2, 99)), f"{rng.randint(1, 99) * 10 ** rng.randint(1, 3):,}"]
    return rng.choice({"year": [str(year)], "date": dates, "number": counts}[kind])
