"""Clauses and triples from the copying network. None leaves a text to the rules."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from ...ml.copier import bundled_copier
from ..tree import UNPARSED, Fact, Item, Word
from . import lexicon
from .clauses import MODEL, ended, other_name
from .copies import clauses_in, facts_in, tokens_of
from .scopes import is_frame, keeps_meaning, scopes
from .tokens import word_class
from .words import is_question

_MAX_WORDS = 90
_SHORT_SENTENCE = 20
"""In characters. The network has learned to split only longer ones."""
_SHORT_CLAUSE = 10
"""In words. Up to this, a parse is seldom wrong."""
_MARKS_A_ROLE = lexicon.DISPOSALS | {"被", "向", "给"}
_MAX_LOSS = 2
_DISPENSABLE = lexicon.LINKS | lexicon.NOT_ONLY | lexicon.PRONOUNS | lexicon.CAUSES

Result = TypeVar("Result")


def split_all(sentences: Sequence[list[Word]]) -> list[list[list[Item]] | None]:
    def suits(words: list[Word]) -> bool:
        return words[-1].end > _SHORT_SENTENCE and not any(map(other_name, words))

    return _written("clauses", sentences, suits, _clauses)


def extract_all(clauses: Sequence[list[Word]]) -> list[list[Fact] | None]:
    return _written("triples", clauses, lambda words: not _suits_the_rules(words), _facts)


def _written(
    task: str,
    texts: Sequence[list[Word]],
    suits: Callable[[list[Word]], bool],
    read: Callable[[list[int], list[Word]], Result | None],
) -> list[Result | None]:
    taken = {
        i: words
        for i, words in enumerate(texts)
        if 0 < len(words) <= _MAX_WORDS and not is_question(words) and suits(words)
    }
    written = bundled_copier(MODEL).write(task, [tokens_of(words) for words in taken.values()])
    results: list[Result | None] = [None] * len(texts)
    for (i, words), ids in zip(taken.items(), written, strict=True):
        results[i] = None if ids is None else read(ids, words)
    return results


def _clauses(ids: list[int], words: list[Word]) -> list[list[Item]] | None:
    clauses = list(map(list, dict.fromkeys(map(tuple, clauses_in(ids, words)))))
    used = [set(clause) for clause in clauses]
    if any(map(_repeats, clauses)) or not keeps_meaning(used, scopes(words)):
        return None
    return ended(clauses, words) if _longest_loss(set().union(*used), words) <= _MAX_LOSS else None


def _repeats(items: Sequence[Item]) -> bool:
    words = [item for item in items if isinstance(item, Word)]
    return len(set(words)) < len(words)


def _longest_loss(used: set[Item], words: list[Word]) -> int:
    """The most characters of content in a row that no clause has. A repeated word is no loss."""
    known = {word.text for word in words if word in used} | _DISPENSABLE
    content = (word for word in words if word.tag != UNPARSED and word.text[0].isalnum())
    runs = groupby(content, key=lambda word: word.text in known)
    return max((sum(len(w.text) for w in run) for kept, run in runs if not kept), default=0)


def _facts(ids: list[int], words: list[Word]) -> list[Fact] | None:
    spelled = ((fact, [item for part in fact for item in part]) for fact in facts_in(ids, words))
    facts = [_with_whole_subject(f, words) for f, items in spelled if not _repeats(items)]
    used = [{item for part in fact for item in part} for fact in facts]
    # A limiting word at the end of a part has been cut off from its verb.
    ends = {part[-1] for fact in facts for part in fact[:2]}
    limits = list(scopes(words))
    if any(scope.word in ends for scope in limits) or not keeps_meaning(used, limits):
        return None
    # In "A和B是同事", neither is what the two are.
    parts_a_group = len({tuple(fact.subject) for fact in facts}) > 1 and _has(words, lexicon.AND)
    return None if len(words) <= _SHORT_CLAUSE and (parts_a_group or not facts) else facts


def _with_whole_subject(fact: Fact, words: list[Word]) -> Fact:
    """The network can start a subject within a name that the dictionary has cut up."""
    first = fact.subject[0]
    before = words[: first.i] if isinstance(first, Word) else []
    is_name = all(not w.tag and word_class(w.text)[:1] in ("n", "") for w in before)
    whole = [*before, *fact.subject]
    if is_name and not _repeats([*whole, *fact.predicate, *fact.object]):
        return fact._replace(subject=whole)
    return fact


def _suits_the_rules(words: list[Word]) -> bool:
    """They are exact about claims, conditions and who acts, as long as the parse is right."""
    if any(is_frame(word, words) for word in words):
        return True
    if len(words) <= _SHORT_CLAUSE and _has(words, _MARKS_A_ROLE):
        return True
    # They make a relation of 州长 in "B的州长是A" and "A是B的州长", which the labels seldom do.
    pairs = list(pairwise(word.text for word in words))
    if any(noun in lexicon.ROLES and verb in lexicon.COPULAS for noun, verb in pairs):
        return True
    last = next((word for word in reversed(words) if word.text not in lexicon.STOPS), words[0])
    return last.text in lexicon.ROLES and _has(words, lexicon.OFFICE_VERBS)


def _has(words: list[Word], texts: frozenset[str]) -> bool:
    return any(word.text in texts for word in words)
