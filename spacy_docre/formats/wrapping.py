"""Undoes hard wraps in Chinese, where a line can break inside a word and can also end a heading."""

import re
from unicodedata import east_asian_width

_ENDS_A_SENTENCE = re.compile(r"[。\uff01\uff1f!?][”」』\uff09]*$")
_TWO_LETTERS = re.compile("[A-Za-z]{2}")
_MARGINS = range(8, 121)
_FULL = 0.8


def unwrap_chinese(text: str) -> str:
    """Joins lines that reach the margin, if they lead on to the end of a sentence."""
    lines = [line.rstrip() for line in text.split("\n")]
    most_characters = max(map(len, lines))
    if len(lines) == 1 or most_characters not in _MARGINS:
        return text
    most_columns = max(map(_columns, lines))
    ends = ["\n"] * len(lines)
    leads_to_an_end = False
    for i in reversed(range(len(lines))):
        line = lines[i]
        is_full = len(line) >= _FULL * most_characters or _columns(line) >= _FULL * most_columns
        if _ENDS_A_SENTENCE.search(line):
            leads_to_an_end = True
        elif leads_to_an_end := leads_to_an_end and is_full and not lines[i + 1][0].isspace():
            ends[i] = " " if _TWO_LETTERS.match(line[-1] + lines[i + 1][0]) else ""
    if set(ends) == {"\n"}:
        return text
    return "".join(map(str.__add__, lines, ends))[:-1]


def _columns(line: str) -> int:
    return len(line) + sum(east_asian_width(character) in "WF" for character in line)
