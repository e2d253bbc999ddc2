"""Reads triples off a Chinese clause.

The paper's steps: find the core verb, complete it with its complements, and take the whole
phrases on its two sides as subject and object.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..choices import Chooser, bundled_choosers
from ..tree import Fact, Item, Word
from . import lexicon
from .arguments import attribute_in, items_of, next_predicate, roles_in, trimmed
from .clauses import MODEL
from .predicate import Predicate, read_predicate, verb_votes
from .relatives import relative_clauses
from .segments import Segment, read_segment, read_segments
from .tokens import QUOTE
from .words import is_de, is_question

_MAX_DEPTH = 4
_VERBAL_PREPOSITIONS = ("在", "为", "作为", "到", "至")


def extract(words: list[Word]) -> list[Fact]:
    if is_question(words):
        return []
    starts = bundled_choosers(MODEL)["start"]
    return [fact for fact in _facts(words, read_segments(words, starts), starts) if all(fact)]


def _facts(words: list[Word], segments: list[Segment], starts: Chooser) -> Iterator[Fact]:
    limits = [word for s in segments if s.is_condition or s.is_source for word in _limit_in(s)]
    if len(segments) > 1 and (last := segments[-1]).is_attribution:
        yield Fact(last.subject, last.predicate.verb, trimmed(words[: last.words[0].i]))
        return
    topic: list[Word] = []
    fronted: list[list[Word]] = []
    for i, segment in enumerate(segments):
        predicate, subject = segment.predicate, trimmed(segment.subject or topic)
        is_last = i == len(segments) - 1
        if segment.kind == "noun" or segment.is_condition or segment.is_source:
            topic = segment.subject or topic
            continue
        if (
            predicate.reports
            and not predicate.rest
            and is_last
            and subject
            and subject[0].tag == QUOTE
        ):
            yield Fact(trimmed(subject[1:]), predicate.verb, subject[:1])
            return
        if segment.kind == "adverbial" or (segment.is_adverbial and not is_last):
            topic = segment.subject or topic
            fronted += [] if segment.tail else [segment.words]
            continue
        opening = segment.opening[: segment.start - len(segment.subject)]
        hedges = [word for word in [*opening, *subject[:1]] if word.text in lexicon.HEDGES]
        subject = [word for word in subject if word not in hedges]
        predicate.phrases += [*fronted, opening] if opening else fronted
        if predicate.main is None or predicate.skipped > 1 or segment.is_alternative:
            continue
        if not verb_votes(predicate.main) and predicate.main.text[-1] not in "于为有称":
            continue
        if predicate.reports or (not is_last and segments[i + 1].is_alternative):
            rest = words[predicate.verb[-1].i + 1 : segments[-1].words[-1].i + 1]
            before = [word for word in limits if word.i < predicate.main.i]
            yield Fact(subject, [*before, *hedges, *predicate.verb], trimmed(rest))
            return
        if subject and limits and not (predicate.rest or predicate.phrases):
            yield Fact(subject, [*hedges, *predicate.verb], limits)
        elif subject:
            for fact in _Statement(subject, predicate, starts).facts():
                yield fact._replace(predicate=[*limits, *hedges, *fact.predicate])
        topic, fronted = [], []


def _limit_in(segment: Segment) -> list[Word]:
    """In "A如果B", the condition is what follows A."""
    opens = segment.subject[:1] == segment.words[:1]
    rest = segment.words[len(segment.subject) :] if opens else []
    return rest if any(word.text in lexicon.CONDITIONS for word in rest) else segment.words


class _Statement:
    def __init__(
        self, subject: list[Word], predicate: Predicate, starts: Chooser, depth: int = 0
    ) -> None:
        assert predicate.main is not None
        self.subject, self.predicate, self.starts, self.depth = subject, predicate, starts, depth
        self.main, self.verb = predicate.main, predicate.verb
        self.rest = list(
            takewhile(lambda word: word.text not in lexicon.COLONS, trimmed(predicate.rest))
        )
        words = [*subject, *predicate.words, *self.rest[-1:]]
        self.negated = any(word.text in lexicon.NEGATIONS for word in predicate.verb)
        self.distributes = not any(word.text in lexicon.COLLECTIVE_WORDS for word in words)

    def facts(self) -> Iterator[Fact]:
        later: list[Word] = []
        if self.predicate.is_plain and self.depth < _MAX_DEPTH and self._takes_a_thing():
            self.rest, later = next_predicate(self.rest)
        if agent := self.predicate.agent:
            yield from self._passive(agent)
        elif moved := self.predicate.phrase(lexicon.DISPOSALS):
            yield from self._disposal(moved)
        elif self.rest:
            yield from self._transitive()
        else:
            yield from self._intransitive(self.predicate.phrases)
        yield from self._further(self.subject, read_predicate(later, self.starts))
        if self.predicate.is_plain and not self.depth:
            described = self.subject if self.main.text in lexicon.COPULAS else []
            for phrase, referent in ((self.subject, []), (self.rest, described)):
                for subject, predicate in relative_clauses(phrase, referent, self.starts):
                    yield from self._further(subject, predicate)

    def _takes_a_thing(self) -> bool:
        return self.main.text not in lexicon.COPULAS | lexicon.CAUSATIVES | lexicon.CONTROL_VERBS

    def _further(self, subject: list[Word], predicate: Predicate) -> Iterator[Fact]:
        if subject and predicate.is_sound and (predicate.rest or predicate.agent):
            if predicate.reports:
                yield Fact(subject, predicate.verb, trimmed(predicate.rest))
            else:
                yield from _Statement(subject, predicate, self.starts, self.depth + 1).facts()

    def _each(
        self, subject: list[Word], verb: Sequence[Item], object_: list[Word]
    ) -> Iterator[Fact]:
        """One fact for each item of a list. Of two lists, the subject stays whole."""
        objects = items_of(object_) if self.distributes and not self.negated else [object_]
        subjects = items_of(subject) if self.distributes and len(objects) == 1 else [subject]
        if self.verb[-1].text in lexicon.COPULAS and not _may_be_one(object_):
            subjects = [subject]
        for who in subjects:
            yield from (Fact(who, verb, what) for what in objects)

    def _passive(self, phrase: list[Word]) -> Iterator[Fact]:
        agent = trimmed(phrase[1:])
        if self.main.text in lexicon.COMPOSING_VERBS:
            yield from self._each(self.subject, self._with(phrase[:1]), agent)
        elif self.rest and self.main.text in lexicon.REPORTING_VERBS:
            yield from self._each(self.subject, self._with(phrase), self.rest)
        elif self.rest and self.verb[-1].text[-1] in "为成作是":
            yield from self._each(self.subject, self._with(phrase[:1]), self.rest)
        else:
            verb = [w for w in self.verb if w is self.main or w.text not in lexicon.COMPLEMENTS]
            yield from self._each(agent, verb, self.subject)
            if len(verb) < len(self.verb):
                yield from self._each(self.subject, self.verb, self.rest)
            yield from self._intransitive([p for p in self.predicate.phrases if p is not phrase])

    def _disposal(self, phrase: list[Word]) -> Iterator[Fact]:
        moved = trimmed(phrase[1:])
        if not self.rest:
            yield from self._each(self.subject, self.verb, moved)
        elif self.predicate.is_plain and self.verb[-1].text[-1] in "为成至到于给入":
            yield from self._each(self.subject, [self.main], moved) if len(self.verb) > 1 else ()
            yield from self._each(moved, self.verb, self.rest)
        else:
            yield from self._each(self.subject, self._with(phrase), self.rest)

    def _with(self, phrase: list[Word]) -> list[Word]:
        return sorted([*phrase, *self.verb], key=lambda word: word.i)

    def _transitive(self) -> Iterator[Fact]:
        means = self.predicate.phrase(frozenset("以"))
        if means and self.verb[-1].text in ("为", "作为"):
            yield from self._each(self.subject, [*self._with(means[:1]), *self.rest], means[1:])
        elif self.main.tag == "P" and self.main.text not in _VERBAL_PREPOSITIONS:
            return  # The real verb was missed.
        elif facts := [*self._named_by_a_noun(), *self._with_pivot()]:
            yield from facts
        else:
            yield from self._each(self.subject, self.verb, self.rest)
            yield from self._circumstances()

    def _with_pivot(self) -> Iterator[Fact]:
        """In "任命A为B" and "使A获得B", A is the subject of what follows."""
        if not self.predicate.is_plain or self.depth >= _MAX_DEPTH:
            return
        role = next((i for i, word in enumerate(self.rest[:-1]) if word.text == "为"), 0)
        if role and self.main.text in lexicon.NAMING_VERBS and self.verb[-1] is self.main:
            yield from self._each(self.subject, self.verb, self.rest[:role])
            yield Fact(self.rest[:role], [self.main, self.rest[role]], self.rest[role + 1 :])
        elif self.main.text in lexicon.CAUSING_VERBS:
            effect = read_segment(self.rest, self.starts)
            yield Fact(self.subject, self.verb, self.rest)
            yield from self._further(effect.subject, effect.predicate)

    def _circumstances(self) -> Iterator[Fact]:
        if self.verb[-1].text in ("于", "在"):
            yield from self._intransitive([p for p in self.predicate.phrases if p[-1].tag == "NT"])
        elif self.main.text not in lexicon.COPULAS and len(items_of(self.rest)) == 1:
            for phrase in self.predicate.phrases:
                is_named = phrase[-1].tag == "NT" or any(word.tag == "NR" for word in phrase[-2:])
                if phrase[0].text == "给" or (
                    phrase[0].text in ("在", "于", "为", "向") and is_named
                ):
                    yield Fact(self.subject, [*self.verb, *self.rest], phrase)

    def _named_by_a_noun(self) -> Iterator[Fact]:
        """ "A是B的首都" and "B的首都是A" both give (B, 首都, A)."""
        if self.verb != [self.main]:
            return
        if self.main.text in lexicon.OFFICE_VERBS:
            owner, roles = roles_in(self.rest, needs_de=self.main.text in lexicon.COPULAS)
            for role in roles:
                yield from self._each(owner, [role], self.subject)
            if roles:
                return
        if self.main.text in ("是", "为", "有", "达", "包括"):
            owner, attribute = attribute_in(self.subject)
            if attribute:
                yield from (Fact(owner, attribute, item) for item in items_of(self.rest))

    def _intransitive(self, phrases: Sequence[list[Word]]) -> Iterator[Fact]:
        for phrase in phrases:
            if phrase[0].text == "于":
                yield from self._each(self.subject, self._ending_in(phrase[0]), phrase[1:])
            elif phrase[0].tag in ("P", "CC") or _is_date(phrase):
                yield from self._each(self.subject, self.verb, phrase)

    def _ending_in(self, preposition: Word) -> list[Word]:
        return self.verb if self.verb[-1].text[-1] in "于在" else [*self.verb, preposition]


def _is_date(phrase: Sequence[Word]) -> bool:
    return phrase[-1].tag == "NT" and any(word.text[0].isdigit() for word in phrase)


def _may_be_one(description: Sequence[Word]) -> bool:
    """False for "是兄妹" and "是两个城市", which no one of the subjects is alone."""
    return any(map(is_de, description)) and not any(
        word.tag == "CD" and word.text[0] != "一" for word in description
    )
