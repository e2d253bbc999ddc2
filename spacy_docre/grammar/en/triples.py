"""Reads triples off an English clause: each verb that it states, with its subjects."""

from collections.abc import Iterator

from ..tree import Fact, Word, in_order
from . import lexicon, syntax
from .endings import Ending, Endings
from .lexicon import AUXILIARIES, SUBJECTS
from .phrases import Phrases, distributes
from .syntax import is_name, is_verb, trimmed

_MAX_PAIRS = 200
"""Two lists multiply. Past this many triples from one verb, its subject stays whole."""


def extract(words: list[Word]) -> list[Fact]:
    if syntax.is_question(words):
        return []
    if comma := syntax.closing_attribution(words):
        *speaker, verb = trimmed(words[comma:])
        return [Fact(speaker, [verb], trimmed(words[:comma]))]
    return list(_Reader(words).facts())


class _Reader:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.phrases = Phrases(words)
        self.endings = Endings(self.phrases)

    def facts(self) -> Iterator[Fact]:
        for verb, subject, shared in self._stated_verbs():
            endings = [(trimmed(p), trimmed(o)) for p, o in self._endings(verb, shared, subject)]
            for who in self._subjects(subject, verb, len(endings)):
                yield from (
                    Fact(who, p, o) for p, o in endings if who and p and o and o[-1].tag != "TO"
                )

    def _stated_verbs(self) -> Iterator[tuple[Word, Word, list[Word]]]:
        """Each verb that the clause states, its subject, and words that it shares with others."""
        heads = [word for word in self.words if word.head is None]
        for first in heads:
            verbs = syntax.conjuncts(first)
            if syntax.are_alternatives(verbs):
                verbs = verbs[:1]
            subject = None
            for verb in verbs:
                subject = verb.kid(*SUBJECTS) or subject
                heads += [child for child in verb.children if self._is_stated(child, verb)]
                if syntax.is_plain(verb):
                    heads += [
                        w
                        for part in verb.kids("acomp", "advmod")
                        for w in part.children
                        if syntax.is_result(w)
                    ]
                if subject and is_verb(verb):
                    yield verb, subject, _shared_with(verb, first, verbs[-1])
                if any(claim.i > verb.i for claim in verb.kids("ccomp")):
                    break  # The rest may belong to the claim.

    def _is_stated(self, clause: Word, verb: Word) -> bool:
        if syntax.is_run_on(clause, self.words):
            return True
        if clause.dep == "ccomp" and verb.text in lexicon.BE and syntax.is_plain(verb):
            return any(noun.text in lexicon.FACT_NOUNS for noun in verb.kids("nsubj"))
        marker = syntax.marker_of(clause)
        if clause.dep != "advcl" or marker is None or syntax.is_condition(clause):
            return False
        if not syntax.is_finite(clause) or (verb.kid("ccomp") and clause.i > verb.i):
            return False
        if marker.text == "as" and clause.kid("mark") is not clause.kids("mark")[-1]:
            return False  # "As if".
        return marker.text in lexicon.CONTRASTS or (
            marker.text in lexicon.CIRCUMSTANCES and syntax.is_plain(verb)
        )

    def _subjects(self, subject: Word, verb: Word, endings: int) -> list[list[Word]]:
        names_group = verb.text in lexicon.BE and any(
            word.tag in ("NNS", "NNPS") or word.kid("det") or not word.kid("prep")
            for word in verb.kids("attr", "acomp")
        )
        measures = any(word.tag == "CD" for part in verb.kids("dobj") for word in part.subtree())
        members = self.phrases.members(subject)
        # "Hale and Voss" may be one firm. What is said of the two is true in either case.
        names_group |= len(members) == 2 and all(
            is_name(m) and not m.kid("compound") for m in members
        )
        if names_group or measures or not distributes(verb) or len(members) * endings > _MAX_PAIRS:
            members = [subject]
        return [self.phrases.phrase(member, listed=len(members) > 1) for member in members]

    def _endings(self, verb: Word, shared: list[Word], subject: Word) -> list[Ending]:
        conditions = [word for word in [*shared, *verb.children] if syntax.is_condition(word)]
        helpers = in_order(word for word in shared if word not in conditions)
        predicate = [*helpers, *self.phrases.verb_group(verb, subject)]
        denied = any(map(syntax.is_negation, helpers)) or syntax.is_negated(verb)
        has_options = syntax.are_alternatives(syntax.conjuncts(verb))
        if not (conditions or denied or has_options or verb.text in lexicon.AVERTING_VERBS):
            return list(self.endings.of_verb(predicate, verb))
        stated = [child for child in verb.children if self._is_stated(child, verb)]
        longer, object_ = self.endings.undivided(predicate, verb, [*conditions, *stated])
        if not conditions:
            return [(longer, object_)]
        condition = self.phrases.run_of(conditions)
        if object_ := longer[len(predicate) :] + object_:
            return [(predicate + condition, object_)]
        opening = 2 if condition[0].text in ("according", "depending", "even", "only") else 1
        return [(predicate + condition[:opening], condition[opening:])]


def _shared_with(verb: Word, first: Word, last: Word) -> list[Word]:
    """The conditions, hedges and auxiliaries that reach a verb from those coordinated with it."""
    shared = [
        word
        for other, fronted in ((first, True), (last, False))
        if other is not verb
        for word in other.children
        if syntax.is_condition(word) and (word.i < other.i) == fronted
    ]
    if verb is not first and not verb.kid(*SUBJECTS):
        shared += [word for word in first.kids("advmod") if word.text in lexicon.HEDGES]
        if not syntax.is_finite(verb) or verb.tag == "VBP":
            shared += [w for w in first.kids("neg", *AUXILIARIES) if not syntax.is_not_only(w)]
    return shared
