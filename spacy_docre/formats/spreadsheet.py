"""Facts as CSV that a spreadsheet opens safely."""

import csv
from collections.abc import Iterable
from pathlib import Path

from .fact_rows import FactRow, fact_rows
from .results import Result


def write_csv(results: Iterable[Result], path: Path) -> None:
    # Excel needs the mark to read UTF-8, and the quotes where its delimiter is not the comma.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(FactRow._fields)
        for row in fact_rows(results):
            cells = (" ".join(cell) if isinstance(cell, list) else cell for cell in row)
            writer.writerow(f"'{cell}" if starts_a_formula(cell) else cell for cell in cells)


def starts_a_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20"))
