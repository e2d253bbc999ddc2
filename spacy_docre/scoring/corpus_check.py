"""Finds what in a corpus will go wrong in training."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..annotations.gold import read_annotations
from ..features.mentions import MAX_MENTION_LENGTH, Mentions
from ..features.passages import mention_runs
from ..features.words import Words

_RARE = 10
_NAMED = 5


@dataclass
class CorpusSummary:
    texts: list[str] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    unlabelled: list[str] = field(default_factory=list)
    """The ids of docs whose relations were never set."""
    unreachable: list[str] = field(default_factory=list)
    """A doc's id for each relation whose entities share no passage."""
    long_mentions: int = 0


def summarize(docs: Iterable[Doc]) -> CorpusSummary:
    summary = CorpusSummary()
    for number, doc in enumerate(docs, start=1):
        name = str(doc.user_data.get("id", f"document {number}"))
        summary.texts.append(doc.text)
        gold = read_annotations(doc)
        if gold is None:
            summary.unlabelled.append(name)
            continue
        summary.labels.update(relation.label for relation in gold.relations)
        summary.types.update(entity.label for entity in gold.entities)
        words = Words.from_doc(doc)
        mentions = Mentions.at(words, [entity.mention_offsets for entity in gold.entities])
        summary.long_mentions += int((mentions.ends - mentions.starts > MAX_MENTION_LENGTH).sum())
        passages_of: dict[object, set[int]] = {entity: set() for entity in gold.entities}
        for i, rows in enumerate(mention_runs(mentions)):
            for entity in mentions.entities[rows]:
                passages_of[gold.entities[entity]].add(i)
        apart = sum(passages_of[r.head].isdisjoint(passages_of[r.tail]) for r in gold.relations)
        summary.unreachable += [name] * apart
    return summary


def fatal_faults(train: CorpusSummary, dev: CorpusSummary | None) -> list[str]:
    """What would stop a run, or leave it with a score of 0."""
    faults = []
    for name, part in _parts(train, dev):
        if not part.labels:
            faults.append(f"The {name} data holds no relations. Export it with its relations.")
        elif len(part.unreachable) == part.labels.total():
            faults.append(f"No {name} relation has its entities near enough to be scored.")
    if train.unlabelled:
        faults.append(
            f"Training documents with no doc._.relations: {_some(train.unlabelled)}. "
            "Remove them, or set it to [] if they have none."
        )
    if dev and dev.labels and train.labels and not dev.labels.keys() & train.labels.keys():
        faults.append("The train and dev data share no label. Check the labels' spelling.")
    return faults


def lesser_faults(train: CorpusSummary, dev: CorpusSummary | None) -> list[str]:
    """What will lower the score, or make it look better than it is."""
    faults = []
    if rare := [label for label, count in train.labels.items() if count < _RARE]:
        faults.append(f"Labels with under {_RARE} examples, which is few to learn: {_some(rare)}.")
    if dev and (unseen := dev.labels.keys() - train.labels.keys()):
        faults.append(f"Labels found only in dev, which cannot be predicted: {_some(unseen)}.")
    if dev and (shared := set(dev.texts) & set(train.texts)):
        starts = _some(text[:40] for text in shared)
        faults.append(f"Texts in both train and dev inflate the score ({len(shared)}): {starts}.")
    for name, part in _parts(train, dev):
        if part.unreachable:
            faults.append(
                f"Relations in {name} whose entities are too far apart to be scored "
                f"({len(part.unreachable):,}), in: {_some(part.unreachable)}."
            )
        if part.long_mentions:
            faults.append(
                f"Mentions in {name} of over {MAX_MENTION_LENGTH} tokens ({part.long_mentions:,}) "
                "are found in raw text only with a higher max_mention_length."
            )
    return faults


def _parts(train: CorpusSummary, dev: CorpusSummary | None) -> list[tuple[str, CorpusSummary]]:
    return [("train", train), *([("dev", dev)] if dev else [])]


def _some(names: Iterable[str]) -> str:
    distinct = sorted(set(names))
    rest = f" and {len(distinct) - _NAMED} more" if len(distinct) > _NAMED else ""
    return ", ".join(map(repr, distinct[:_NAMED])) + rest
