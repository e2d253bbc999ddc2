# ruff: noqa: RUF001, RUF002 (Chinese punctuation is meant)
"""Splits a Chinese sentence into simple clauses.

Decomposition cuts the sentence at its pauses and gives each part its subject back. Reference is
in `modifiers`.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..choices import bundled_choosers
from ..tree import UNPARSED, Item, Word
from . import lexicon
from .cuts import grouped, main_segment, subject_of
from .modifiers import chosen_splits
from .referents import Context, Referent, choose_referent, stands_for
from .segments import Segment, read_segments
from .words import is_noun, is_question, without_links

MODEL = "zh_clauses"
_RUNNING_ON = lexicon.SAYING_VERBS | lexicon.ASKING_VERBS | {"说", "称"}
_MAX_FRAME = 80
"""In words. A longer condition or attribution is not repeated: its sentence stays whole."""


def split(words: list[Word]) -> list[list[Item]]:
    """The clauses, or none if the sentence is simple already."""
    return [] if is_question(words) else ended(_Splitter(words).clauses(), words)


def ended(clauses: list[list[Item]], words: list[Word]) -> list[list[Item]]:
    """Each with its sentence's stop. A lone clause gives none: its sentence is simple."""
    stop: Item = words[-1] if words[-1].text in lexicon.STOPS else "。"
    return [[*clause, stop] for clause in clauses] if len(clauses) > 1 else []


class _Splitter:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.choosers = bundled_choosers(MODEL)
        self.context = Context()
        self.speaker: list[Item] = []
        """ "A认为", which governs the rest of the sentence."""
        self.only_asks = False
        self.condition: list[Item] = []
        """ "如果A，", which governs it up to a semicolon."""
        self.gone: set[Item] = set()

    def clauses(self) -> list[list[Item]]:
        segments = read_segments(self.words, self.choosers["start"])
        clauses: list[list[Item]] = []
        if not segments or segments[-1].is_attribution:
            return []
        for group in grouped(segments, self.choosers["cut"]):
            clauses += self._clauses_of(segments[group.start : group.stop])
            if len(self.speaker) + len(self.condition) > _MAX_FRAME:
                return []
        return clauses

    def _clauses_of(self, segments: Sequence[Segment]) -> Iterator[list[Item]]:
        main = main_segment(segments)
        if segments[0].pause in ("；", ";") or any(s.is_condition for s in segments):
            self.condition = []
        if self.only_asks and main.subject:
            self.speaker = []
        items, subject = self._with_subject(segments, main)
        if main.predicate.reports and (
            main.subject or self.context.restored[:1] == tuple(self.speaker[:1])
        ):
            self.speaker = []
        frame = [*self.speaker, *self.condition]
        extras: list[list[Item]] = []
        if not frame and not any(s.is_condition or s.is_source for s in segments):
            extras = list(self._side_clauses(segments, main, subject))
        clause = [*frame, *(item for item in items if item not in self.gone)]
        yield from [clause] if frame else _time_and_agent(clause, main)
        yield from extras
        for word in self.words[segments[0].words[0].i + 1 : segments[-1].words[-1].i + 2]:
            if name := other_name(word):
                yield [*_named_before(word, segments), name]
        self._note_frame(segments, main, clause)

    def _side_clauses(
        self, segments: Sequence[Segment], main: Segment, subject: list[Item]
    ) -> Iterator[list[Item]]:
        for segment in segments:
            claim = segment.predicate.rest if segment.predicate.reports else []
            for found in chosen_splits(segment, subject, self.choosers["modifier"]):
                if found.gone[0] not in claim and len(found.gone) < len(segment.words) - 1:
                    yield [item for item in found.clause if item not in self.gone]
                    self.gone.update(self.words[found.gone[0].i : found.gone[-1].i + 1])
            if segment.predicate.reports:
                return
            if main.predicate.is_plain and (event := _earlier_event(segment)):
                yield [word for word in event if word not in self.gone]

    def _note_frame(self, segments: Sequence[Segment], main: Segment, clause: list[Item]) -> None:
        def stretch(wanted: list[Segment]) -> list[Item]:
            return [item for segment in wanted for item in list[Item]([*segment.words, "，"])]

        self.condition += stretch([s for s in segments[:-1] if s.is_condition])
        reporting = next((s.predicate for s in segments if s.predicate.reports), None)
        if reporting and reporting.main and reporting.verb[-1] in clause:
            self.only_asks = reporting.main.text in lexicon.ASKING_VERBS and bool(reporting.rest)
            if reporting.main.text in _RUNNING_ON or not reporting.rest:
                self.speaker, self.condition = clause[: clause.index(reporting.verb[-1]) + 1], []
        elif not self.speaker:
            self.speaker = stretch([s for s in segments[:-1] if s.is_source])

    def _with_subject(
        self, segments: Sequence[Segment], main: Segment
    ) -> tuple[list[Item], list[Item]]:
        """The clause and its subject, with what the sentence left unsaid put back."""
        items, own = self._stretch(segments), subject_of(segments, main)
        last = self.context.last
        referent: Referent = ()
        if last is not None:
            referent = choose_referent(self.context, main, own, self.choosers["referent"])
        elif len(segments) == 2 and segments[0].kind == "noun" and main.is_description:
            own = segments[0].subject
            self.context.note(main, own, ())
            return _replaced(items, main.words[0], ["是", main.words[0]]), [*own]
        self.context.note(main, own, referent)
        first, added = main.words[0], list[Item](referent)
        if last is not None and not own and (main.link or first.text) in lexicon.GOING_ON:
            added += [word for word in last.predicate.verb if word.text in lexicon.SHARED_LIMITS]
        if referent and stands_for(first):
            added += ["的"] if first.text == "其" and own[1:] else []
            return _replaced(items, first, added), [*added, *own[1:]]
        if referent and main.is_description and len(segments) == 1:
            return _replaced(items, first, [*added, "是", first]), added
        if own:
            first = own[0]
            added += ["的"] if referent and first.tag == "NN" and len(first.text) > 1 else []
        elif referent and referent[0] in self.speaker and not main.predicate.reports:
            added = added[len(referent) :]
        return _replaced(items, first, [*added, first]), [*added, *own]

    def _stretch(self, segments: Sequence[Segment]) -> list[Item]:
        """All from the first word to the last, with the brackets that say something."""
        end = segments[-1].words[-1].i + 1
        while end < len(self.words) and self.words[end].tag == UNPARSED:
            end += 1
        words = self.words[segments[0].words[0].i : end]
        dropped = {word for word in words if word.text in lexicon.NOT_ONLY or _is_gloss(word)}
        for segment in segments:
            if segment.subject:
                dropped.update(segment.tail[: len(segment.tail) - len(without_links(segment.tail))])
        dropped.update(word for word in words if other_name(word))
        if len(segments) > 1 and segments[0].kind == "noun" and segments[1].kind != "full":
            between = self.words[segments[0].words[-1].i + 1 : segments[1].words[0].i]
            if segments[1].tail or len(segments) == 2:
                dropped.update(word for word in between if word.text in lexicon.PAUSES)
        return [word for word in words if word not in dropped]


