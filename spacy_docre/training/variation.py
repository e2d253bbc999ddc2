"""Ways to vary a sample, so that a model learns to read and not to recall."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ..ml.queries import Answers, Fact, Group
from .cases import TYPE_OF_KIND, Case, Claim
from .name_pools import NAME_WORD, Name, NamePools
from .samples import Edit, Sample, join

_MAX_FILLER_WORDS = 440


def fill_case(case: Case, rng: Random, pools: NamePools | None) -> Sample:
    """Entities are numbered in the order of `case.kinds`. Spelled-out names need no pools."""
    names: dict[str, Name] = {}
    for entity, kind in case.kinds.items():
        if pools is not None and kind in TYPE_OF_KIND:
            drawn = (pools.draw(rng, kind) for _ in range(5))
            taken = {part for name in names.values() for part in name}
            names[entity] = next(filter(taken.isdisjoint, drawn), None) or pools.draw(rng, kind)
    groups = {key: Group([], TYPE_OF_KIND.get(kind, kind)) for key, kind in case.kinds.items()}
    text = ""
    for part in case.parts:
        if isinstance(part, str):
            text += part
            continue
        wording = part.wording or getattr(names[part.entity], part.form)
        groups[part.entity].offsets.append((len(text), len(text) + len(wording)))
        text += wording
    number = {entity: i for i, entity in enumerate(groups)}
    claims = [claim for ways in case.stated for claim in ways]
    facts = [Fact(number[head], number[tail], label, 1.0, []) for head, label, tail in claims]
    return Sample(text, list(groups.values()), Answers(facts, certain=True))


def chain_cases(first: Case, second: Case, rng: Random) -> Case:
    """One case, in which the second goes on about some of the first's entities.

    Two are shared only if neither case denies anything, since the cases could then disagree.
    """
    free = [key for key, kind in first.kinds.items() if kind in TYPE_OF_KIND]
    rng.shuffle(free)
    room = 1 if first.unstated or second.unstated else 2
    keys: dict[str, str] = {}
    for key, kind in second.kinds.items():
        same = [old for old in free if first.kinds[old] == kind and old not in keys.values()]
        keys[key] = same[0] if same and room else f"{key}{len(first.parts)}"
        room -= keys[key] in same
    parts = [p if isinstance(p, str) else p._replace(entity=keys[p.entity]) for p in second.parts]
    stated, unstated = (
        [[Claim(keys[head], label, keys[tail]) for head, label, tail in ways] for ways in facts]
        for facts in (second.stated, second.unstated)
    )
    return Case(
        [*first.parts, " " if str(first.parts[-1]).endswith(".") else "\n\n", *parts],
        first.kinds | {keys[key]: kind for key, kind in second.kinds.items()},
        first.stated + stated,
        first.unstated + unstated,
    )


def swap_rare_words(sample: Sample, rng: Random, pools: NamePools) -> Sample:
    """Give people and small places new names. The facts stay true."""
    swaps = {
        word: pools.rare_word(rng, group.label)
        for group in sample.groups
        for start, end in group.offsets
        for word in NAME_WORD.findall(sample.text[start:end])
        if word in pools.rare_words
    }
    found = NAME_WORD.finditer(sample.text)
    return sample.edited((*match.span(), swaps[match[0]]) for match in found if match[0] in swaps)


def swap_entities(sample: Sample, rng: Random, pools: NamePools) -> Sample:
    """Replace some entities with others of their kind. Only a teacher can label the result."""
    edits: list[Edit] = []
    share = rng.uniform(0.2, 0.9)
    for group in sample.groups:
        wordings = [sample.text[start:end] for start, end in group.offsets]
        kind = pools.kind_of(group.label, wordings[0])
        if kind is not None and rng.random() < share:
            name = pools.draw(rng, kind)
            for offsets, wording in zip(group.offsets, wordings, strict=True):
                edits.append((*offsets, name.short if wording in wordings[0][1:] else name.full))
    return sample.edited(edits).without_facts()


def keep_sentences(sample: Sample, kept: Sequence[int]) -> Sample:
    """There is no opinion on a fact unless all its evidence is known to be left."""
    starts = [0, *(start for start, _ in sample.sentences[1:]), len(sample.text)]
    cuts = [(starts[i], starts[i + 1], "") for i in range(len(starts) - 1) if i not in kept]
    cut = sample.edited(cuts)
    facts = sample.answers.facts and [
        after if 0 < len(before.evidence) == len(after.evidence) else after._replace(score=-1)
        for before, after in zip(sample.answers.facts, cut.answers.facts or (), strict=True)
    ]
    return replace(cut, answers=cut.answers._replace(facts=facts))


def excerpt(sample: Sample, rng: Random) -> Sample:
    """A first sentence names its subject, as a short text that stands alone does."""
    first = rng.choice([0, rng.randrange(len(sample.sentences))])
    return keep_sentences(sample, range(first, first + rng.randint(1, 3)))


def bury(sample: Sample, rng: Random, fillers: Sequence[str]) -> Sample:
    """Put it among sentences that name nothing. Some repeat one phrase, as boilerplate does."""
    pool = rng.choices(fillers, k=rng.choice([1, 1, 3, 30]))
    if rng.random() < 0.4:
        pool = [" ".join([*sentence.split()[:-1][: rng.randint(2, 8)], "."]) for sentence in pool]
    mean_length = sum(len(sentence.split()) for sentence in pool) / len(pool)
    length = rng.choice([rng.randint(10, 60), rng.randint(10, _MAX_FILLER_WORDS)])
    parts = [
        Sample(text, [], Answers([], certain=True))
        for text in rng.choices(pool, k=int(length / mean_length))
    ]
    parts.insert(rng.choice([len(parts), rng.randint(0, len(parts))]), sample)
    return join(parts, " ")


def retype(sample: Sample, rng: Random) -> Sample:
    """Now and then in one case, wrapped, or with stray line breaks, as people type."""
    text, chance = sample.text, rng.random()
    if chance < 0.07:
        text = text.lower()
    elif chance < 0.08:
        text = text.upper()
    elif chance < 0.09:
        text = re.sub(r"(?<= )[a-z]", lambda match: match[0].upper(), text)
    elif chance < 0.12 and "\n" not in text:
        text = textwrap.fill(text, rng.randint(25, 80), break_on_hyphens=False)
    elif chance < 0.16:
        text = re.sub(" ", lambda _: "\n" if rng.random() < 0.08 else " ", text)
    return replace(sample, text=text) if len(text) == len(sample.text) else sample
