# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""Learns the Chinese rules' four choices from sentences and their clauses.

The corpus labels none of the choices. Each is worked out by aligning clauses with their sentence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from spacy.language import Language

from ..annotations.pieces import Piece, aligned, traced
from ..formats.open_gold import GoldSentence
from ..grammar.choices import Chooser
from ..grammar.tree import Item, Word, text_of_item
from ..grammar.zh import lexicon
from ..grammar.zh.cuts import cut_options, main_segment, may_cut, subject_of
from ..grammar.zh.modifiers import possible_splits
from ..grammar.zh.predicate import may_be_verb
from ..grammar.zh.referents import Context, Referent, referent_options, stands_for
from ..grammar.zh.script import simplified
from ..grammar.zh.segments import Segment, read_segments
from ..grammar.zh.starts import start_options
from ..grammar.zh.tokens import word_class
from ..grammar.zh.words import is_de, is_verb, segments_of, text_of, without_links
from ..pipeline.parsing import Parser
from ..scoring.matching import character_f1, characters_of
from .linear import Decision, fit

_PENALTIES = {"start": 1.0, "cut": 3.0, "referent": 5.0, "modifier": 1.5}
_OWNED = 0.6
"""The share of a segment that a clause must hold to count as holding it."""
_CLOSE = 0.8
"""The character F1 from which a rebuilt clause is near enough to the right one to learn from."""


@dataclass
class _Clause:
    text: str
    words: list[Word]
    pieces: list[Piece]

    def share_of(self, segment: Segment) -> float:
        start, end = segment.words[0].start, segment.words[-1].end
        spans = (piece for piece in self.pieces if isinstance(piece, tuple))
        covered = sum(max(min(end, high) - max(start, low), 0) for low, high in spans)
        return covered / sum(word.end - word.start for word in segment.words)


@dataclass
class _Sentence:
    text: str
    words: list[Word]
    clauses: list[_Clause]


def learn_choices(nlp: Language, corpus: Sequence[GoldSentence]) -> dict[str, Chooser]:
    sentences = _parsed(Parser(nlp, "Training", nlp.max_length), corpus)
    starts = fit([d for s in sentences for d in _start_decisions(s)], _PENALTIES["start"])
    decisions: dict[str, list[Decision]] = {"cut": [], "referent": [], "modifier": []}
    for sentence in sentences:
        segments = read_segments(sentence.words, starts)
        groups = _right_groups(segments, sentence.clauses) if segments else []
        decisions["cut"] += _cut_decisions(segments, groups)
        for choice, decision in _clause_decisions(segments, groups, sentence.clauses):
            decisions[choice].append(decision)
    return {"start": starts} | {
        name: fit(made, _PENALTIES[name]) for name, made in decisions.items()
    }


def _parsed(parser: Parser, corpus: Sequence[GoldSentence]) -> list[_Sentence]:
    rows = [[simplified(text) for text in (s.text, *s.clauses)] for s in corpus if s.clauses]
    trees = iter(parser.parse([text for row in rows for text in row]))
    return [
        _Sentence(text, next(trees), [_Clause(c, next(trees), aligned(c, text)) for c in clauses])
        for text, *clauses in rows
    ]


def _start_decisions(sentence: _Sentence) -> Iterator[Decision]:
    """Label each clause, and through it the segment of the sentence that it ends with."""
    subjects = sorted(filter(None, (_restored_subject(c, sentence.text) for c in sentence.clauses)))
    in_sentence = {
        stretch[-1].end: without_links(stretch) for stretch in segments_of(sentence.words)
    }
    labels: dict[int, int] = {}
    for clause in sentence.clauses:
        *fronted, last = map(without_links, segments_of(clause.words) or [[]])
        for words in fronted:
            if not any(map(is_verb, words)):
                yield from _start_decision(words, len(words))
        start = _start_in(last, subjects) if last else None
        if start is None:
            continue
        yield from _start_decision(last, start)
        sources = traced([(last[start].start, last[-1].end)], clause.pieces)
        first, final = sources[0], sources[-1]
        if isinstance(first, tuple) and isinstance(final, tuple) and final[1] in in_sentence:
            starts = [word.start for word in in_sentence[final[1]]]
            if first[0] in starts:
                labels[final[1]] = _before_adverbs(in_sentence[final[1]], starts.index(first[0]))
    for end, words in in_sentence.items():
        if text_of(words) in subjects or (end not in labels and not any(map(may_be_verb, words))):
            labels[end] = len(words)
        if end in labels:
            yield from _start_decision(words, labels[end])


def _before_adverbs(words: list[Word], start: int) -> int:
    """A clause leaves out words such as 也, which in the sentence open the predicate."""
    while start and words[start - 1].tag in ("AD", "CC", "MSP"):
        start -= 1
    return start


def _start_decision(words: list[Word], start: int) -> Iterator[Decision]:
    options = start_options(words)
    if start == len(words) or start < len(options) - 1:
        yield Decision(options, [min(start, len(options) - 1)])


def _restored_subject(clause: _Clause, sentence: str) -> str:
    """What a clause takes from an earlier segment than its predicate's, or puts before a new 是."""
    if len(clause.pieces) < 2 or isinstance(first := clause.pieces[0], str):
        return ""
    subject, second = sentence[first[0] : first[1]], clause.pieces[1]
    following = clause.text[len(subject) :]
    if len(subject) < 2 or len(following) < 3 or "，" in subject or following[0] in "，、的":
        return ""
    if any(
        word.head is None and is_verb(word) for word in clause.words if word.end <= len(subject)
    ):
        return ""
    if subject[-1] in "的是为在于" or any(w.tag == "NT" for w in clause.words[:1]):
        return ""
    jumps = isinstance(second, tuple) and "，" in sentence[first[1] : second[0] + 1]
    at_word = next((word for word in clause.words if word.start == len(subject)), None)
    if at_word is None or any(map(is_verb, clause.words[max(at_word.i - 1, 0) : at_word.i])):
        return ""
    return subject.lower() if jumps or following[0] == "是" else ""


