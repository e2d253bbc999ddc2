"""Text put together from stretches of a source text and inserted words."""

from collections.abc import Iterable, Iterator, Sequence

from ..features.words import Offsets

Piece = Offsets | str
"""Characters of the source, or inserted text."""


def text_of(pieces: Iterable[Piece], source: str) -> str:
    return "".join(p if isinstance(p, str) else source[p[0] : p[1]] for p in pieces)


def length_of(piece: Piece) -> int:
    return len(piece) if isinstance(piece, str) else piece[1] - piece[0]


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """The same text in as few pieces as possible."""
    result: list[Piece] = []
    for piece in pieces:
        last = result[-1] if result else None
        if isinstance(piece, str) and isinstance(last, str):
            result[-1] = last + piece
        elif isinstance(piece, tuple) and isinstance(last, tuple) and last[1] == piece[0]:
            result[-1] = (last[0], piece[1])
        elif piece:
            result.append(piece)
    return result


def traced(pieces: Iterable[Piece], through: Sequence[Piece]) -> list[Piece]:
    """Pieces of the text that `through` spells, as pieces of that text's own source."""
    return joined(
        part
        for piece in pieces
        for part in ([piece] if isinstance(piece, str) else _cut(through, *piece))
    )


def _cut(pieces: Sequence[Piece], start: int, end: int) -> Iterator[Piece]:
    position = 0
    for piece in pieces:
        length = length_of(piece)
        low, high = max(start - position, 0), min(end - position, length)
        if low < high:
            yield piece[low:high] if isinstance(piece, str) else (piece[0] + low, piece[0] + high)
        position += length


def aligned(text: str, source: str) -> list[Piece]:
    """Spell a rewording from its source, taking the longest stretches that they share.

    Of equal stretches, the one nearest to the stretch before it is taken. A word with spaces
    around it is matched whole or not at all.
    """
    pieces: list[Piece] = []
    position = last_end = 0
    while position < len(text):
        best: Offsets | None = None
        end = _unit_end(text, position)
        while places := [
            start
            for start in _occurrences(source, text[position:end])
            if _is_edge(source, start) and _is_edge(source, start + end - position)
        ]:
            start = min(places, key=lambda place: abs(place - last_end))
            best = (start, start + end - position)
            if end == len(text):
                break
            end = _unit_end(text, end)
        if best is None or source[best[0] : best[1]].isspace():
            end = _unit_end(text, position)
            pieces.append(text[position:end])
            position = end
        else:
            pieces.append(best)
            position, last_end = position + best[1] - best[0], best[1]
    return joined(pieces)


def _occurrences(source: str, part: str) -> Iterator[int]:
    start = source.find(part)
    while start >= 0:
        yield start
        start = source.find(part, start + 1)


def _is_edge(text: str, position: int) -> bool:
    """False inside a word of an alphabet or inside a number."""
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) < 2 or not all(c.isdigit() or c.islower() or c.isupper() for c in pair)


def _unit_end(text: str, start: int) -> int:
    return next(end for end in range(start + 1, len(text) + 1) if _is_edge(text, end))
