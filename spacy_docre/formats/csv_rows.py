"""Reads the rows of a table as spreadsheets save it."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..errors import DocreError
from .text_files import Line

Row = tuple[int, dict[str, str] | DocreError]

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 20


def column_key(name: str) -> str:
    return name.strip().casefold()


def read_rows(lines: Iterable[Line], name: str, needed: list[str], limit: int) -> Iterator[Row]:
    """Each row's first line, and its cells by `column_key` or what is wrong with it.

    The header is the first line that has the `needed` columns, and so gives the delimiter.
    """
    csv.field_size_limit(max(csv.field_size_limit(), min(limit, 2**31 - 1)))
    lines = iter(lines)
    top = list(islice(lines, _MAX_TITLE_LINES))
    header_line, delimiter, header = _find_header(top, name, needed)
    for number, cells in _split(chain(top[header_line:], lines), name, delimiter):
        if isinstance(cells, DocreError):
            yield number, cells
        elif any(map(str.strip, cells[len(header) :])):
            fault = f"{len(cells)} cells under {len(header)} columns"
            yield number, DocreError(f"{name}:{number}: {fault}. Put the text in double quotes.")
        elif any(map(str.strip, cells)) and list(map(column_key, cells)) != header:
            yield number, dict(zip(header, cells, strict=False))


def _find_header(top: list[Line], name: str, needed: list[str]) -> tuple[int, str, list[str]]:
    for number, line in top:
        if isinstance(line, DocreError):
            raise line
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = list(map(column_key, cells))
            counts = {column: header.count(column_key(column)) for column in needed}
            if min(counts.values()) == 0:
                continue
            if max(counts.values()) > 1:
                raise DocreError(f"{name}:{number}: two columns have one name. Rename one.")
            # A lone column has no delimiter, so that its commas need no quotes.
            return number, delimiter if len(header) > 1 else "\x1f", header
    first = next((str(line).strip() for _, line in top if str(line).strip()), "")
    raise DocreError(
        f"{name} has no column {' and '.join(map(repr, needed))}. It starts with {first[:200]!r}. "
        "Name the columns with --text-column and --id-column."
    )


def _split(
    lines: Iterator[Line], name: str, delimiter: str
) -> Iterator[tuple[int, list[str] | DocreError]]:
    """A quote that is never closed takes in the lines below it, so those are read again."""
    again: deque[Line] = deque()
    taken: list[Line] = []
    read_again_to = 0

    def feed() -> Iterator[str]:
        while item := again.popleft() if again else next(lines, None):
            taken.append(item)
            if isinstance(item[1], DocreError):
                raise item[1]
            yield item[1]

    while True:
        taken.clear()
        reader = csv.reader(
            feed(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"
        )
        try:
            cells = next(reader)
            yield taken[0][0], cells
        except StopIteration:
            return
        except (csv.Error, DocreError) as error:
            (first, line), last = taken[0], taken[-1][0]
            place = f"{name}:{first}"
            # No line is read more than twice, which keeps the time linear.
            if first >= read_again_to:
                again.extendleft(reversed(taken[1:]))
                read_again_to = last
            elif last > first:
                place += f"-{last}"
            if isinstance(line, DocreError):
                yield first, line
            elif delimiter == "\t" and place == f"{name}:{first}":
                # Many programs write tab-separated text with no quoting at all.
                yield first, line.rstrip("\n").split("\t")
            else:
                fix = "Close the quote, and double each quote inside a cell."
                yield first, DocreError(f"{place}: a broken row ({error}). {fix}")
