"""Questions about an English parse that the clause rules and the triple rules both ask."""

from collections.abc import Sequence

from ..tree import Word
from . import lexicon
from .lexicon import AUXILIARIES, SUBJECTS

_PAIRS = {"(": ")", "[": "]", "``": "''", "\u201c": "\u201d", '"': '"'}


def is_verb(word: Word) -> bool:
    return word.tag.startswith("VB") or word.tag == "MD"


def is_noun(word: Word) -> bool:
    return word.tag.startswith("NN")


def is_name(word: Word) -> bool:
    return word.tag.startswith("NNP")


def is_punctuation(word: Word) -> bool:
    return word.tag in lexicon.PUNCTUATION_TAGS and not word.text.isalnum()


def is_finite(verb: Word) -> bool:
    return any(word.tag in lexicon.FINITE_TAGS for word in [verb, *verb.kids(*AUXILIARIES)])


def is_question(words: Sequence[Word]) -> bool:
    """A quoted question at the end of a statement does not make that a question."""
    return words[-1].text == "?"


def is_not_only(word: Word) -> bool:
    """Either word of "not only", which denies nothing."""
    near = [*word.head.children, *word.children] if word.head else []
    texts = {
        other.i - word.i: other.text for other in [*near, *(k for n in near for k in n.children)]
    }
    if word.text == "not":
        return texts.get(1) in ("only", "just", "merely") or (
            word.head is not None and word.head.text == "only"
        )
    return word.text in ("only", "just", "merely") and texts.get(-1) == "not"


def is_negation(word: Word) -> bool:
    if word.text == "few" and word.head and any(w.text in ("a", "the") for w in word.head.children):
        return False
    return word.text in lexicon.NEGATIONS and not is_not_only(word) and not word.kid("quantmod")


def is_negated(verb: Word) -> bool:
    """By its own adverb, or by a subject or object such as "no firm"."""
    near = verb.kids("neg", "advmod", "preconj", "dobj", "attr", *SUBJECTS)
    return any(
        is_negation(word)
        for child in near
        for word in [child, *child.kids("det", "neg", "preconj", "amod")]
    )


def is_modal(verb: Word) -> bool:
    return any(word.tag == "MD" or word.text in lexicon.HEDGES for word in verb.children)


def marker_of(clause: Word) -> Word | None:
    """The word that opens a subordinate clause: "if", "because", "when"."""
    return next((w for w in clause.children if w.dep == "mark" or w.tag == "WRB"), None)


def is_condition(word: Word) -> bool:
    """Whether this dependent of a verb says when, or on whose word, the verb holds."""
    if word.text in ("provided", "providing", "assuming", "supposing") and word.kid("ccomp"):
        return word.head is not None and word.dep != "conj" and not word.kid(*SUBJECTS)
    if word.dep == "prep":
        noun = word.kid("pobj")
        if noun and word.text in ("in", "on") and noun.text in ("case", "event", "condition"):
            return noun.kid("acl", "prep", "relcl", "ccomp") is not None
        return word.text in lexicon.CONDITIONS
    if word.dep == "advmod":
        return word.text == "long" and word.kid("advcl") is not None
    if word.dep != "advcl":
        return False
    opening = [w.text for w in word.subtree()[:2]]
    if opening[0] in ("even", "only", "as"):
        opening.pop(0)
    if opening and opening[0] in lexicon.CONDITIONS:
        return opening[0] != "once" or word.tag != "VBD"
    # "When it rains" is a rule, and "when it rained" an event.
    marker = marker_of(word)
    return marker is not None and marker.text in ("when", "until") and not is_past(word)


def is_past(verb: Word) -> bool:
    return any(word.tag == "VBD" for word in [verb, *verb.kids(*AUXILIARIES)])


def is_plain(verb: Word) -> bool:
    """Whether the verb simply states that something is so."""
    return not (is_negated(verb) or is_modal(verb) or any(map(is_condition, verb.children)))


def conjuncts(first: Word) -> list[Word]:
    """A word and those that are coordinated with it."""
    found = [first]
    for word in found:
        found += word.kids("conj")
    return sorted(found, key=lambda word: word.i)


def are_alternatives(members: Sequence[Word]) -> bool:
    return any(
        link.text in lexicon.ALTERNATIVES for word in members for link in word.kids("cc", "preconj")
    )


def is_run_on(clause: Word, words: Sequence[Word]) -> bool:
    """The parser hangs "A" on "B" as a complement in "A; B" and "A, B", as in "A, she said"."""
    verb = clause.head
    if verb is None or clause.dep != "ccomp" or clause.i > verb.i or not clause.kid(*SUBJECTS):
        return False
    if any(word.text == ";" for word in words[clause.i : verb.i]):
        return True
    complete = verb.kid("dobj", "attr", "acomp", "prep", "xcomp", "agent") is not None
    return complete and verb.text not in lexicon.REPORTING_VERBS and marker_of(clause) is None


def is_purpose(word: Word) -> bool:
    is_infinitive = any(aux.text == "to" for aux in word.kids("aux"))
    return word.dep == "advcl" and is_infinitive and not word.kid(*SUBJECTS)


def is_result(clause: Word) -> bool:
    """The clause after "so far away that"."""
    if clause.dep not in ("ccomp", "advcl") or clause.head is None or is_verb(clause.head):
        return False
    degrees = (w.text for child in clause.head.kids("advmod") for w in [child, *child.children])
    return "so" in degrees and any(mark.text == "that" for mark in clause.kids("mark"))


def follows_comma(head: Word, words: Sequence[Word]) -> bool:
    first = head.subtree()[0]
    marks = (",", "--", "\u2014", "\u2013")
    return first.text in marks or (first.i > 0 and words[first.i - 1].text in marks)


def closing_attribution(words: Sequence[Word]) -> int | None:
    """The place of the comma in "A, Mira claims", where the parser has missed the verb."""
    body = trimmed(words)
    if len(body) < 4 or body[-1].head is None or body[-1].text not in lexicon.REPORTING_VERBS:
        return None
    if not body[-1].text.endswith(("s", "d")) or not (is_name(body[-2]) or body[-2].tag == "PRP"):
        return None
    return next((word.i for word in reversed(body[-5:-2]) if word.text == ","), None)


def trimmed(words: Sequence[Word]) -> list[Word]:
    """Without loose punctuation and conjunctions at the ends. A closing mark keeps its partner."""
    start, end = 0, len(words)
    texts = [word.text for word in words]

    def is_loose(i: int) -> bool:
        if texts[i] in _PAIRS and _PAIRS[texts[i]] in texts[i + 1 : end]:
            return False
        if any(texts[i] == right and left in texts[start:i] for left, right in _PAIRS.items()):
            return False
        return is_punctuation(words[i]) or (words[i].dep == "cc" and words[i].tag == "CC")

    while start < end and is_loose(start):
        start += 1
    while start < end and is_loose(end - 1):
        end -= 1
    return list(words[start:end])


def bracketed(words: Sequence[Word]) -> set[Word]:
    """The words in round brackets, with the brackets."""
    inside: set[Word] = set()
    opened: list[int] = []
    for word in words:
        if word.text in ("(", "-lrb-"):
            opened.append(word.i)
        elif word.text in (")", "-rrb-") and opened:
            start = opened.pop()
            if not opened:
                inside.update(words[start : word.i + 1])
    return inside
