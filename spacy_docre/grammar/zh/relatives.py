"""Facts that a relative clause takes for granted, where the simplifier has left it in place."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..choices import Chooser
from ..tree import Word
from . import lexicon
from .predicate import Predicate, verb_votes
from .segments import read_segment
from .words import is_de, is_noun

_MAX_WORDS = 20


def relative_clauses(
    phrase: Sequence[Word], referent: list[Word], starts: Chooser
) -> Iterator[tuple[list[Word], Predicate]]:
    """Each relative clause as a subject and a predicate, with its noun put into the gap.

    referent: What the whole phrase describes, if it follows 是.
    """
    start = 0
    for i, word in enumerate(phrase):
        if word.tag == "M" or (word.text[0] == "一" and word.tag == "CD" and i == start):
            start = i + 1
        if not is_de(word):
            continue
        modifier, start = list(phrase[start:i]), i + 1
        after = [w for w in phrase[i + 1 : i + _MAX_WORDS] if w.tag not in ("CD", "M")]
        noun = list(takewhile(lambda w: is_noun(w) or w.tag == "JJ", after))
        if not noun or not 1 < len(modifier) <= _MAX_WORDS:
            continue
        if referent and noun[-1] is phrase[-1]:
            noun = referent
        segment = read_segment(modifier, starts)
        predicate, subject = segment.predicate, segment.subject
        if not predicate.main or verb_votes(predicate.main) < 2 or not predicate.is_plain:
            continue
        if predicate.main.tag != "VV" or noun[-1].text in lexicon.CONTENT_NOUNS:
            continue
        if subject and not predicate.rest and any(w.tag == "NR" for w in subject):
            predicate.rest = noun
            yield subject, predicate
        elif not subject and (noun is referent or noun[-1].tag == "NR" or predicate.agent):
            yield noun, predicate
