"""Builds a record from labelled spans and links between them, as annotation tools store them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..features.words import Offsets
from .offsets import Quoted, offset_repairer
from .record import Record, RecordEntity, RecordRelation, Source

_SAME_ENTITY = frozenset({"coref", "coreference", "equiv", "alias", "same_as", "sameas", "same as"})


class Mention(NamedTuple):
    key: Hashable
    """Mentions with one key are one entity, and links name entities by it."""
    span: Quoted
    label: str
    is_pronoun: bool = False


@dataclass
class Draft:
    source: Source
    id: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
    kb_ids: dict[Hashable, str] = field(default_factory=dict)
    undirected: set[str] = field(default_factory=set)
    _same: list[tuple[Hashable, Hashable]] = field(default_factory=list)
    _links: list[tuple[Hashable, Hashable, str, Sequence[Quoted]]] = field(default_factory=list)

    def add(self, key: Hashable, span: Quoted, label: str, *, is_pronoun: bool = False) -> None:
        span = Quoted(int(span.start), int(span.end), span.text)
        self.mentions.append(Mention(key, span, str(label).strip(), is_pronoun))

    def link(
        self, head: Hashable, tail: Hashable, label: str, evidence: Sequence[Quoted] = ()
    ) -> None:
        """Add a relation. One whose label means coreference joins its ends instead."""
        label = label.strip()
        if means_same_entity(label):
            self._same.append((head, tail))
        else:
            self._links.append((head, tail, label, evidence))

    def finish(self) -> Record:
        from networkx.utils import UnionFind

        groups = UnionFind()
        for pair in self._same:
            groups.union(*pair)
        first_with_id: dict[str, Hashable] = {}
        for key, kb_id in self.kb_ids.items():
            groups.union(first_with_id.setdefault(kb_id, key), key)

        members: dict[Hashable, list[tuple[Mention, Offsets]]] = {}
        evidence = dict.fromkeys(span for *_, spans in self._links for span in spans)
        # Evidence need not end with a word, so only a quote can show that it is misplaced.
        checkable = [m.span for m in self.mentions] + [span for span in evidence if span.text]
        repair = offset_repairer(self.text, checkable, self.source)
        for mention in self.mentions:
            if offsets := repair(mention.span, "mention"):
                members.setdefault(groups[mention.key], []).append((mention, offsets))
        places = {root: i for i, root in enumerate(members)}
        repaired = {span: repair(span, "evidence") for span in evidence}
        relations = [
            RecordRelation(
                places.get(groups[head]),
                places.get(groups[tail]),
                label,
                [offsets for span in spans if (offsets := repaired[span])],
            )
            for head, tail, label, spans in self._links
        ]
        entities = [self._entity_of(part) for part in members.values()]
        return Record(self.source, self.id, self.text, entities, relations, [], self.undirected)

    def _entity_of(self, members: list[tuple[Mention, Offsets]]) -> RecordEntity:
        names = [offsets for mention, offsets in members if not mention.is_pronoun]
        pronouns = [offsets for mention, offsets in members if mention.is_pronoun]
        label = Counter(mention.label for mention, _ in members).most_common(1)[0][0]
        kb_id = max(self.kb_ids.get(mention.key, "") for mention, _ in members)
        # An entity needs a mention, so one that is never named keeps its pronouns as such.
        return RecordEntity(names or pronouns, label, kb_id, pronouns if names else [])


def means_same_entity(label: str) -> bool:
    return label.casefold() in _SAME_ENTITY