def _start_in(words: list[Word], subjects: Sequence[str]) -> int | None:
    """After a subject that the clauses share, or else after the one that the parser found."""
    for i in reversed(range(1, len(words))):
        if text_of(words[:i]) in subjects and not is_de(words[i]):
            # "A" may be restored before a subject of the clause's own, as in "A气候温暖".
            start = next((j for j in range(i, len(words)) if _opens_predicate(words[j])), i)
            in_modifier = any(map(is_de, words[start : start + 2])) or is_de(words[start - 1])
            return None if in_modifier else start
    copula = next((i for i, word in enumerate(words) if word.text == "是"), 0)
    if copula and not any(word.text in lexicon.REPORTING_VERBS for word in words[:copula]):
        last_de = max((i for i, word in enumerate(words[:copula]) if is_de(word)), default=0)
        start = _before_adverbs(words, copula)
        if not any(word.tag in ("VV", "P", "SB", "LB") for word in words[last_de:start]):
            return start
    parsed = _parsed_start(words)
    return parsed if parsed is not None and _opens_predicate(words[parsed]) else None


def _opens_predicate(word: Word) -> bool:
    if word.tag in ("NT", "VC", "VE", "LB", "SB", "BA", "P") or word.text in lexicon.PREPOSITIONS:
        return True
    kind = word_class(word.text)
    if word.tag in ("VV", "VA", "AD"):
        return not kind.startswith(("nr", "ns", "f", "s")) and (kind != "" or len(word.text) > 1)
    return kind in ("v", "d") and word.dep != "compound:nn" and word.dep != "nsubj"


def _parsed_start(words: list[Word]) -> int | None:
    roots = [word for word in words if word.head is None]
    if len(roots) != 1:
        return None
    verb = next((w for w in words if w.head is roots[0] and w.dep == "cop"), roots[0])
    subjects = [
        i
        for i, word in enumerate(words)
        if word.head is roots[0] and word.dep in ("nsubj", "nsubjpass") and word.i < verb.i
    ]
    if not is_verb(verb) or not subjects:
        return None
    passive = next((i for i, word in enumerate(words) if word.tag in ("LB", "BA")), len(words))
    start = max((i for i in subjects if i < passive), default=subjects[0]) + 1
    return start + (words[start].text == "等" and start + 1 < len(words))


def _right_groups(segments: Sequence[Segment], clauses: Sequence[_Clause]) -> list[range]:
    """Two segments stay together if the clause that holds most of the second holds the first."""
    starts = [0]
    for i, (left, right) in enumerate(pairwise(segments), start=1):
        best = max(clause.share_of(right) for clause in clauses)
        holders = [clause for clause in clauses if clause.share_of(right) >= best - 0.1]
        together = any(clause.share_of(left) >= _OWNED for clause in holders)
        if not together and may_cut(segments, i, starts[-1]):
            starts.append(i)
    return [range(*pair) for pair in pairwise([*starts, len(segments)])]


def _cut_decisions(segments: Sequence[Segment], groups: Sequence[range]) -> Iterator[Decision]:
    for group in groups:
        for i in range(group.start + 1, min(group.stop + 1, len(segments))):
            if may_cut(segments, i, group.start):
                yield Decision(cut_options(segments, i, group.start), [int(i == group.stop)])


def _clause_decisions(
    segments: Sequence[Segment], groups: Sequence[range], clauses: Sequence[_Clause]
) -> Iterator[tuple[str, Decision]]:
    """Walk through the sentence as the rules do, taking the best option at each choice."""
    context = Context()
    targets = [_characters([clause.text.lower()]) for clause in clauses]
    for group in groups:
        own = segments[group.start : group.stop]
        words = [word for segment in own for word in segment.words]
        main = main_segment(own)
        subject = subject_of(own, main)
        referent: Referent = ()
        if context.last is not None:
            referents, options = referent_options(context, main, subject)
            target = max(zip(clauses, targets, strict=True), key=lambda c: c[0].share_of(main))[1]
            rest = [word for word in words if word is not main.words[0] or not stands_for(word)]
            overlaps = [
                character_f1(_characters([*option, *rest] if option else words), target)
                for option in referents
            ]
            referent = referents[overlaps.index(max(overlaps))]
            if max(overlaps) >= _CLOSE:
                yield "referent", Decision(options, _best_of(overlaps))
        context.note(main, subject, referent)
        unsplit = _characters([*referent, *words])
        others = [target for target in targets if character_f1(unsplit, target) < _CLOSE + 0.1]
        for segment in own:
            for splits in possible_splits(segment, [*referent, *subject]):
                overlaps = [
                    max((character_f1(_characters(split.clause), t) for t in others), default=0)
                    for split in splits
                ]
                right = _best_of([_CLOSE + 0.05, *overlaps])
                yield "modifier", Decision([[], *(split.features for split in splits)], right)


def _characters(items: Sequence[Item]) -> Counter[str]:
    return characters_of("".join(map(text_of_item, items)).replace("的", ""))


def _best_of(values: Sequence[float]) -> list[int]:
    return [i for i, value in enumerate(values) if value == max(values)]
