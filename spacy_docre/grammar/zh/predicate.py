"""Takes a predicate apart: its adverbials, its verb and what follows that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..choices import Chooser
from ..tree import Word
from . import lexicon
from .starts import scored_starts
from .tokens import QUOTE, word_class
from .words import is_de, is_noun, is_verb

_MAX_VERB = 12
_MAX_PHRASE = 40
_PHRASE_OPENERS = lexicon.PREPOSITIONS | lexicon.DISPOSALS | {"被", "由"}


@dataclass
class Predicate:
    verb: list[Word] = field(default_factory=list)
    """With negation, modal verbs and complements."""
    main: Word | None = None
    phrases: list[list[Word]] = field(default_factory=list)
    """The times and prepositional phrases before the verb."""
    rest: list[Word] = field(default_factory=list)
    words: Sequence[Word] = ()
    """All up to the verb."""
    skipped: int = 0
    """How many of those are no adverbials, which speaks against this reading."""

    @property
    def is_sound(self) -> bool:
        """Whether its verb is a verb, and not part of a modifier or a list."""
        if self.main is None or not may_be_verb(self.main):
            return False
        following = self.rest[0].text if len(self.rest) > 1 else ""
        return following not in ("的", "是", "、", "之") or self.main.text in lexicon.COPULAS

    @property
    def is_plain(self) -> bool:
        return not any(limits(w) or w.text in lexicon.INTENDING_VERBS for w in self.verb)

    @property
    def reports(self) -> bool:
        """Whether what follows the verb is a claim, not a thing."""
        if self.main is None or self.main.text not in lexicon.REPORTING_VERBS:
            return False
        if self.verb[-1].text in ("为", "作", "做", "于") or any(
            w.text == "被" for w in self.words
        ):
            return False
        if self.main.text in lexicon.SAYING_VERBS or not self.rest:
            return True
        return any(is_verb(word) or word.tag == QUOTE for word in self.rest)

    @property
    def agent(self) -> list[Word]:
        """The phrase that names who acts in a passive, as in "被A收购" and "为A所收购"."""
        with_suo = any(word.text == "所" for word in self.words)
        return self.phrase(lexicon.PASSIVES | ({"为"} if with_suo else set()))

    def phrase(self, prepositions: frozenset[str]) -> list[Word]:
        return next((p for p in self.phrases if p[0].text in prepositions and p[1:]), [])


def may_be_verb(word: Word) -> bool:
    """The tagger often takes a verb for a noun, so the dictionary has a say."""
    kind = word_class(word.text)
    if (
        word.text in lexicon.COPULAS
        or word.tag == "P"
        or (kind in ("v", "vd") and word.tag != "NR")
    ):
        return True
    if word.text in lexicon.OFFICE_VERBS:
        return True
    if is_verb(word):
        return kind not in ("f", "s", "ns", "nr", "t", "m")
    return (kind in ("vn", "i", "l") and word.tag != "NR") or word.text[-1] in "于为有称"


def verb_votes(word: Word) -> int:
    """How many of the tagger and the dictionary call the word a verb."""
    kind = word_class(word.text)
    if word.text in lexicon.COPULAS or word.text in lexicon.FIXED_TAGS:
        return 2 if is_verb(word) else 1
    if word.text in lexicon.OFFICE_VERBS:
        return 1 + is_verb(word)
    return is_verb(word) + (kind in ("v", "vn", "vd") or (word.tag == "VA" and kind == "a"))


def limits(word: Word) -> bool:
    """Whether a word before a verb denies or weakens it."""
    if word.text in lexicon.NOT_ONLY or word.text in lexicon.NOT_NEGATIONS:
        return False
    negates = word.text in lexicon.NEGATIONS or (word.tag == "AD" and word.text[0] in "不未没无")
    return negates or word.text in lexicon.MODALS or word.text in lexicon.HEDGES


def read_predicate(words: Sequence[Word], starts: Chooser) -> Predicate:
    found = Predicate()
    i = 0
    while i < len(words) - 1 and len(found.verb) + len(found.phrases) < _MAX_VERB:
        word, later = words[i], words[i + 1 : i + _MAX_PHRASE]
        verb_follows = any(map(may_be_verb, later))
        if _opens_phrase(word, later) and (length := _phrase_length(word, later, starts)):
            found.phrases.append(list(words[i : i + 1 + length]))
            i += length
        elif word.text == "被" or _controls(word, later):
            found.verb.append(word)
        elif limits(word) and (verb_follows or not is_verb(word)):
            if word.text in ("没有", "无") and not (
                may_be_verb(later[0]) or later[0].tag in ("AD", "BA", "LB", "SB")
            ):
                break
            found.verb.append(word)
        elif word.tag in ("NT", "LC") and verb_follows:
            if found.phrases and found.phrases[-1][-1].i == word.i - 1:
                found.phrases[-1].append(word)
            else:
                found.phrases.append([word])
        elif _is_adverb(word, later):
            pass
        elif may_be_verb(word) or not verb_follows:
            break
        elif (
            found.phrases
            and found.phrases[-1][-1].i == word.i - 1
            and found.phrases[-1][0].tag != "NT"
        ):
            found.phrases[-1].append(word)
        else:
            found.skipped += 1
        i += 1
    if i < len(words):
        found.words = words[:i]
        _take_verb(found, words[i], list(words[i + 1 :]))
    return found


def _is_adverb(word: Word, later: Sequence[Word]) -> bool:
    following = later[0]
    if word.text == "是":
        # It only stresses in "是由A创办的" and "是指A".
        stresses = following.tag in ("P", "VV", "LB") and (
            is_de(later[-1]) or not any(map(is_de, later))
        )
        return following.text == "指" or (
            stresses
            and following.text != "为了"
            and any(map(is_verb, later))
            and not is_noun(later[-1])
        )
    if word.text in lexicon.COPULAS and following.text not in lexicon.COPULAS:
        return word.text in ("即", "乃") and following.tag in ("P", "VV", "VE")
    if word.tag in ("MSP", "DEV", "CC", "CS", "PU") or following.tag == "DEV":
        return True
    if following.tag == "VV" and (word.tag == "VA" or word_class(word.text) in ("d", "ad", "a")):
        return True
    return word.tag == "AD" and (word_class(word.text) != "v" or is_verb(following))


def _controls(word: Word, later: Sequence[Word]) -> bool:
    if word.text not in lexicon.CONTROL_VERBS:
        return False
    if later[0].tag in ("P", "BA", "AD", "NT"):
        return any(map(is_verb, later))
    return may_be_verb(later[0]) and not (len(later) > 1 and is_de(later[1]))


def _opens_phrase(word: Word, later: Sequence[Word]) -> bool:
    if len(later) < 2:
        return False
    is_verb_next = is_sure_verb(later[0]) or (
        may_be_verb(later[0]) and later[1].text in lexicon.COMPLEMENTS
    )
    if word.text in ("被", "将") and (later[0].tag in ("AD", "P", "SB", "LB") or is_verb_next):
        return len(later) > 2 and is_de(later[1])
    if word.text == "为":
        if any(w.text == "所" for w in later):
            return not any(map(is_de, later[-3:-1]))
        verbs = [i for i, w in enumerate(later) if i and is_sure_verb(w)]
        return word.tag == "P" and bool(verbs) and not any(map(is_de, later[verbs[0] :]))
    return word.text in _PHRASE_OPENERS or (
        word.tag in ("P", "BA", "LB") and word.text not in ("作为", "到", "至")
    )


def is_sure_verb(word: Word) -> bool:
    return word.tag == "VV" and (word_class(word.text) in ("v", "vn") or word.text[-1] in "为于")


def _phrase_length(preposition: Word, later: Sequence[Word], starts: Chooser) -> int:
    """A preposition's object ends as a subject does: where a predicate starts."""
    last_verb = max((i for i, word in enumerate(later) if may_be_verb(word)), default=0)
    scores = {
        i: score
        + 2 * (later[i - 1].tag in ("LC", "NT"))
        + (preposition.head is later[i - 1])
        + 2 * _opens_predicate(later[i])
        for i, score in scored_starts(later, starts).items()
        if 0 < i <= last_verb and later[i].tag != "LC" and not any(map(is_de, later[i + 1 : i + 2]))
        if later[i].tag != "NT" or later[i - 1].tag != "NT"
    }
    return max(scores, key=scores.__getitem__, default=0)


