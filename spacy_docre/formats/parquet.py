"""Facts as Parquet."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

from .fact_rows import FactRow, fact_rows
from .results import Result

_TYPES = {"score": pyarrow.float64(), "evidence": pyarrow.list_(pyarrow.string())}
_SCHEMA = pyarrow.schema((name, _TYPES.get(name, pyarrow.string())) for name in FactRow._fields)
_ROWS_IN_A_GROUP = 20_000


def write_parquet(results: Iterable[Result], path: Path) -> None:
    rows = fact_rows(results)
    with path.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, _SCHEMA) as writer:
        while group := list(islice(rows, _ROWS_IN_A_GROUP)):
            writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=_SCHEMA))