def _replaced(items: list[Item], word: Word, new: list[Item]) -> list[Item]:
    return [part for item in items for part in (new if item is word else [item])]


def _earlier_event(segment: Segment) -> list[Word]:
    """ "A去世后" says that A died."""
    if segment.words[-1].text not in ("后", "之后", "以后") or not segment.subject:
        return []
    predicate = segment.predicate
    return [*segment.subject, *segment.tail[:-1]] if predicate.is_plain and predicate.rest else []


def _time_and_agent(clause: list[Item], main: Segment) -> list[list[Item]]:
    """ "A于1891年由B创办" says two things: when, and by whom."""
    predicate = main.predicate
    when, agent = predicate.phrase(frozenset("于")), predicate.phrase(frozenset("由"))
    if not (when and agent and predicate.is_plain) or predicate.rest:
        return [clause]
    return [[item for item in clause if item not in part] for part in (agent, when)]


def other_name(bracket: Word) -> Word | None:
    """What stands in a bracket such as "（又称A）"."""
    if bracket.tag != UNPARSED or not bracket.text[1:].startswith(lexicon.ALSO_CALLED):
        return None
    content = bracket.text[1:-1].rstrip("，, ")
    return Word(-2, content, bracket.start + 1) if len(content) > 3 else None


def _named_before(bracket: Word, segments: Sequence[Segment]) -> list[Word]:
    segment = next(s for s in reversed(segments) if s.words[0].i < bracket.i)
    before = [word for word in segment.words if word.i < bracket.i]
    if segment.subject[-1:] == before[-1:]:
        return segment.subject
    nouns = list(takewhile(is_noun, reversed(before)))
    return nouns[::-1] or before[-1:]


def _is_gloss(word: Word) -> bool:
    """A bracket that holds only a foreign spelling, or nothing."""
    content = word.text.rpartition("：")[2]
    return word.tag == UNPARSED and not any(
        "\u3400" <= c <= "\u9fff" or c.isdigit() for c in content
    )
