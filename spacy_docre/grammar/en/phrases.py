"""The words of a sentence's phrases: whole, as items of a list, or cut down to the core."""

from collections.abc import Sequence
from itertools import pairwise

from ..tree import Word, in_order
from . import lexicon, syntax
from .lexicon import AUXILIARIES, SUBJECTS
from .syntax import is_name, is_verb, trimmed

OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative")
PREPOSITIONS = ("prep", "agent")


def distributes(verb: Word) -> bool:
    """Whether what the verb says of a list, it says of each item."""
    below = (word for child in verb.children for word in [child, *child.children])
    return (
        verb.text not in lexicon.COLLECTIVE_VERBS
        and not syntax.is_negated(verb)
        and not any(word.text in lexicon.COLLECTIVE_WORDS for word in below)
    )


class Phrases:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.brackets = syntax.bracketed(words)

    def whole(self, head: Word) -> list[Word]:
        return self.run_of([head])

    def run_of(self, heads: Sequence[Word]) -> list[Word]:
        """These phrases in text order, with the punctuation that stood between them."""
        below = (w for head in heads for w in head.subtree() if self._is_shown(w, head))
        run: list[Word] = []
        for word in in_order(below):
            gap = self.words[run[-1].i + 1 : word.i] if run else []
            run += [*gap, word] if all(map(syntax.is_punctuation, gap)) else [word]
        return trimmed(run)

    def _is_shown(self, word: Word, head: Word) -> bool:
        return word not in self.brackets or head in self.brackets

    def members(self, first: Word) -> list[Word]:
        """The items of a list of which each holds alone, or else just the first word."""
        members = syntax.conjuncts(first)
        if (
            syntax.are_alternatives(members)
            or any(a.name and a.name == b.name for a, b in pairwise(members))
            or any(link.text in ("&", "but") for word in members for link in word.kids("cc"))
            or any(is_verb(word) != is_verb(first) or word in self.brackets for word in members)
        ):
            return [first]
        return members

    def phrase(self, head: Word, listed: bool = False, without: Sequence[Word] = ()) -> list[Word]:
        """listed: Leave out the other items of its list."""

        def is_apart(word: Word) -> bool:
            if word in without or not self._is_shown(word, head):
                return True
            if listed and word.head is head and word.dep in ("conj", "cc", "preconj"):
                return True
            return self._is_aside(word) or syntax.is_result(word)

        return trimmed(head.subtree(is_apart))

    def kinds_of(self, noun: Word, phrase: list[Word]) -> list[list[Word]]:
        """ "Northern and southern ports" are northern ports and southern ports."""
        listed = (self.members(w) for w in noun.kids("amod", "nmod", "compound") if w.kid("conj"))
        members = next(listed, [])
        if noun.tag != "NNS" or len(members) < 2 or noun.kid("nummod"):
            return [phrase]
        if not any(member.kid("cc") for member in members) or members[-1].i > noun.i:
            return [phrase]
        run = self.whole(members[0])
        before = [word for word in phrase if word.i < run[0].i]
        after = [word for word in phrase if word.i > run[-1].i]
        return [[*before, *self.phrase(member, listed=True), *after] for member in members]

    def _is_aside(self, word: Word) -> bool:
        if word.dep not in ("relcl", "acl", "appos") or word.head is None:
            return False
        if word.dep == "appos" and (word.tag == "CD" or is_name(word) == is_name(word.head)):
            return False
        return syntax.follows_comma(word, self.words) and not syntax.is_negation(word.subtree()[0])

    def extras(self, noun: Word) -> list[Word]:
        """Phrases after a noun that add a fact of their own."""
        if any(w.text in lexicon.QUANTIFIERS or w.tag in ("JJS", "RBS") for w in noun.children):
            return []  # "The tallest tower in Oslo" need not be the tallest tower.
        extras = []
        chain = [noun]
        for head in chain:
            for child in head.children:
                if (
                    child.i < head.i
                    or child in self.brackets
                    or (child.name and child.name == head.name)
                ):
                    continue
                if self._is_hyphenated(child):
                    continue
                if (
                    child.dep == "prep"
                    and child.text == "of"
                    and head.dep != "acomp"
                    and not child.kid("pcomp")
                ):
                    chain += [word for word in child.kids("pobj") if not word.kid("conj")]
                elif _adds_a_fact(child):
                    extras.append(child)
        return in_order(extras)

    def _is_hyphenated(self, word: Word) -> bool:
        before = self.words[word.i - 1]
        return before.text == "-" and before.end == word.start

    def head_of(self, noun: Word) -> list[Word]:
        return self.phrase(noun, without=self.extras(noun))

    def short(self, part: Word) -> list[Word]:
        """A preposition or an infinitive, with the core of its object."""
        extras = [extra for noun in part.kids("pobj", *OBJECTS) for extra in self.extras(noun)]
        return self.phrase(part, without=extras)

    def verb_group(self, verb: Word, subject: Word | None) -> list[Word]:
        """The verb with its auxiliaries, its particle and the adverbs that belong to it."""
        group = [verb]
        for child in verb.children:
            opens_subject = child.text == "either" and subject is not None and child.i < subject.i
            if opens_subject or syntax.is_not_only(child) or child in self.brackets:
                continue
            if child.dep in ("neg", "prt", *AUXILIARIES):
                group += child.subtree()
            elif child.dep in ("advmod", "preconj") and child.tag != "WRB":
                limits = child.text in lexicon.HEDGES | lexicon.ALTERNATIVES or syntax.is_negation(
                    child
                )
                inside = (subject is None or subject.i < child.i) and child.i < verb.i
                if limits or (inside and child.text not in lexicon.LINKING_ADVERBS):
                    group += child.subtree()
        # A copula that the simplifier put before a participle says nothing more.
        return [word for word in in_order(group) if word is verb or not word.is_inserted]


def _adds_a_fact(word: Word) -> bool:
    if word.dep == "prep":
        return word.text not in ("than", "per")
    if word.dep == "xcomp" or syntax.is_purpose(word):
        return True
    if word.dep not in ("acl", "relcl") or word.head is None or not is_verb(word):
        return False
    subject = word.kid(*SUBJECTS)
    if any(aux.text == "to" for aux in word.kids("aux")):
        return subject is None
    # "Cars that pollute" are not just "cars", but "a car that pollutes" is a car.
    is_particular = word.head.kid("det", "poss", "nummod") is not None or is_name(word.head)
    has_gap = subject is None or subject.text in ("that", "which", "who")
    return is_particular and has_gap and word.kid(*OBJECTS, *PREPOSITIONS, "xcomp") is not None
