"""Splits an English sentence into simple clauses.

Decomposition gives each coordinated predicate a clause. Reference takes a modifier off its noun,
and states it in a clause that repeats the noun.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..tree import Item, Word
from . import lexicon, syntax
from .lexicon import AUXILIARIES, SUBJECTS
from .syntax import is_finite, is_name, is_noun, is_verb, trimmed

_NOUN_MODIFIERS = ("relcl", "acl", "appos")
_NOUN_PHRASE_PATH = frozenset(
    {*SUBJECTS, "dobj", "attr", "dative", "oprd", "prep", "agent", "pobj", "poss", "acomp"}
    | {"conj", "npadvmod", "xcomp", "advcl", "pcomp", *_NOUN_MODIFIERS}
)


@dataclass
class _Plan:
    """A clause to be: `lead`, then what is left under `head`, then `tail`."""

    head: Word
    lead: Sequence["Item | _Noun"] = ()
    tail: Sequence["Item | _Noun"] = ()
    after: Word | None = None
    """The word that `tail` follows, if that is not the last."""


@dataclass
class _Noun:
    """A phrase that is spelt last, when it is known which modifiers have left it."""

    head: Word
    whole: bool = True
    """False leaves out the nouns that are coordinated with it, and its clauses."""


def split(words: list[Word]) -> list[list[Item]]:
    """The clauses, or none if the sentence is simple already."""
    if syntax.is_question(words) or syntax.closing_attribution(words):
        return []
    return _Splitter(words).clauses()


def _promote_name(name: Word) -> None:
    """In "its founder, Mira, lives here", make the name the subject and the noun its appositive."""
    noun = name.head
    if noun is None or noun.head is None or noun.dep not in SUBJECTS or noun.tag != "NN":
        return
    if noun.kid("conj") or name.kid("conj", "appos") or len(noun.kids("appos")) > 1:
        return
    verb = noun.head
    verb.children[verb.children.index(noun)] = name
    noun.children.remove(name)
    name.children.insert(0, noun)
    name.head, name.dep, noun.head, noun.dep = verb, noun.dep, name, "appos"


class _Splitter:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.plans = [_Plan(word) for word in words if word.head is None]
        self.roots = len(self.plans)
        self.cut: set[Word] = set()
        self.titles: list[list[Item]] = []
        self.brackets = syntax.bracketed(words)
        for word in words:
            if word.dep == "appos" and is_name(word) and syntax.follows_comma(word, words):
                _promote_name(word)

    def clauses(self) -> list[list[Item]]:
        for plan in self.plans:  # The list grows as clauses are found inside clauses.
            if is_verb(plan.head):
                self._split_coordination(plan)
                self._split_subordinates(plan)
            self._split_modifiers(plan)
        if len(self.plans) == self.roots and not self.titles:
            return []
        stop: Item = self.words[-1] if self.words[-1].text in (".", "!") else "."
        plans = sorted(self.plans, key=lambda plan: plan.head.i)
        spelt = [*self.titles, *map(self._spell, plans)]
        return [[*items, stop] for items in spelt if items]

    def _detach(self, plan: _Plan) -> None:
        self.cut.add(plan.head)
        self.plans.append(plan)

    def _subject_of(self, plan: _Plan) -> list[_Noun]:
        subject = plan.head.kid(*SUBJECTS)
        if subject is None or subject in self.cut:
            return [part for part in plan.lead if isinstance(part, _Noun)][:1]
        return [_Noun(subject)]

    def _split_coordination(self, plan: _Plan) -> None:
        first = plan.head
        verbs = syntax.conjuncts(first)
        if first.dep == "conj" or len(verbs) < 2 or syntax.are_alternatives(verbs):
            return
        if not all(map(is_verb, verbs)):
            return
        # What follows "she said that" may be hers too, however the parser has attached it.
        if any(self._reports(verb) for verb in verbs[:-1]):
            return
        second = verbs[1]
        are_alike = first.tag == second.tag and not first.kid("auxpass")
        if are_alike and first.i + 2 == second.i and not self._has_complement(first):
            # "Wrote and directed the film": the first verb has the second one's object.
            plan.tail = [*plan.tail, *map(_Noun, second.kids("dobj"))]
        conditions = [_Noun(word) for word in first.children if syntax.is_condition(word)]
        fronted = [part for part in conditions if part.head.i < first.i]
        hedges = [w for w in first.kids("advmod") if w.text in lexicon.HEDGES]
        subject, helpers = self._subject_of(plan), self._helpers_of(plan)
        if not subject:
            return
        for verb in verbs[1:]:
            lead: list[Item | _Noun] = [item for part in fronted for item in (part, ",")]
            if own := verb.kid(*SUBJECTS):
                subject, helpers = [_Noun(own)], self._helpers_of(_Plan(verb))
                lead += [hedge for hedge in hedges if hedge is first.subtree()[0]]
            else:
                contrast = verb.head is not None and any(
                    link.text in ("but", "yet") for link in verb.head.kids("cc")
                )
                shared = self._shared_helpers(helpers, verb, first, contrast)
                lead += [*subject, *([] if contrast else hedges), *shared]
                if verb.kid(*AUXILIARIES):
                    helpers = self._helpers_of(_Plan(verb))
            self._detach(_Plan(verb, lead))
        # A condition at the end may govern every predicate.
        closing = [w for w in verbs[-1].children if syntax.is_condition(w) and w.i > verbs[-1].i]
        for other in self.plans:
            if other.head in verbs[:-1] and not verbs[-1].kid(*SUBJECTS):
                other.tail = [*other.tail, *map(_Noun, closing)]
        for verb in verbs:
            self.cut.update(verb.kids("cc", "preconj"))
            self.cut.update(filter(syntax.is_not_only, verb.children))

    def _reports(self, verb: Word) -> bool:
        return any(claim.i > verb.i for claim in verb.kids("ccomp")) and not any(
            word.kid(*SUBJECTS) is None and word.text in lexicon.REPORTING_VERBS
            for word in verb.kids("conj")
        )

    @staticmethod
    def _has_complement(verb: Word) -> bool:
        return any(c.i > verb.i and c.dep not in ("cc", "conj", "punct") for c in verb.children)

    @staticmethod
    def _helpers_of(plan: _Plan) -> list[Item]:
        inserted: list[Item] = [p for p in plan.lead if isinstance(p, str) and p in lexicon.BE]
        own = [w for w in plan.head.kids("neg", *AUXILIARIES) if not syntax.is_not_only(w)]
        return [*inserted, *own]

    @staticmethod
    def _shared_helpers(helpers: list[Item], verb: Word, first: Word, contrast: bool) -> list[Item]:
        if verb.kid(*AUXILIARIES):
            return [] if is_finite(verb) else helpers[:1]
        passive = any(isinstance(w, str) or w.dep == "auxpass" for w in helpers)
        if verb.tag in ("VBZ", "VBD") and not (passive and verb.kid("agent")):
            return []
        if passive and verb.kid("dobj") and verb.tag != "VB":
            return []
        if verb.tag == "VBN" and first.text in lexicon.BE and not helpers:
            return [first]
        if verb.tag in ("VB", "VBP") and first.tag != "VB":
            helpers = [w for w in helpers if isinstance(w, Word) and w.text not in lexicon.BE]
        return [w for w in helpers if not (contrast and isinstance(w, Word) and w.dep == "neg")]

    def _split_subordinates(self, plan: _Plan) -> None:
        verb = plan.head
        for child in verb.children:
            marker = syntax.marker_of(child)
            if syntax.is_run_on(child, self.words):
                self._detach(_Plan(child))
            elif child.dep != "advcl" or syntax.is_condition(child):
                continue
            elif marker and marker.text in lexicon.CONTRASTS and child.kid(*SUBJECTS):
                if is_finite(child) and (marker.text != "while" or syntax.is_plain(verb)):
                    self.cut.add(marker)
                    self._detach(_Plan(child))
            elif self._is_free_participle(child) and (subject := self._subject_of(plan)):
                copula = self._copula(verb.kid(*SUBJECTS), child)
                self._detach(_Plan(child, [*subject, copula]))

    def _is_free_participle(self, word: Word) -> bool:
        """As in "Born in Lagos, she ..."."""
        assert word.head is not None
        return (
            word.tag in ("VBN", "VBG")
            and not word.kid("mark", *SUBJECTS, *AUXILIARIES)
            and syntax.marker_of(word) is None
            and word.text not in ("given", "compared", "based", "considering", "including")
            and (word.i < word.head.i or word.text not in lexicon.RESULT_PARTICIPLES)
            and self._has_complement(word)
            and syntax.is_plain(word.head)
            and (word.i < word.head.i or syntax.follows_comma(word, self.words))
        )

    def _split_modifiers(self, plan: _Plan) -> None:
        """Visit the clause's nouns, and note whether the clause takes each to exist."""
        stack = [(plan.head, True)]
        while stack:
            word, exists = stack.pop()
            if is_verb(word):
                exists &= syntax.is_plain(word) and word.text not in lexicon.WISHING_VERBS
            elif is_name(word):
                self._split_title(word)
            for child in word.children:
                if child in self.cut or child.dep not in _NOUN_PHRASE_PATH:
                    continue
                if child.dep in _NOUN_MODIFIERS and self._split_modifier(word, child, exists):
                    continue
                unreal = (
                    syntax.is_condition(child)
                    or syntax.is_purpose(child)
                    or child.text == "without"
                )
                stack.append((child, exists and not unreal))

    def _split_modifier(self, noun: Word, modifier: Word, exists: bool) -> bool:
        if modifier in self.brackets or not (is_noun(noun) or noun.tag == "CD"):
            return False
        if modifier.dep == "appos":
            return self._split_appositive(noun, modifier)
        if modifier.name and modifier.name == noun.name:
            return False
        words = {word.text for word in [noun, *noun.kids("det", "amod", "predet", "advmod")]}
        if words & lexicon.NEGATIONS:
            return False
        if not (is_name(noun) or syntax.follows_comma(modifier, self.words)):
            # It picks out which one is meant. That is a fact only of a particular thing.
            is_subject = noun.dep in SUBJECTS
            if not exists or words & lexicon.QUANTIFIERS or (is_subject and "the" not in words):
                return False
            if any(w.tag in ("JJS", "RBS") or w.text in ("first", "last") for w in noun.children):
                return False
        named = _Noun(noun, whole=False)
        if noun.dep == "attr" and noun.head and (subject := noun.head.kid("nsubj")):
            # "Talvex is a firm based in Oslo" says that Talvex is based there.
            if "the" not in words and subject.tag not in ("WDT", "WP", "DT"):
                named = _Noun(subject)
        elif noun.dep == "appos" and noun in self.cut and noun.head and is_name(noun.head):
            named = _Noun(noun.head, whole=False)
        plan = self._relative(named, modifier) or self._participle(named, modifier)
        if plan:
            self._detach(plan)
        return plan is not None

    def _participle(self, noun: _Noun, verb: Word) -> _Plan | None:
        if verb.tag not in ("VBN", "VBG") or verb.kid("mark", *SUBJECTS, *AUXILIARIES):
            return None
        if not self._has_complement(verb):
            return None
        return _Plan(verb, [noun, self._copula(noun.head, verb)])

    def _relative(self, noun: _Noun, verb: Word) -> _Plan | None:
        if verb.dep != "relcl" or not is_finite(verb):
            return None
        before = [word for word in verb.subtree() if word.i < verb.i][:4]
        pronoun = next((w for w in before if w.text in lexicon.RELATIVE_PRONOUNS), None)
        if pronoun is None or pronoun.head is None:
            bare = verb.kid("nsubj") and not verb.kid("dobj", "ccomp", "xcomp", "attr", "acomp")
            return _Plan(verb, tail=[noun], after=verb) if bare else None
        above = pronoun.head
        if pronoun.text == "whose" and above.head is verb and above.dep in SUBJECTS:
            plan = _Plan(verb, [noun, "'s"])
        elif above is verb and pronoun.dep in SUBJECTS:
            plan = _Plan(verb, [noun])
        elif above is verb and pronoun.dep == "dobj":
            plan = _Plan(verb, tail=[noun], after=verb)
        elif above is verb and pronoun.tag == "WRB":
            plan = _Plan(verb, tail=["in", noun])
        elif pronoun.dep == "pobj" and above.head is verb:
            self.cut.add(above)
            plan = _Plan(verb, tail=[above, noun])
        else:
            return None
        self.cut.add(pronoun)
        return plan

    def _split_appositive(self, noun: Word, other: Word) -> bool:
        if any(word.i < other.i for word in noun.kids("conj")):
            return False  # It describes the whole list.
        if not (is_noun(other) or other.text == "one") or (other.name and other.name == noun.name):
            return False
        if is_name(noun) == is_name(other) and not other.kid("det", "poss", "prep"):
            return False  # "Paris, France", or a list that the parser has misread.
        if other.kid("conj", "appos") and (noun.dep in ("conj", "appos") or not is_name(noun)):
            return False
        is_set_off = other.i < noun.i or syntax.follows_comma(other, self.words)
        if not is_set_off or any(word.text in lexicon.NEGATIONS for word in other.children):
            return False
        self._detach(_Plan(other, [_Noun(noun, whole=False), self._copula(noun, None)]))
        return True

    def _split_title(self, name: Word) -> None:
        """ "Polish chemist Mira Okonde" says that she is a Polish chemist."""
        if name.dep in ("compound", "nmod") or name in self.brackets:
            return
        before = [w for c in name.children if c.i < name.i for w in c.subtree()]
        end = max(
            (i + 1 for i, w in enumerate(before) if w.tag == "NN" or w.text in lexicon.TITLES),
            default=0,
        )
        title, rest = before[:end], [*before[end:], name]
        if len(title) < 2 or len(rest) < 2 or not all(map(is_name, rest)):
            return
        if any(w.name and w.name == name.name for w in title) or any(w in self.cut for w in title):
            return
        self.cut.update(title)
        is_bare = title[-1].tag == "NN" and not any(word.dep in ("det", "poss") for word in title)
        article = ["an" if title[0].text[0] in "aeio" else "a"] if is_bare else []
        self.titles.append([*rest, "is", *article, *title])

    def _copula(self, subject: Word | None, participle: Word | None) -> str:
        plural = subject is not None and (
            subject.tag in ("NNS", "NNPS") or subject.text in ("they", "we", "you")
        )
        past = (
            participle is not None
            and participle.text not in lexicon.STATES
            and (participle.text in lexicon.ORIGINS or syntax.is_past(self.plans[0].head))
        )
        return ("were" if plural else "was") if past else ("are" if plural else "is")

    def _left_under(self, head: Word, whole: bool = True) -> list[Word]:
        def is_gone(word: Word) -> bool:
            apart = word.head is head and word.dep in ("conj", "cc", "preconj", *_NOUN_MODIFIERS)
            return word in self.cut or (
                not whole and (apart or (word.dep == "case" and word.head is head))
            )

        kept = head.subtree(is_gone)
        present = set(kept)

        def is_stray(word: Word) -> bool:
            """A comma that set off a part which has left."""
            near = self.words[max(word.i - 1, 0) : word.i + 2]
            return word.text in (",", ";", "--", "\u2014") and not present.issuperset(near)

        return trimmed([word for word in kept if not is_stray(word)])

    def _spell(self, plan: _Plan) -> list[Item]:
        def spell(parts: Sequence[Item | _Noun]) -> list[Item]:
            return [
                item
                for part in parts
                for item in (
                    self._left_under(part.head, part.whole) if isinstance(part, _Noun) else [part]
                )
            ]

        body = self._left_under(plan.head)
        if plan.lead and body and body[0].text in lexicon.LINKING_ADVERBS and len(body) > 1:
            body = trimmed(body[1:])
        place = body.index(plan.after) + 1 if plan.after in body else len(body)
        return [*spell(plan.lead), *body[:place], *spell(plan.tail), *body[place:]]
