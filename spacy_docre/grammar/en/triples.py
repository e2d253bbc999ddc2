"""Reads triples off an English clause.

The verb and its object give one triple. Each prepositional phrase gives another, whose predicate
runs up to the preposition: (Mira, founded Talvex in, 2010).
"""

from collections.abc import Iterator, Sequence

from ..tree import Fact, Word, in_order
from . import lexicon, syntax
from .lexicon import AUXILIARIES, SUBJECTS
from .syntax import is_verb, trimmed

_OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative")
_PREPOSITIONS = ("prep", "agent")
_MAX_DEPTH = 6

Ending = tuple[list[Word], list[Word]]
"""A predicate and its object."""


def extract(words: list[Word]) -> list[Fact]:
    if syntax.is_question(words):
        return []
    return list(_Reader(words).facts())


class _Reader:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.brackets = syntax.bracketed(words)

    def facts(self) -> Iterator[Fact]:
        for verb, subject, shared in self._stated_verbs():
            endings = [(trimmed(p), trimmed(o)) for p, o in self._endings(verb, shared, subject)]
            if subject.dep == "expl":
                endings = [ending for ending in endings if ending[1]]
            for who in self._subjects(subject, verb):
                yield from (Fact(who, p, o) for p, o in endings if who and p and o)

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
                if subject and is_verb(verb):
                    yield verb, subject, self._shared_with(verb, first, verbs[-1])
                if any(claim.i > verb.i for claim in verb.kids("ccomp")):
                    break  # The rest may belong to the claim.

    def _is_stated(self, clause: Word, verb: Word) -> bool:
        if syntax.is_run_on(clause, self.words):
            return True
        marker = syntax.marker_of(clause)
        if clause.dep != "advcl" or marker is None or syntax.is_condition(clause):
            return False
        if not syntax.is_finite(clause):
            return False
        return marker.text in lexicon.CONTRASTS or (
            marker.text in lexicon.CIRCUMSTANCES and syntax.is_plain(verb) and not verb.kid("ccomp")
        )

    @staticmethod
    def _shared_with(verb: Word, first: Word, last: Word) -> list[Word]:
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

    def _whole(self, word: Word) -> list[Word]:
        return [w for w in word.subtree() if w not in self.brackets or word in self.brackets]

    def _subjects(self, subject: Word, verb: Word) -> list[list[Word]]:
        names_group = verb.text in lexicon.BE and any(
            word.tag in ("NNS", "NNPS") or word.kid("det") or not word.kid("prep")
            for word in verb.kids("attr", "acomp")
        )
        measures = any(w.tag == "CD" for o in verb.kids("dobj") for w in o.subtree())
        members = [subject]
        if not (names_group or measures) and self._distributes(verb):
            members = self._members(subject)
        if len(members) == 1:
            return [trimmed(self._phrase(subject, listed=False))]
        return [trimmed(self._phrase(member, listed=True)) for member in members]

    def _distributes(self, verb: Word) -> bool:
        below = (w for child in verb.children for w in [child, *child.children])
        return (
            verb.text not in lexicon.COLLECTIVE_VERBS
            and not syntax.is_negated(verb)
            and not any(word.text in lexicon.COLLECTIVE_WORDS for word in below)
        )

    def _members(self, first: Word) -> list[Word]:
        """The items of a list of which each holds alone."""
        members = syntax.conjuncts(first)
        if (
            syntax.are_alternatives(members)
            or any(a.name and a.name == b.name for a, b in zip(members, members[1:]))
            or any(link.text in ("&", "but") for m in members for link in m.kids("cc"))
            or any(map(is_verb, members[1:])) != is_verb(first)
            or any(member in self.brackets for member in members)
        ):
            return [first]
        return members

    def _phrase(self, head: Word, listed: bool, without: Sequence[Word] = ()) -> list[Word]:
        def is_apart(word: Word) -> bool:
            if word in without or (word in self.brackets and head not in self.brackets):
                return True
            if listed and word.head is head and word.dep in ("conj", "cc", "preconj"):
                return True
            if word.dep == "punct" and word.text == "," and word.head is head and listed:
                return word.i > head.i
            return self._is_aside(word)

        return head.subtree(is_apart)

    def _is_aside(self, word: Word) -> bool:
        if word.dep not in ("relcl", "acl", "appos") or word.head is None:
            return False
        if word.dep == "appos" and (
            word.tag == "CD" or syntax.is_name(word) == syntax.is_name(word.head)
        ):
            return False
        first = word.subtree()[0]
        return self.words[first.i - 1].text == "," and not syntax.is_negation(first)

    def _verb_group(self, verb: Word, subject: Word | None) -> list[Word]:
        """The verb with its auxiliaries, its particle and the adverbs that belong to it."""
        group = [verb]
        for child in verb.children:
            if syntax.is_not_only(child) or child in self.brackets:
                continue
            if child.dep in ("neg", "prt", *AUXILIARIES):
                group += child.subtree()
            elif child.dep in ("advmod", "preconj") and child.tag != "WRB":
                limits = child.text in lexicon.HEDGES or child.text in lexicon.ALTERNATIVES
                inside = (subject is None or subject.i < child.i) and child.i < verb.i
                if limits or syntax.is_negation(child):
                    group += child.subtree()
                elif inside and child.text not in lexicon.LINKING_ADVERBS:
                    group += child.subtree()
        return in_order(group)

    def _endings(self, verb: Word, shared: list[Word], subject: Word) -> list[Ending]:
        conditions = [w for w in [*shared, *verb.children] if syntax.is_condition(w)]
        helpers = [w for w in shared if w not in conditions]
        predicate = [*in_order(helpers), *self._verb_group(verb, subject)]
        if syntax.are_alternatives(syntax.conjuncts(verb)) and verb.kid("conj"):
            endings = [self._single(predicate, verb, conditions, with_alternatives=True)]
        elif any(map(syntax.is_negation, helpers)) or syntax.is_negated(verb):
            endings = [self._single(predicate, verb, conditions)]
        else:
            endings = list(self._of_verb(predicate, verb, 0))
        if not conditions:
            return endings
        stated = [word for condition in conditions for word in trimmed(self._whole(condition))]
        if endings := [(p + stated, o) for p, o in endings if o]:
            return endings
        opening = 2 if stated[0].text in ("according", "depending", "even", "only") else 1
        return [(predicate + stated[:opening], stated[opening:])]

    def _single(
        self,
        predicate: list[Word],
        verb: Word,
        without: list[Word],
        with_alternatives: bool = False,
    ) -> Ending:
        """One triple for all that follows the verb: no part of it need hold alone."""
        apart = () if with_alternatives else ("conj", "cc")
        parts = [
            child
            for child in verb.children
            if child.dep not in (*apart, *SUBJECTS, "punct") and child not in (*without, *predicate)
            if not self._is_stated(child, verb) and not syntax.is_not_only(child)
        ]
        after = [word for part in parts if part.i > verb.i for word in self._whole(part)]
        before = [part for part in parts if part.i < verb.i and part.dep in ("prep", "ccomp")]
        rest = self._with_commas(in_order(after))
        if with_alternatives:
            last = syntax.conjuncts(verb)[-1]
            ending = last.kid(*_OBJECTS, "pobj") or next(
                (noun for prep in last.kids(*_PREPOSITIONS) for noun in prep.kids("pobj")), None
            )
            place = rest.index(ending.subtree()[0]) if ending and ending.subtree()[0] in rest else 0
        else:
            place = next((i for i, w in enumerate(rest) if not self._continues(w, verb)), 0)
        fronted = [word for part in before for word in trimmed(self._whole(part))]
        return predicate + rest[:place], trimmed(rest[place:]) + fronted

    def _with_commas(self, words: list[Word]) -> list[Word]:
        """Put back the punctuation that stood between neighbours."""
        result: list[Word] = []
        for word in words:
            gap = self.words[result[-1].i + 1 : word.i] if result else []
            result += [*gap, word] if all(map(syntax.is_punctuation, gap)) else [word]
        return result

    @staticmethod
    def _continues(word: Word, verb: Word) -> bool:
        """Whether a word after the verb is still part of the predicate."""
        if word.dep == "aux" and word.head and word.head.dep == "xcomp":
            return bool(word.head.kid(*_OBJECTS, *_PREPOSITIONS))
        if word.dep == "xcomp":
            return bool(word.kid(*_OBJECTS, *_PREPOSITIONS))
        on_chain = word.head is verb or (word.head is not None and word.head.dep == "xcomp")
        return (
            on_chain
            and word.dep in (*_PREPOSITIONS, "advmod", "prt")
            and word.i > verb.i
            and (word.dep != "advmod" or not word.children)
        )

    def _of_verb(self, predicate: list[Word], verb: Word, depth: int) -> Iterator[Ending]:
        claims = [c for c in verb.kids("ccomp") if not syntax.is_run_on(c, self.words)]
        if claims:
            yield self._claim(predicate, verb, claims[0])
            return
        distributes = self._distributes(verb)
        parts = [
            child
            for child in verb.children
            if child not in predicate and child not in self.brackets
            if not syntax.is_condition(child)
        ]
        following = [part for part in parts if part.i > verb.i]
        objects = [part for part in following if part.dep in _OBJECTS and part.tag != "IN"]
        core: list[Word] | None = None
        said = predicate
        for part in following:
            if part in objects:
                if part is objects[-1]:
                    yield from self._of_noun(said, part, distributes, depth)
                    core = said + self._head_phrase(part)
                said = said + self._head_phrase(part)
            elif part.dep in (*_PREPOSITIONS, "dative"):
                yield from self._of_preposition(said, part, distributes, depth)
                if core is None and not objects:
                    core = said = said + self._short(part)
            elif part.dep == "xcomp" or self._is_purpose(part):
                yield from self._of_infinitive(said, part, depth)
                if core is None:
                    core = said = said + self._short(part)
            elif part.dep == "npadvmod" or (
                part.dep == "advmod"
                and len(following) <= 2
                and part.text not in lexicon.LINKING_ADVERBS
                and all(w is part or w.dep == "punct" for w in following)
            ):
                yield said, self._whole(part)
            elif part.dep == "advmod" and core is None and part.text not in lexicon.LINKING_ADVERBS:
                said = said + self._whole(part)
        for part in parts:
            if part.i < verb.i and part.dep == "prep":
                yield from self._of_preposition(core or said, part, distributes, depth)

    @staticmethod
    def _is_purpose(word: Word) -> bool:
        return (
            word.dep == "advcl"
            and any(w.text == "to" for w in word.kids("aux"))
            and not word.kid(*SUBJECTS)
        )

    def _claim(self, predicate: list[Word], verb: Word, claim: Word) -> Ending:
        """The whole claim is the object, since no part of it is stated as true."""
        if claim.i < verb.i:
            return predicate, self._whole(claim)
        rest = [
            word
            for child in verb.children
            if child.i >= claim.i and child.dep != "punct" and not syntax.is_condition(child)
            for word in self._whole(child)
        ]
        rest = trimmed(self._with_commas(in_order(rest)))
        hearers = [
            word
            for child in verb.kids("dobj", "dative")
            if verb.i < child.i < claim.i
            for word in self._whole(child)
        ]
        opens = rest and rest[0].text == "that" and rest[0].dep == "mark"
        return predicate + hearers, rest[1:] if opens else rest

    def _of_infinitive(self, predicate: list[Word], first: Word, depth: int) -> Iterator[Ending]:
        members = self._members(first)
        if depth >= _MAX_DEPTH or (len(members) == 1 and first.kid("conj")):
            yield predicate, self._whole(first)
            return
        for verb in members:
            to = [] if verb.kid("aux") else first.kids("aux")
            longer = predicate + to + self._verb_group(verb, None)
            if syntax.is_negated(verb):
                endings = [self._single(longer, verb, [])]
            else:
                endings = list(self._of_verb(longer, verb, depth + 1))
            yield from endings or [(predicate, to + self._phrase(verb, listed=True))]

    def _of_preposition(
        self, predicate: list[Word], first: Word, distributes: bool, depth: int
    ) -> Iterator[Ending]:
        members = self._members(first)
        if depth >= _MAX_DEPTH or (len(members) == 1 and first.kid("conj")):
            yield predicate, self._whole(first)
            return
        for preposition in members:
            lead = [w for c in preposition.children if c.i < preposition.i for w in c.subtree()]
            inner = [w for w in preposition.kids("pcomp") if not w.children and not is_verb(w)]
            longer = [*predicate, *trimmed(lead), preposition, *inner]
            apart = distributes and preposition.text not in lexicon.COLLECTIVE_WORDS
            for child in preposition.children:
                if child.dep == "pobj" and child.tag not in ("WDT", "WP"):
                    if preposition.text == "without":
                        yield longer, self._whole(child)
                    else:
                        yield from self._of_noun(longer, child, apart, depth + 1)
                elif child.dep == "prep" and child.i > preposition.i:
                    before = longer if not preposition.kid("pobj") else predicate
                    yield from self._of_preposition(before, child, distributes, depth + 1)
                elif child.dep == "pcomp" and child not in inner:
                    if child.tag == "VBG" and not child.kid(*SUBJECTS):
                        yield from self._of_infinitive(longer, child, depth + 1)
                    else:
                        yield longer, self._whole(child)

    def _of_noun(
        self, predicate: list[Word], first: Word, distributes: bool, depth: int
    ) -> Iterator[Ending]:
        members = self._members(first) if distributes else [first]
        listed = len(members) > 1
        for noun in members:
            extras = (
                self._extras(noun)
                if depth < _MAX_DEPTH and (listed or not noun.kid("conj"))
                else []
            )
            phrase = trimmed(self._phrase(noun, listed, without=extras))
            # "Is capable of flight" does not say "is capable".
            if not (noun.dep == "acomp" and extras and extras[0].i == noun.i + 1):
                yield predicate, phrase
            for extra in extras:
                said = predicate + [word for word in phrase if word.i < extra.i]
                if extra.dep == "prep":
                    yield from self._of_preposition(said, extra, distributes, depth + 1)
                else:
                    yield from self._of_infinitive(said, extra, depth + 1)

    def _extras(self, noun: Word) -> list[Word]:
        """Phrases after a noun that add a fact of their own. "Of" only completes the noun."""
        extras = []
        chain = [noun]
        for head in chain:
            for child in head.children:
                if child.i < head.i or child in self.brackets:
                    continue
                if child.dep == "prep" and child.text == "of" and head.dep != "acomp":
                    chain += [w for w in child.kids("pobj") if not w.kid("conj")]
                elif child.dep == "prep" and child.text not in ("than", "per"):
                    if not (child.name and child.name == head.name):
                        extras.append(child)
                elif child.dep == "xcomp" and head.dep == "acomp":
                    extras.append(child)
        return in_order(extras)

    def _head_phrase(self, noun: Word) -> list[Word]:
        return trimmed(self._phrase(noun, listed=False, without=self._extras(noun)))

    def _short(self, part: Word) -> list[Word]:
        nouns = part.kids("pobj", *_OBJECTS)
        extras = [extra for noun in nouns for extra in self._extras(noun)]
        return trimmed(self._phrase(part, listed=False, without=extras))
