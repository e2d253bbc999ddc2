"""What the model is asked, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ..features.words import Offsets


class Group(NamedTuple):
    """Mentions that are known to name one entity."""

    offsets: list[Offsets]
    label: str
    open: bool = False
    """Whether clustering may join it with other open groups. An open group has one mention."""


class Fact(NamedTuple):
    head: int
    tail: int
    label: str
    score: float
    evidence: list[Offsets]


@dataclass
class Query:
    doc: Doc
    groups: list[Group] | None
    """None has the model find the mentions."""
    threshold: float = 0.5


@dataclass
class Extraction:
    groups: list[Group]
    members: list[list[int]]
    """Each entity's groups."""
    labels: list[str]
    """Each entity's type."""
    facts: list[Fact]
