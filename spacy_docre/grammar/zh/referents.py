"""The learned choice of what a clause leaves unsaid: its subject, or its subject's owner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..choices import Chooser, Features
from ..tree import Word
from . import lexicon
from .segments import Segment
from .tokens import word_class
from .words import is_de, is_noun, is_verb, text_of

Referent = tuple[Word, ...]

_MAX_WORDS = 16
_LOOK_BACK = 3
# What leaving a clause as it is gains: a wrong owner does harm, and no subject is no use.
_OWN_SUBJECT_ODDS = 0.7
_NO_SUBJECT_ODDS = -0.7


@dataclass
class Context:
    """What a sentence has been about so far."""

    subjects: list[Referent] = field(default_factory=list)
    """One for each clause that had one, stated or restored."""
    restored: Referent = ()
    """What the last clause was given."""
    last: Segment | None = None
    opening: Sequence[Word] = ()

    def note(self, main: Segment, subject: Sequence[Word], restored: Referent) -> None:
        if stands_for(main.words[0]) or not subject:
            subject = restored or subject
        if subject:
            self.subjects.append(tuple(subject))
        self.last, self.restored, self.opening = main, restored, self.opening or main.words


def stands_for(word: Word) -> bool:
    return word.text in lexicon.PRONOUNS


def choose_referent(
    context: Context, main: Segment, subject: Sequence[Word], chooser: Chooser
) -> Referent:
    """Phrases that differ by a word are nearly one answer, so each gains from the others' odds."""
    if (
        context.last
        and not subject
        and main.words[0].text in ("包括", "包含")
        and context.last.predicate.rest
    ):
        whole = context.last.predicate.rest
        if (
            is_noun(whole[-1])
            and len(whole) <= _MAX_WORDS
            and context.last.predicate.verb[-1].text not in lexicon.COPULAS
        ):
            return tuple(whole)
    referents, options = referent_options(context, main, subject)
    scores = chooser.scores(options)
    scores[0] += (
        _OWN_SUBJECT_ODDS if subject and not stands_for(main.words[0]) else _NO_SUBJECT_ODDS
    )
    odds = [math.exp(score - max(scores)) for score in scores]
    likely = sorted(zip(odds, map(set, referents), referents, strict=True), key=lambda o: -o[0])[:5]

    def support(words: set[Word]) -> float:
        return sum(
            weight * (len(words & other) / len(words | other) if words | other else 1)
            for weight, other, _ in likely
        )

    return max(likely, key=lambda option: support(option[1]))[2]


def referent_options(
    context: Context, main: Segment, subject: Sequence[Word]
) -> tuple[list[Referent], list[Features]]:
    """The first option is empty, and leaves the clause as it is."""
    assert context.last is not None
    first, last = main.words[0], context.last
    need = "pronoun" if stands_for(first) else "noun" if not main.tail else _kind_of(subject)
    verb, last_verb = (s.predicate.main.text if s.predicate.main else "" for s in (main, last))
    before = f"{_kind_of(last.subject)} {bool(context.restored)}"
    size = min(len(text_of(subject)), 6)
    cues = [
        need,
        f"{need} {before}",
        f"w {first.text}",
        f"c {first.text[0]} {need}",
        f"t {first.tag} {need}",
        f"v {verb} {bool(subject)}",
        f"s {text_of(subject[-1:])}",
        f"s9 {text_of(subject)[-1:]}",
        f"sk {word_class(subject[0].text) if subject else ''} {size}",
        f"st {' '.join(word.tag for word in subject[:3])}",
        f"pv {last_verb} {bool(subject)}",
        f"link {main.link} {main.pause} {bool(subject)}",
    ]
    own = text_of(main.words)
    options = [[f"none {cue}" for cue in [*cues, f"had {len(context.subjects[:2])} {need}"]]]
    candidates = {} if need == "pointer" else _candidates(context)
    if first.text in ("他", "她"):
        candidates = {c: roles for c, roles in candidates.items() if _kind_of(c).startswith("name")}
    for words, roles in candidates.items():
        text, kind, role = text_of(words), _kind_of(words), roles[0]
        shared = sum(text[i : i + 2] in own for i in range(len(text) - 1))
        options.append(
            [
                f"again {words == context.restored} {need}",
                f"kind {kind} {need}",
                f"kind {kind} {role} {before}",
                f"tags {words[0].tag} {words[-1].tag}",
                f"classes {word_class(words[-1].text)} {role}",
                f"size {min(len(text) // 2, 8)} {role}",
                f"end {text[-1]}",
                f"start {words[0].text}",
                f"verb {kind} {verb}",
                f"inside {any(map(is_verb, words))} {any(map(is_de, words))} {role}",
                f"shared {min(shared, 2)} {bool(subject)}",
                f"roles {' '.join(roles)} {bool(subject)}",
                *(f"role {name} {need}" for name in roles),
                *(f"role {name} {kind}" for name in roles),
                *(f"{role.split()[0]} {cue}" for cue in cues),
                *(f"any {cue}" for cue in cues if role.startswith(("topic", "earlier", "part"))),
            ]
        )
    return [(), *candidates], options


