"""Reads a sentence as a row of segments, each with its subject and predicate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from ..choices import Chooser
from ..tree import Word
from . import lexicon
from .predicate import Predicate, is_sure_verb, read_predicate, verb_votes
from .starts import scored_starts
from .tokens import word_class
from .words import is_de, is_noun, is_verb, segments_of, text_of, without_links

_TRIES = 5
# The learned score sees only the start. These weigh the predicate that it leads to.
_SURE_VERB = 1.5
_NO_VERB = 0.5
_SKIPPED = 1.5
_LOOSE_VERB = 1.5


@dataclass(eq=False)
class Segment:
    """A stretch between pauses. Its predicate, adverbials included, starts at `start`."""

    words: list[Word]
    start: int
    predicate: Predicate
    pause: str = ""
    """The mark before it."""
    link: str = ""
    """The linking words that it began with."""
    subject: list[Word] = field(init=False)

    def __post_init__(self) -> None:
        self.subject = [] if self.is_adverbial and not self.tail else subject_in(self.opening)

    @property
    def opening(self) -> list[Word]:
        return self.words[: self.start]

    @property
    def tail(self) -> list[Word]:
        return self.words[self.start :]

    @property
    def kind(self) -> str:
        if not self.tail:
            return "noun" if self.subject else "adverbial"
        return "full" if self.subject else "bare"

    @property
    def is_adverbial(self) -> bool:
        """Whether it says when, why or on whose word something else holds."""
        first, last = self.words[0], self.words[-1]
        if self.is_source or self.is_condition:
            return True
        if last.text in lexicon.TIME_ENDINGS:
            # In "生于明朝时期" the time is the object.
            verb = self.predicate.verb
            return (
                not verb or verb[-1].text[-1] not in "于在至到为是自" or last.text in ("时", "之后")
            )
        if first.text in lexicon.CIRCUMSTANCES and not self.predicate.verb[1:]:
            return not self.start or not self.tail
        return (
            first.text in ("在", "于", "从", "自")
            and last.tag == "LC"
            and not self.predicate.verb[1:]
        )

    @property
    def is_description(self) -> bool:
        """Whether it is a noun phrase that can follow 是."""
        first, last = self.words[0], self.words[-1]
        last_de = max((i for i, word in enumerate(self.words) if is_de(word)), default=0)
        return (
            self.kind == "noun"
            and len(self.subject) == len(self.words) > 1
            and (last.tag == "NN" or last.text == "之一")
            and not is_verb(first)
            and first.text not in lexicon.OFFICE_VERBS
            and not any(map(is_sure_verb, self.words[last_de:]))
        )

    @property
    def is_condition(self) -> bool:
        first = self.words[0]
        # "他的话" is what he says.
        supposes = self.words[-1].text == "的话" and self.words[-2:][0].tag not in ("NR", "PN")
        if supposes or (first.text == "如" and first.tag == "CS"):
            return True
        return any(word.text in lexicon.CONDITIONS for word in self.words)

    @property
    def is_attribution(self) -> bool:
        """Whether it is a closing "A说", which makes a claim of all before it."""
        return self.predicate.reports and not self.predicate.rest and bool(self.subject)

    @property
    def is_source(self) -> bool:
        """ "据报道" and "相传" pass a claim on without stating it."""
        first = self.words[0].text
        if len(self.words) == 1 and first in lexicon.HEDGES:
            return True
        return first[0] == "据" and (not self.tail or not self.predicate.rest)

    @property
    def is_alternative(self) -> bool:
        """ "或称" gives another name, not another possibility."""
        opening = text_of(self.words[:2])
        return opening.startswith(
            ("或", "还是", "要么", "抑或", "否则")
        ) and not opening.startswith(("或称", "或译", "或作", "或许", "或简称"))


def read_segments(words: Sequence[Word], starts: Chooser) -> list[Segment]:
    segments = []
    for stretch in segments_of(words):
        kept = without_links(stretch)
        segment = read_segment(kept, starts)
        before = words[stretch[0].i - 1].text if stretch[0].i else ""
        segment.pause = before if before in lexicon.PAUSES else ""
        segment.link = text_of(stretch[: -len(kept)])
        segments.append(segment)
    return segments


def read_segment(words: list[Word], starts: Chooser) -> Segment:
    """Of the likeliest starts, take the one that goes best with the verb that it leads to."""
    for start in _start_of_claim(words):
        if (predicate := read_predicate(words[start:], starts)).reports:
            return Segment(words, start, predicate)
    scores = scored_starts(words, starts)
    best = Segment(words, len(words), Predicate())
    best_score = scores.pop(len(words)) - _NO_VERB * (1 + 3 * _has_free_verb(words))
    for start in sorted(scores, key=scores.__getitem__, reverse=True)[:_TRIES]:
        if scores[start] + _SURE_VERB <= best_score:
            break
        predicate = read_predicate(words[start:], starts)
        if predicate.main and predicate.is_sound:
            score = scores[start] + _SURE_VERB * (verb_votes(predicate.main) - 1)
            score -= _SKIPPED * predicate.skipped + _LOOSE_VERB * _loose_verbs(words[:start])
            if score > best_score:
                best, best_score = Segment(words, start, predicate), score
    return best


def _has_free_verb(words: list[Word]) -> bool:
    """Whether there is a verb that no later 的 can make part of a modifier."""
    for word in reversed(words[:-1]):
        if is_de(word):
            break
        if is_sure_verb(word):
            return True
    return any(word.text == "是" for word in words)


def _loose_verbs(opening: list[Word]) -> int:
    """The marks of a predicate that would be left in a subject, with no 的 to close them."""
    count = 0
    for word in reversed(opening[1:]):
        if is_de(word) or word.tag == "LC" or word.text in lexicon.TIME_ENDINGS:
            break
        count += is_sure_verb(word) or word.tag in ("AS", "SB", "LB", "BA", "VC", "P", "AD")
    return min(count, 2)


def _start_of_claim(words: list[Word]) -> list[int]:
    """A verb of saying must not be missed, or its claim would pass for a fact."""
    for i, word in enumerate(words):
        says = word.text in lexicon.SAYING_VERBS or (
            word.text == "说" and i and is_noun(words[i - 1])
        )
        closes = word.text in lexicon.REPORTING_VERBS and word.tag == "VV" and i == len(words) - 1
        if (says or closes) and not (i and is_de(words[i - 1])):
            if any(map(is_de, words[i + 1 : i + 2])) or any(
                w.text == "被" or w.tag == "P" for w in words[:i]
            ):
                break
            while i and (words[i - 1].tag == "AD" or words[i - 1].text in lexicon.MODALS):
                i -= 1
            return [i]
        if word.tag == "VC" or (i and word.tag == "AS"):
            break
    return []


def subject_in(words: list[Word]) -> list[Word]:
    """The words before a predicate, less the adverbials on their two sides."""
    end = len(words)
    while end > 1 and words[end - 1].tag in ("NT", "AD", "P", "CC", "CS", "PU"):
        end -= 1
    words = words[:end]
    start = first = 0
    in_phrase = False
    for i, word in enumerate(words):
        following = words[i + 1] if i + 1 < len(words) else None
        if i == start and word.tag in ("P", "CS") and following and len(following.text) > 1:
            in_phrase = word.tag == "P" and word.text not in lexicon.CAUSES
            start = first = start + (not in_phrase)
        elif following and is_de(following):
            in_phrase &= word.tag not in ("LC", "VV")
        elif i == start and _is_fronted(word, following):
            start = first = i + 1
        elif (in_phrase and word.tag in ("LC", "NT")) or word.text in lexicon.TIME_ENDINGS:
            start, in_phrase = i + 1, False
    if in_phrase:
        start = next((i for i, w in enumerate(words) if i > start + 1 and w.dep == "nsubj"), end)
    subject = words[start:]
    if not subject and len(words) > first + 2 and word_class(words[first].text)[:2] in ("nr", ""):
        subject = list(takewhile(lambda word: word.tag == "NR", words[first:]))  # "A年少时"
    has_content = any(is_noun(w) or is_verb(w) or w.tag in ("CD", "M", "DT") for w in subject)
    return subject if has_content and text_of(subject) not in lexicon.NOT_SUBJECTS else []


def _is_fronted(word: Word, following: Word | None) -> bool:
    if word.text in lexicon.NEGATIONS or word.text in lexicon.HEDGES or word.text == "只有":
        return False
    if word.tag == "AD":
        return following is None or not is_verb(following)
    return word.tag in ("CS", "CC", "PU", "NT", "LC", "MSP")
