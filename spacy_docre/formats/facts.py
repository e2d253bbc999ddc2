"""Relations and open triples in one shape, and which of their ends are the same thing."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from .results import EntityData, Quote, Result

_POINTING = re.compile(
    r"(?:I|[Yy]ou|[Hh]e|[Ss]he|[Ii]t|[Ww]e|[Tt]hey|[Mm]e|[Hh]im|us|[Tt]hem|[Ww]ho|[Ww]hich)$"
    r"|(?:[Mm]y|[Yy]our|[Hh]is|[Hh]er|[Ii]ts|[Oo]ur|[Tt]heir|[Tt]h(?:is|at|ese|ose))\b"
    r"|[我你您他她它其这這该該此]|那(?:[个個些里裡]|$)|自己"
)


class Node(NamedTuple):
    name: str
    type: str = ""
    kb_id: str = ""
    scope: str = ""
    """Where a phrase such as "she" or "her firm" stands. It means another thing anywhere else."""

    @property
    def id(self) -> str:
        """The same for one `kb_id`, or else for one name and type, in any document and any run."""
        name = unicodedata.normalize("NFKC", self.name).casefold()
        key = (self.kb_id,) if self.kb_id else (name, self.type, self.scope)
        return "n" + hashlib.blake2b(ascii(key).encode(), digest_size=10).hexdigest()


class Fact(NamedTuple):
    kind: str
    """Either "relation" or "triple"."""
    head: Node
    label: str
    tail: Node
    score: float | None
    evidence: list[Quote]


def node_of(entity: EntityData) -> Node:
    return Node(entity["text"], entity["label"], entity["kb_id"])


def facts_in(result: Result) -> Iterator[Fact]:
    """The relations, then the triples. A phrase that names an entity stands for it."""
    nodes = {entity["id"]: node_of(entity) for entity in result["entities"]}
    for r in result["relations"]:
        head, tail = nodes[r["head_id"]], nodes[r["tail_id"]]
        yield Fact("relation", head, r["label"], tail, r["score"], r["evidence"])

    def node_for(phrase: str, entity: str | None, spans: list[Quote]) -> Node:
        if entity is not None:
            return nodes[entity]
        if not _POINTING.match(phrase):
            return Node(phrase)
        return Node(phrase, scope=f"{result['id']}:{spans[0]['start'] if spans else ''}")

    for t in result.get("triples", ()):
        head = node_for(t["subject"], t["subject_id"], t["subject_spans"])
        tail = node_for(t["object"], t["object_id"], t["object_spans"])
        yield Fact("triple", head, t["predicate"], tail, None, [t["sentence"]])
