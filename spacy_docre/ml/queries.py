"""What the model is asked, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ..features.arrays import Array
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
    threshold: float | None = None
    """None takes the one that was tuned for the model."""
    vectors: Array | None = None
    """A vector for each token, where a spaCy layer is the encoder."""


class Answers(NamedTuple):
    """What is known of a training doc. Facts number their entities as the query's groups do."""

    facts: list[Fact] | None
    """None if they are unknown. A fact's score is its target, and a negative one is no opinion."""
    complete: bool = True
    """Whether a fact that is not listed is false."""
    mentions: bool = True
    """Whether the groups are gold, and not a model's guess."""
    certain: bool = False
    """Whether the facts overrule a teacher."""


@dataclass
class Extraction:
    groups: list[Group]
    members: list[list[int]]
    """Each entity's groups."""
    labels: list[str]
    """Each entity's type."""
    facts: list[Fact]
