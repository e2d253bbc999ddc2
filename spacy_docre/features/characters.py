# ruff: noqa: RUF001 (Chinese punctuation is meant)
"""A rewriter's vocabulary: the characters of its corpus, and slots for any others."""

from collections import Counter
from collections.abc import Iterable

_RESERVED = ("[PAD]", "[CLS]", "[SEP]")
_SLOTS = 24
_MIN_COUNT = 3
"""Rarer characters go through the slots in training, which teaches the network to copy those."""

FUNCTION_WORDS = "。，、是的在有由被因此之中"
"""All that a clause may add to its sentence. Both scripts write them alike."""


class Characters:
    def __init__(self, known: str) -> None:
        self.known = known
        first = len(_RESERVED) + _SLOTS
        self._ids = {character: i for i, character in enumerate(known, start=first)}

    @classmethod
    def of_texts(cls, sentences: Iterable[str]) -> "Characters":
        counts = Counter(character for sentence in sentences for character in set(sentence))
        common = {character for character, count in counts.items() if count >= _MIN_COUNT}
        return cls("".join(sorted(common.union(FUNCTION_WORDS))))

    def __len__(self) -> int:
        return len(_RESERVED) + _SLOTS + len(self.known)

    def bert_names(self) -> list[str]:
        """For each id, the word piece whose vector it starts from."""
        return [*_RESERVED, *(f"[unused{i + 1}]" for i in range(_SLOTS)), *self.known]

    def table_for(self, sentence: str) -> dict[str, int] | None:
        """The ids that the sentence and its clauses may use. None if the slots do not suffice."""
        used = dict.fromkeys(sentence + FUNCTION_WORDS)
        unknown = [character for character in used if character not in self._ids]
        if len(unknown) > _SLOTS:
            return None
        slots = {character: i for i, character in enumerate(unknown, start=len(_RESERVED))}
        return {character: slots.get(character) or self._ids[character] for character in used}
