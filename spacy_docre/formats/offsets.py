"""Turns a tool's offsets into Python's, checking them against the quoted text."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ..features.words import Offsets
from .record import Source

_SEARCH_RADIUS = 20
_MIN_LIKENESS = 0.5
# Some tools write a line break in a quote as a backslash and a letter.
_BLANKS = re.compile(r"\s|\\[nr]")
# Chinese has no spaces, so two of its characters in a row may well be a mention's edge.
_INSIDE_WORD = re.compile(r"[^\W\u2e80-\U0003ffff]{2}")


class Quoted(NamedTuple):
    start: int
    end: int
    text: str | None = None


def offset_repairer(
    text: str, spans: Sequence[Quoted], source: Source
) -> Callable[[Quoted, str], Offsets | None]:
    """Learns from these spans how the tool counts.

    The function takes a span and what notes should call it. It gives the span's offsets, or None
    where its quote is not to be found near them.
    """
    if all(_fits(text, span) for span in spans):
        return lambda span, _kind: (span.start, span.end)
    units: dict[str, Callable[[int], int]] = {"": int}
    units |= _other_units(text, all(span.text for span in spans))

    def read(span: Quoted, unit: str) -> Quoted:
        return Quoted(units[unit](span.start), units[unit](span.end), span.text)

    best = min(units, key=lambda unit: sum(not _fits(text, read(span, unit)) for span in spans))
    if best:
        source.note(f"moved offsets that counted {best}")
    return lambda span, kind: _relocate(text, read(span, best), kind, source)


def _other_units(text: str, quoted: bool) -> dict[str, Callable[[int], int]]:
    """Ways in which tools count. Without quotes, word edges are too weak a test for rare ones."""
    codes = np.array([ord(char) for char in text], dtype=np.int64)
    crlf = (codes == ord("\r")) & (np.append(codes[1:], 0) == ord("\n"))
    bare_lf = (codes == ord("\n")) & ~np.append(False, crlf[:-1])
    units = {
        "": np.ones_like(codes),
        "UTF-16 units": 1 + (codes > 0xFFFF),
    }
    line_ends = {"": np.zeros_like(codes), "CRLF as one": -crlf.astype(np.int64)}
    if quoted:
        units["UTF-8 bytes"] = 1 + np.searchsorted([0x80, 0x800, 0x10000], codes, side="right")
        line_ends["line ends as two"] = bare_lf

    def converter(widths: np.ndarray) -> Callable[[int], int]:
        starts = np.append(0, np.cumsum(widths))
        return lambda offset: int(np.searchsorted(starts, offset)) if offset > 0 else offset

    return {
        " and ".join(filter(None, (unit, ends))): converter(widths + extra)
        for unit, widths in units.items()
        for ends, extra in line_ends.items()
        if unit or ends
    }


def _fits(text: str, span: Quoted) -> bool:
    """Whether it holds its quote or, having none, starts and ends at the edges of words."""
    if not 0 <= span.start < span.end <= len(text):
        return False
    found = text[span.start : span.end]
    if span.text is not None:
        same_edges = found == found.strip() or span.text != span.text.strip()
        return same_edges and _BLANKS.sub("", found) == _BLANKS.sub("", span.text)
    edges = [edge for edge in (span.start, span.end) if edge > 0]
    return found == found.strip() and not any(_INSIDE_WORD.match(text, e - 1) for e in edges)


def _relocate(text: str, span: Quoted, kind: str, source: Source) -> Offsets | None:
    start, end, quote = span
    if quote is None:
        return start, end
    for shift in sorted(range(-_SEARCH_RADIUS, _SEARCH_RADIUS + 1), key=abs):
        if _fits(text, Quoted(start + shift, end + shift, quote)):
            if shift:
                source.note(f"moved the {kind} {quote!r} by {shift:+} characters, to its text")
            return start + shift, end + shift
    found = text[start:end]
    if SequenceMatcher(None, found, quote).ratio() >= _MIN_LIKENESS:
        source.note(f"kept the {kind} {found!r}, which is quoted as {quote!r}")
        return start, end
    source.note(f"dropped the {kind} {quote!r}: characters {start} to {end} are {found!r}")
    return None
