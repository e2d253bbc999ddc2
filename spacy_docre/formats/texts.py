"""Reads the documents to extract from: files of several kinds, folders and standard input."""

import codecs
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DocreError
from .csv_rows import column_key, read_rows
from .doc_bins import pack_doc, read_docs
from .json_lines import parse_json_lines
from .markdown import plain_text
from .text_files import STANDARD_INPUT, TextFiles, files_under, open_bytes, too_large
from .wrapping import unwrap_chinese

_SUFFIXES = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv", ".tsv"),
    "spacy": (".spacy",),
}
TEXT_FORMATS = list(_SUFFIXES)
_FORMAT_OF = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes}
_KINDS = f"{', '.join(_FORMAT_OF)}, each with or without .gz"
# A record may hold much besides its text, such as earlier results.
_MIN_LINE_LIMIT = 2**26


class Document(NamedTuple):
    id: str
    text: str
    place: str
    """The file and line, for messages."""
    packed: bytes | None = None
    """The tokens and annotations of one that came as a Doc."""


def find_files(
    paths: Iterable[Path], note: Callable[[str], None] = print, format: str | None = None
) -> list[Path]:
    """The files themselves, and those of a known kind under each folder. Each is listed once."""
    if format not in (None, *TEXT_FORMATS):
        raise DocreError(f"Unknown format {format!r}. Use one of: {', '.join(TEXT_FORMATS)}.")
    files: dict[str, Path] = {}
    for path in paths:
        found = [path]
        if path == STANDARD_INPUT:
            pass
        elif path.is_dir():
            found = files_under(path) if format else _known_files(path, note)
            if not found:
                raise DocreError(f"The folder {path} has no files to read ({_KINDS}).")
        elif not path.exists():
            raise DocreError(f"{path} does not exist. Check the path.")
        elif not format and suffix_of(path) not in ("", *_FORMAT_OF):
            raise DocreError(f"Cannot read {path}. Pass --format, or save it as one of: {_KINDS}.")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _known_files(folder: Path, note: Callable[[str], None]) -> list[Path]:
    files = files_under(folder)
    others = Counter(suffix for suffix in map(suffix_of, files) if suffix not in _FORMAT_OF)
    if others:
        counts = (f"{suffix or 'no suffix'}: {n:,}" for suffix, n in others.most_common(8))
        note(f"Passed over files of other kinds in {folder} ({', '.join(counts)}).")
    return [file for file in files if suffix_of(file) in _FORMAT_OF]


@dataclass
class TextReader:
    """Gives documents one by one. A bad file or record goes to `report`, and reading goes on."""

    files: TextFiles
    max_length: int
    report: Callable[[str], None]
    format: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    """None takes "id" where there is one."""

    def __post_init__(self) -> None:
        self._finished_bytes = 0
        self._position: Callable[[], int] = int

    def bytes_read(self) -> int:
        with suppress(OSError, ValueError):
            return self._finished_bytes + self._position()
        return self._finished_bytes

    def read(self, paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
        """(text, id) pairs, as `nlp.pipe` takes them."""
        return ((document.text, document.id) for document in self.documents(paths))

    def documents(self, paths: Iterable[Path]) -> Iterator[Document]:
        for path in paths:
            try:
                with open_bytes(path) as stream:
                    self._position = getattr(stream, "fileobj", stream).tell
                    for found in self._read_stream(stream, path):
                        if isinstance(found, DocreError):
                            self.report(str(found))
                        else:
                            yield found
            except DocreError as error:
                self.report(str(error))
            self._position = int
            self._finished_bytes += size_of(path)

    def _read_stream(self, stream: Any, path: Path) -> Iterator[Document | DocreError]:
        name = "stdin" if path == STANDARD_INPUT else str(path)
        format = self.format or _FORMAT_OF.get(suffix_of(path)) or _format_by_content(stream)
        if format in ("jsonl", "csv"):
            yield from self._read_records(stream, name, format)
        elif format == "spacy":
            for identifier, place, doc in read_docs(stream.read(), name):
                yield self._document(identifier, doc.text, place, pack_doc(doc))
        else:
            # No encoding needs more than four bytes for a character, or for its mark.
            limit = 4 * self.max_length + 4
            if len(data := stream.read(limit + 1)) > limit:
                raise too_large(name, limit)
            text = self.files.decode(data, name)
            yield self._document(name, plain_text(text) if format == "markdown" else text, name)

    def _read_records(self, stream: Any, name: str, format: str) -> Iterator[Document | DocreError]:
        limit = max(_MIN_LINE_LIMIT, 16 * self.max_length)
        lines = self.files.lines(stream, name, limit)
        text_key, id_key = self.text_column, self.id_column or "id"
        records: Iterable[tuple[int, Any]]
        if format == "csv":
            records = read_rows(lines, name, [*filter(None, (text_key, self.id_column))], limit)
            text_key, id_key = column_key(text_key), column_key(id_key)
        else:
            records = parse_json_lines(lines, name)
        for number, record in records:
            place = f"{name}:{number}"
            if isinstance(record, DocreError):
                yield record
            elif not isinstance(record, dict) or not isinstance(record.get(text_key), str):
                yield DocreError(
                    f'{place}: expected a record with a "{self.text_column}" that is a string. '
                    "--text-column names another field."
                )
            elif self.id_column and id_key not in record:
                yield DocreError(f'{place}: the record has no "{self.id_column}".')
            else:
                yield self._document(record.get(id_key), record[text_key], place)

    def _document(
        self, identifier: object, text: str, place: str, packed: bytes | None = None
    ) -> Document | DocreError:
        if len(text) > self.max_length:
            return DocreError(
                f"{place}: the text has {len(text):,} characters, and the limit is "
                f"{self.max_length:,}. Split it, or raise --max-length."
            )
        try:
            text.encode()
        except UnicodeEncodeError as error:
            return DocreError(
                f"{place}: character {error.start} is half of a surrogate pair. Remove it."
            )
        if not isinstance(identifier, str):
            identifier = "" if identifier is None else json.dumps(identifier)
        # A file name that is not UTF-8 holds lone surrogates, which no output can.
        name = (identifier or place).encode(errors="backslashreplace").decode()
        return Document(name, text if packed else self._tidied(text), place, packed)

    def _tidied(self, text: str) -> str:
        # macOS and PDF readers give an accent as a character of its own, which misleads parsers.
        text = unicodedata.normalize("NFC", text)
        return unwrap_chinese(text) if self.files.lang == "zh" else text


def _format_by_content(stream: Any) -> str:
    start = stream.peek(64).lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n")
    return "jsonl" if start.startswith(b"{") else "text"


def size_of(path: Path) -> int:
    """0 for a pipe, and for a file that is gone."""
    with suppress(OSError):
        return 0 if path == STANDARD_INPUT else path.stat().st_size
    return 0


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
