"""The learned choice of the pauses at which a clause ends."""

from collections.abc import Sequence
from itertools import pairwise

from ..choices import Chooser, Features
from ..tree import Word
from . import lexicon
from .predicate import is_sure_verb
from .segments import Segment
from .tokens import word_class
from .words import is_de, is_verb, text_of


def grouped(segments: Sequence[Segment], cuts: Chooser) -> list[range]:
    starts = [0]
    for i in range(1, len(segments)):
        if may_cut(segments, i, starts[-1]) and cuts.best(cut_options(segments, i, starts[-1])):
            starts.append(i)
    return [range(*pair) for pair in pairwise([*starts, len(segments)])]


def may_cut(segments: Sequence[Segment], i: int, clause_start: int) -> bool:
    """False where a cut would leave a fragment, or state what the sentence does not."""
    left, right = segments[i - 1], segments[i]
    if right.is_alternative or right.words[0].text in lexicon.EXAMPLES:
        return False
    if (
        right.words[0].text in ("以", "以便", "以免", "以期", "来")
        and right.words[1:]
        and is_sure_verb(right.words[1])
    ):
        return False  # A purpose, which need not have been reached.
    if i == len(segments) - 1 and (right.is_condition or right.kind == "adverbial"):
        return False
    if left.is_condition or left.is_source or (left.predicate.reports and not left.predicate.rest):
        return False
    if left.is_adverbial and all(
        s.is_adverbial or not s.tail for s in segments[max(clause_start, i - 3) : i - 1]
    ):
        return False
    so_far = segments[max(clause_start, i - 4) : i]
    if any(segment.tail and not segment.is_adverbial for segment in so_far):
        return True
    # A noun alone is a statement only as a description of what came before.
    return left.is_description and i > 1 and right.kind != "noun"


def cut_options(segments: Sequence[Segment], i: int, clause_start: int) -> list[Features]:
    """Keep segment `i` in the clause that began at `clause_start`, or start a new one."""
    left, right = segments[i - 1], segments[i]
    so_far = " ".join(segment.kind for segment in segments[max(clause_start, i - 3) : i])
    after = segments[i + 1].kind if i + 1 < len(segments) else "$"
    features = [
        "bias",
        f"pause {right.pause}",
        f"link {right.link}",
        f"kinds {so_far} > {right.kind}",
        f"next {left.kind} {right.kind} {after}",
        f"first {clause_start == 0} {left.kind}",
        f"ends {left.words[0].text} {left.words[-1].tag}",
        f"starts {left.words[0].tag} {right.words[0].tag}",
    ]
    for side, segment in (("l", left), ("r", right)):
        words, main = segment.words, segment.predicate.main
        shape = f"{segment.kind} {main and main.tag} {bool(segment.predicate.rest)}"
        features += [
            f"{side}0 {words[0].text}",
            f"{side}c0 {words[0].text[0]}",
            f"{side}9 {words[-1].text}",
            f"{side}c9 {words[-1].text[-1]}",
            f"{side}t0 {' '.join(word.tag for word in words[:2])}",
            f"{side}t9 {' '.join(word.tag for word in words[-2:])}",
            f"{side}k9 {word_class(words[-1].text)} {segment.kind}",
            f"{side}n {min(len(text_of(words)) // 3, 8)} {segment.kind}",
            f"{side}v {min(sum(map(is_verb, words)), 3)} {segment.kind}",
            f"{side}v0 {main and main.text}",
            f"{side}shape {shape} {segment.is_adverbial}",
            f"{side}p {text_of(segment.tail[:1])}",
            f"{side}de {any(map(is_de, words[-3:]))} {segment.kind}",
            f"{side}list {any(word.text == '、' for word in words)} {segment.kind}",
        ]
    return [[], features]


def main_segment(segments: Sequence[Segment]) -> Segment:
    """The first of a clause's segments that states something."""
    stating = (segment for segment in segments if segment.tail and not segment.is_adverbial)
    return next(stating, segments[-1])


def subject_of(segments: Sequence[Segment], main: Segment) -> list[Word]:
    """Its own, or else the one that stands in an earlier segment of the clause."""
    before = reversed(segments[: segments.index(main) + 1])
    return next((segment.subject for segment in before if segment.subject), [])
