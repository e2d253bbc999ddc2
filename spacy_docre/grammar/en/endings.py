"""What follows a subject: each predicate of a verb, with its object.

The verb and its object give one pair. Each prepositional phrase gives another, whose predicate
runs up to the preposition: (founded Talvex in, 2010).
"""

from collections.abc import Iterator

from ..tree import Word, in_order
from . import lexicon, syntax
from .lexicon import SUBJECTS
from .phrases import OBJECTS, PREPOSITIONS, Phrases, distributes
from .syntax import is_verb, trimmed

Ending = tuple[list[Word], list[Word]]
"""A predicate and its object."""

_MAX_DEPTH = 6


class Endings:
    def __init__(self, phrases: Phrases) -> None:
        self.phrases = phrases

    def undivided(self, predicate: list[Word], verb: Word, without: list[Word]) -> Ending:
        """One pair for all that follows the verb, where no part of that need hold alone."""
        options = syntax.conjuncts(verb)
        has_options = syntax.are_alternatives(options)
        apart = ("punct", *SUBJECTS, *(() if has_options else ("conj", "cc")))
        parts = [
            child
            for child in verb.children
            if child.dep not in apart and child not in (*without, *predicate)
            if not syntax.is_not_only(child)
        ]
        rest = self.phrases.run_of([part for part in parts if part.i > verb.i])
        place = next((i for i, word in enumerate(rest) if not _continues(word, verb)), 0)
        if has_options:
            objects = [
                noun for prep in options[-1].kids(*PREPOSITIONS) for noun in prep.kids("pobj")
            ]
            starts = [noun.subtree()[0] for noun in [*options[-1].kids(*OBJECTS), *objects]]
            place = next((rest.index(start) for start in starts if start in rest), place)
        fronted = [part for part in parts if part.i < verb.i and part.dep in ("prep", "ccomp")]
        return predicate + rest[:place], rest[place:] + self.phrases.run_of(fronted)

    def of_verb(self, predicate: list[Word], verb: Word, depth: int = 0) -> Iterator[Ending]:
        claims = [c for c in verb.kids("ccomp") if not syntax.is_run_on(c, self.phrases.words)]
        if claims:
            yield from self._claims(predicate, verb, claims[0])
            return
        apart = distributes(verb)
        parts = [c for c in verb.children if c not in predicate and c not in self.phrases.brackets]
        following = [part for part in parts if part.i > verb.i and part.dep != "punct"]
        objects = [part for part in following if part.dep in OBJECTS and part.tag != "IN"]
        core: list[Word] | None = None
        said = predicate
        for part in following:
            if part in objects:
                if part is objects[-1] or (part.dep != "dative" and objects[-1].dep == part.dep):
                    yield from self._of_noun(core or said, part, apart, depth)
                if core is None or objects[-1].dep != part.dep:
                    said = said + self.phrases.head_of(part)
                    core = said if part is objects[-1] else None
                continue
            if part.dep in (*PREPOSITIONS, "dative"):
                yield from self._of_preposition(said, part, apart, depth)
            elif part.dep == "xcomp" or syntax.is_purpose(part):
                yield from self._of_infinitive(said, part, depth)
            elif part.dep == "npadvmod":
                if part.text in lexicon.TIME_NOUNS or not syntax.follows_comma(
                    part, self.phrases.words
                ):
                    yield said, self.phrases.whole(part)
                continue
            elif part.dep == "advcl":
                yield from self._of_circumstance(said, part, depth)
                continue
            elif part.dep == "advmod" and part.text not in lexicon.LINKING_ADVERBS:
                if len(following) == 1 or part.kid("npadvmod", "prep"):
                    yield said, self.phrases.whole(part)
                elif core is None:
                    said = said + self.phrases.whole(part)
                continue
            else:
                continue
            if core is None and not objects:
                core = said + self.phrases.short(part)
                said = said if _is_time(part) else core
        for part in parts:
            if part.i < verb.i and part.dep == "prep" and _is_informative(part):
                yield from self._of_preposition(core or said, part, apart, depth)
            elif part.i < verb.i and part.dep == "npadvmod" and part.text in lexicon.TIME_NOUNS:
                yield core or said, self.phrases.whole(part)

    def _of_circumstance(self, predicate: list[Word], clause: Word, depth: int) -> Iterator[Ending]:
        marker = syntax.marker_of(clause)
        if clause.text in lexicon.RESULT_PARTICIPLES and marker is None:
            yield from self._of_infinitive(predicate, clause, depth)
        elif marker and marker.text in ("because", "after", "before", "until"):
            yield [*predicate, marker], [w for w in self.phrases.whole(clause) if w.i > marker.i]

    def _claims(self, predicate: list[Word], verb: Word, claim: Word) -> Iterator[Ending]:
        """A whole claim is the object, since no part of it is stated as true."""
        if claim.i < verb.i:
            yield predicate, self.phrases.whole(claim)
            return
        before = [c for c in verb.children if verb.i < c.i < claim.i and c not in predicate]
        said = predicate + self.phrases.run_of(before)
        members = self.phrases.members(claim)
        if len(members) > 1 and all(member.kid("mark") for member in members):
            yield from ((said, self.phrases.phrase(member, listed=True)) for member in members)
        else:
            yield said, self.phrases.run_of([c for c in verb.children if c.i >= claim.i])

    def _of_infinitive(self, predicate: list[Word], first: Word, depth: int) -> Iterator[Ending]:
        members = self.phrases.members(first)
        if depth >= _MAX_DEPTH or (len(members) == 1 and first.kid("conj")) or not is_verb(first):
            yield predicate, self.phrases.whole(first)
            return
        for verb in members:
            to = [] if verb.kid("aux") else first.kids("aux")
            own = [w for c in verb.kids("mark", *SUBJECTS) for w in self.phrases.whole(c)]
            longer = predicate + in_order(own) + to + self.phrases.verb_group(verb, None)
            if syntax.is_negated(verb) or any(map(syntax.is_condition, verb.children)):
                endings = [self.undivided(longer, verb, [])]
            else:
                endings = list(self.of_verb(longer, verb, depth + 1))
            whole = (predicate, to + self.phrases.phrase(verb, listed=True))
            yield from [ending for ending in endings if ending[1]] or [whole]

    def _of_preposition(
        self, predicate: list[Word], first: Word, apart: bool, depth: int
    ) -> Iterator[Ending]:
        members = self.phrases.members(first)
        if any(w.text in lexicon.LINKING_NOUNS and not w.kid("prep") for w in first.kids("pobj")):
            return
        if depth >= _MAX_DEPTH or (len(members) == 1 and first.kid("conj")):
            yield predicate, self.phrases.whole(first)
            return
        for preposition in members:
            lead = [child for child in preposition.children if child.i < preposition.i]
            inner = [w for w in preposition.kids("pcomp") if not w.children and not is_verb(w)]
            longer = [*predicate, *self.phrases.run_of(lead), preposition, *inner]
            separate = apart and preposition.text not in lexicon.COLLECTIVE_WORDS
            for child in preposition.children:
                if child.dep == "pobj" and preposition.text == "without":
                    yield longer, self.phrases.whole(child)
                elif child.dep == "pobj" and _is_in_preposition(child):
                    yield from self._of_extra([*longer, child], child.children[0], separate, depth)
                elif child.dep == "pobj" and child.tag not in ("WDT", "WP", "JJ"):
                    yield from self._of_noun(longer, child, separate, depth + 1)
                elif child.dep == "prep" and child.i > preposition.i:
                    before = predicate if preposition.kid("pobj") else longer
                    yield from self._of_preposition(before, child, apart, depth + 1)
                elif child.dep == "pcomp" and child not in inner:
                    if child.tag == "VBG" and not child.kid(*SUBJECTS):
                        yield from self._of_infinitive(longer, child, depth + 1)
                    else:
                        yield longer, self.phrases.whole(child)

    def _of_noun(
        self, predicate: list[Word], first: Word, apart: bool, depth: int
    ) -> Iterator[Ending]:
        members = self.phrases.members(first) if apart else [first]
        listed = len(members) > 1
        for noun in members:
            divisible = depth < _MAX_DEPTH and (listed or not noun.kid("conj"))
            extras = self.phrases.extras(noun) if divisible else []
            phrase = self.phrases.phrase(noun, listed, without=extras)
            # "Is capable of flight" does not say "is capable".
            if not (noun.dep == "acomp" and extras and extras[0].i == noun.i + 1):
                kinds = self.phrases.kinds_of(noun, phrase) if apart else [phrase]
                yield from ((predicate, kind) for kind in kinds)
            for extra in extras:
                said = predicate + trimmed([word for word in phrase if word.i < extra.i])
                yield from self._of_extra(said, extra, apart, depth)

    def _of_extra(
        self, predicate: list[Word], extra: Word, apart: bool, depth: int
    ) -> Iterator[Ending]:
        if extra.dep == "prep":
            return self._of_preposition(predicate, extra, apart, depth + 1)
        return self._of_infinitive(predicate, extra, depth + 1)


def _is_informative(fronted: Word) -> bool:
    """False for "as such" and "with sales rising", which are no argument of the verb."""
    return fronted.text not in ("as", "with") or (
        fronted.text == "as" and bool(fronted.kid("pobj"))
    )


def _is_in_preposition(noun: Word) -> bool:
    """As in "in honor of" and "with respect to"."""
    rest = [child.dep for child in noun.children]
    return noun.text in lexicon.PREPOSITIONAL_NOUNS and rest in (["prep"], ["acl"])


def _is_time(preposition: Word) -> bool:
    return any(
        noun.tag == "CD" or noun.text in lexicon.TIME_NOUNS for noun in preposition.kids("pobj")
    )


def _continues(word: Word, verb: Word) -> bool:
    """Whether a word after the verb is still part of the predicate."""
    infinitive = word.head if word.dep == "aux" else word
    if infinitive is not None and infinitive.dep == "xcomp":
        return infinitive.kid(*OBJECTS, *PREPOSITIONS) is not None
    if word.head is None or (word.head is not verb and word.head.dep != "xcomp"):
        return False
    return word.dep in (*PREPOSITIONS, "prt") or (word.dep == "advmod" and not word.children)
