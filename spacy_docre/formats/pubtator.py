"""PubTator, as BioCreative V CDR and BioRED use it."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..errors import DocreError
from .draft import Draft
from .offsets import Quoted
from .record import Record, Source
from .text_files import TextFiles

TEXT_LINE = re.compile(r"([^|\t\s]+)\|[ta]\|(.*)")
_NO_ID = ("", "-", "-1", "None")
_VARIANTS = re.compile("Variant|Mutation|SNP")
_SPECIES = ("OrganismTaxon", "Species")


def read_pubtator(path: Path, files: TextFiles, source: Source) -> Iterator[Record]:
    lines = [row for row in enumerate(files.read(path).split("\n"), start=1) if row[1].strip()]
    for pmid, group in groupby(lines, key=lambda row: re.split(r"[|\t]", row[1], maxsplit=1)[0]):
        rows = [(number, line, TEXT_LINE.match(line)) for number, line in group]
        if not rows[0][2]:
            raise DocreError(
                f"{path}, line {rows[0][0]}: expected a title, as in {pmid[:20]}|t|..."
            )
        draft = Draft(source.at(pmid), pmid, " ".join(match[2] for *_, match in rows if match))
        for number, line, match in rows:
            try:
                if not match:
                    _read_row(draft, line.rstrip().split("\t")[1:])
            except (ValueError, IndexError) as error:
                raise DocreError(
                    f"{path}, line {number}: neither a mention nor a relation, with tabs between "
                    "its columns."
                ) from error
        yield draft.finish()


def _read_row(draft: Draft, columns: list[str]) -> None:
    if not columns[0].isdigit():
        label, head, tail, *novelty = (column.strip() for column in columns)
        # Only BioRED has this column, and its relations have no direction.
        if novelty:
            draft.undirected.add(label)
        draft.link(head, tail, label)
        return
    start, end, quote, label, *rest = columns
    span = Quoted(int(start), int(end), quote)
    # The id of one variant has bars in it: c|DEL|1314_1328|.
    parts = re.split("," if _VARIANTS.search(label) else "[,|]", rest[0] if rest else "")
    ids = [part.strip() for part in parts if part.strip() not in _NO_ID]
    if len(ids) > 1:
        draft.source.note(f"split the mention {quote!r} among its ids {', '.join(ids)}")
    for kb_id in ids:
        # Species and genes are both numbered from 1, so equal numbers need not be one thing.
        key = f"taxon:{kb_id}" if label in _SPECIES else kb_id
        draft.add(key, span, label)
        draft.kb_ids[key] = key
    if not ids:
        draft.add(object(), span, label)