def _kind_of(phrase: Sequence[Word]) -> str:
    if not phrase:
        return "bare"
    if phrase[0].text[0] in "这该此那" or phrase[-1].tag == "PN":
        return "pointer"
    if phrase[-1].tag == "NR" or not word_class(phrase[-1].text):
        return "name"
    return "named" if any(word.tag == "NR" for word in phrase) else "common"


def _candidates(context: Context) -> dict[Referent, list[str]]:
    roles: dict[Referent, list[str]] = {}

    def offer(words: Sequence[Word], role: str) -> None:
        if 0 < len(words) <= _MAX_WORDS and words[-1].tag not in ("PU", "AD", "P", "DEG", "CC"):
            names = roles.setdefault(tuple(words), [])
            names += [] if role in names else [role]

    recent = list(dict.fromkeys(reversed(context.subjects[-2 * _LOOK_BACK :])))[:_LOOK_BACK]
    ranked = [(subject, "topic" if not i else f"earlier {i}") for i, subject in enumerate(recent)]
    ranked += [(subject, "earlier first") for subject in context.subjects[:1]]
    for subject, role in ranked:
        offer(subject, role)
    for subject, role in ranked:
        for i in range(1, min(len(subject), 2 * _MAX_WORDS)):
            word, before = subject[i], subject[i - 1]
            if is_de(word):
                is_clause = any(map(is_verb, subject[:i]))
                offer(subject[:i], f"part owner {is_clause} {role}")
                offer(subject[i + 1 :], f"part head {is_clause} {role}")
            elif word.tag == "NR" and before.tag == "NN":
                offer(subject[i:], f"part name {role}")
            elif (
                is_noun(before)
                and _is_word_of_its_own(word)
                and word_class(word.text) in ("n", "f", "s", "vn", "p", "c")
            ):
                offer(subject[:i], f"prefix {before.tag} {word_class(word.text)} {role}")
    assert context.last is not None
    for words, role in _objects(context.last):
        offer(words, role)
    if not context.subjects:
        for end, word in enumerate(context.opening[:6], start=1):
            if is_noun(word):
                offer(context.opening[:end], f"opening {text_of(context.opening[end : end + 1])}")
    return roles


def _is_word_of_its_own(word: Word) -> bool:
    """A single character after a name is more often the end of the name."""
    return len(word.text) > 1 or word.tag in ("LC", "P", "CC")


def _objects(segment: Segment) -> list[tuple[Sequence[Word], str]]:
    rest = segment.predicate.rest
    found: list[tuple[Sequence[Word], str]] = []
    start = len(rest)
    while start and (is_noun(rest[start - 1]) or rest[start - 1].tag == "JJ"):
        start -= 1
    found.append((rest[start:], f"object {rest[start - 1].tag if start else ''}"))
    if rest and rest[-1].tag == "NR":
        found.append((rest[-1:], "object name"))
    end = next((i for i, word in enumerate(rest) if word.tag not in ("NN", "NR", "JJ")), 0)
    if end and not is_de(rest[end]):
        found.append((rest[:end], f"pivot {segment.predicate.reports}"))
    found += [(p[1:], f"phrase {p[0].text}") for p in segment.predicate.phrases if is_noun(p[-1])]
    return found