def _opens_predicate(word: Word) -> float:
    if word.text in ("而", "所"):
        return 5
    return 1 if word.tag in ("AD", "P", "MSP", "SB", "LB", "BA") else verb_votes(word) - 1


def _take_verb(found: Predicate, main: Word, rest: list[Word]) -> None:
    found.main = main
    found.verb.append(main)
    while rest and len(found.verb) < 2 * _MAX_VERB:
        if rest[0].text in lexicon.ASPECTS:
            rest.pop(0)
        elif main.text == "指" and [word.text for word in rest[:2]] == ["的", "是"]:
            del rest[:2]
        elif _completes(found.verb[-1], rest):
            found.verb.append(rest.pop(0))
        else:
            break
    found.rest = rest


def _completes(verb: Word, rest: Sequence[Word]) -> bool:
    word, following = rest[0], rest[1] if len(rest) > 1 else None
    if verb.text in lexicon.COPULAS or verb.tag == "VE" or word.i != verb.i + 1:
        return False
    if following is not None and is_de(following):
        return False
    if verb.text in lexicon.REPORTING_VERBS:
        return word.text in ("是", "为", "说", "道", "作", "到")
    if word.text in lexicon.COMPLEMENTS:
        return verb.text[-1] not in "于在为到至" and verb.text not in lexicon.CONTROL_VERBS
    if not is_verb(word) or verb.text in lexicon.CAUSATIVES:
        return False
    if following is not None and following.text in lexicon.ASPECTS:
        return True
    if len(verb.text) == 1 and len(word.text) == 1:
        return True
    joins = word.dep in ("compound:vc", "advmod:rcomp") or verb.dep == "compound:vc"
    return joins or (word.tag == "VV" and len(word.text) > 1 and word.text[-1] in "于为成至到")
