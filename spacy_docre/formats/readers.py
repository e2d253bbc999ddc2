"""Tells the format of annotated files from their content, and reads them."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import DocreError
from . import ace, brat, doccano, docred, json_lines, label_studio, prodigy, pubtator
from .record import Record, Source
from .text_files import TextFiles, files_under

_FILE_READERS = {"brat": brat.read_brat, "ace": ace.read_ace, "pubtator": pubtator.read_pubtator}
# In the order of trial: our own lines have all the keys that doccano's have.
_JSON_READERS: dict[str, tuple[Callable[..., bool], Callable[..., Record | None]]] = {
    "docred": (docred.is_docred, docred.read_docred),
    "label-studio": (label_studio.is_label_studio, label_studio.read_label_studio),
    "prodigy": (prodigy.is_prodigy, prodigy.read_prodigy),
    "jsonl": (json_lines.is_json_line, json_lines.read_json_line),
    "doccano": (doccano.is_doccano, doccano.read_doccano),
}
FORMATS = sorted([*_FILE_READERS, *_JSON_READERS])
_NOT_BLANK = re.compile(r"[^\s\ufeff]")
_DATA_SUFFIXES = {".json", ".jsonl", ".ndjson", ".txt", ".pubtator", ".gz"}


class _UnknownFormatError(DocreError):
    def __init__(self, place: object) -> None:
        super().__init__(
            f"{place} is in no known format ({', '.join(FORMATS)}). Unpack an archive first, and "
            "export with relations: JSON from Label Studio, JSONL(relation) from doccano."
        )


def read_records(
    path: Path,
    files: TextFiles | None = None,
    report: Callable[[str], None] = print,
    format: str | None = None,
) -> Iterator[Record]:
    """The records of a file, or of the files under a folder."""
    if format not in (None, *FORMATS):
        raise DocreError(f"Unknown format {format!r}. Use one of: {', '.join(FORMATS)}.")
    files = files or TextFiles()
    if not path.is_dir():
        yield from _read_file(_labels_of(path), files, report, format)
        return
    found = files_under(path)
    # LDC ships each ACE document four times, and this is the final version.
    found = [file for file in found if file.parent.name == "timex2norm"] or found
    for file in dict.fromkeys(map(_labels_of, found)):
        try:
            if _format_by_name(file) is None and file.suffix.lower() not in _DATA_SUFFIXES:
                raise _UnknownFormatError(file)
            yield from _read_file(file, files, report, format)
        except _UnknownFormatError:
            report(f"{file}: skipped a file that holds no annotations in a known format")


def _labels_of(path: Path) -> Path:
    """For the text file of a pair, the file with its labels."""
    suffix = {".txt": ".ann", ".sgm": ace.SUFFIX}.get(path.suffix)
    return path.with_suffix(suffix) if suffix and path.with_suffix(suffix).exists() else path


def _format_by_name(path: Path) -> str | None:
    return "brat" if path.suffix == ".ann" else "ace" if path.name.endswith(ace.SUFFIX) else None


def _read_file(
    path: Path, files: TextFiles, report: Callable[[str], None], format: str | None
) -> Iterator[Record]:
    source = Source(str(path), report)
    format = format or _format_by_name(path)
    if format not in _FILE_READERS:
        content = files.read(path)
        if format or content.lstrip()[:1] in ("[", "{"):
            yield from _read_json(content, source, format)
            return
        if not pubtator.TEXT_LINE.match(content.lstrip()):
            raise _UnknownFormatError(path)
    yield from _FILE_READERS[format or "pubtator"](path, files, source)


def _read_json(content: str, source: Source, format: str | None) -> Iterator[Record]:
    for place, item in _json_items(content, source):
        fitting = (
            n for n, (fits, _) in _JSON_READERS.items() if isinstance(item, dict) and fits(item)
        )
        try:
            # Each item decides for itself, since one with no entities can fit several formats.
            name = format or next(fitting, None)
            if name is None:
                first = place.place.endswith((", line 1", ", record 1"))
                raise _UnknownFormatError(source.place) if first else KeyError("its keys")
            record = _JSON_READERS[name][1](item, place)
            if record is not None:
                _check_strings(record)
        except DocreError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DocreError(f"{place.place}: a field is missing or wrong ({error!r}).") from error
        if record is not None:
            yield record


def _check_strings(record: Record) -> None:
    """JSON can hold other values in their place, and halves of surrogate pairs."""
    if not isinstance(record.text, str):
        raise TypeError("the text is no string")
    names = [name for entity in record.entities for name in (entity.label, entity.kb_id)]
    "".join([record.id, *names, *(relation.label for relation in record.relations or ())]).encode()


def _json_items(content: str, source: Source) -> Iterator[tuple[Source, Any]]:
    """The items of a JSON list, or of JSON values that follow each other, as JSON Lines do."""
    decoder = json.JSONDecoder(strict=False)
    position, line = 0, 1
    while match := _NOT_BLANK.search(content, position):
        line += content.count("\n", position, match.start())
        try:
            value, position = decoder.raw_decode(content, match.start())
        except (ValueError, RecursionError) as error:
            raise DocreError(f"{source.place} is not valid JSON: {error}") from error
        if isinstance(value, list):
            yield from ((source.at(f"record {i}"), item) for i, item in enumerate(value, start=1))
        else:
            yield source.at(f"line {line}"), value
        line += content.count("\n", match.start(), position)
