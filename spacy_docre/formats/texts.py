"""Reads the documents to extract from: text files, JSON Lines, and folders of both."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import DocreError
from .text_files import TextFiles, files_under

_PLAIN = (".txt", ".text", ".md")
_JSON_LINES = (".jsonl", ".ndjson")
_KINDS = f"{', '.join(_PLAIN + _JSON_LINES)}, each with or without .gz"


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and those of a known kind under each folder, except hidden ones."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            found = [file for file in files_under(path) if _suffix_of(file) in _PLAIN + _JSON_LINES]
            if not found:
                raise DocreError(f"The folder {path} has no files to read ({_KINDS}).")
            files += found
        elif not path.exists():
            raise DocreError(f"{path} does not exist. Check the path.")
        elif _suffix_of(path) not in ("", *_PLAIN, *_JSON_LINES):
            raise DocreError(f"Cannot read {path}. Save its text as one of: {_KINDS}.")
        else:
            files.append(path)
    return list(dict.fromkeys(files))


@dataclass
class TextReader:
    """Gives (text, id) pairs. A bad file or record goes to `report`, and reading goes on."""

    files: TextFiles
    max_length: int
    report: Callable[[str], None]

    def read(self, paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
        for path in paths:
            try:
                content = self.files.read(path)
                if _suffix_of(path) in _JSON_LINES:
                    yield from self._read_lines(path, content)
                else:
                    yield self._checked(content, str(path)), str(path)
            except DocreError as error:
                self.report(str(error))

    def _read_lines(self, path: Path, content: str) -> Iterator[tuple[str, str]]:
        for number, line in enumerate(content.split("\n"), start=1):
            # Files that were joined with cat keep their byte order marks.
            if line := line.removeprefix("\ufeff").strip():
                try:
                    yield self._read_record(line, f"{path}:{number}")
                except DocreError as error:
                    self.report(str(error))

    def _read_record(self, line: str, place: str) -> tuple[str, str]:
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise DocreError(
                f"{place}: not JSON ({reason}). Put one object on each line."
            ) from None
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise DocreError(f'{place}: expected an object with a "text" that is a string.')
        identifier = place if record.get("id") is None else record["id"]
        if not isinstance(identifier, str):
            identifier = json.dumps(identifier)
        return self._checked(record["text"], place), identifier

    def _checked(self, text: str, place: str) -> str:
        if len(text) > self.max_length:
            raise DocreError(
                f"{place}: the text has {len(text):,} characters, and the limit is "
                f"{self.max_length:,}. Split it, or raise --max-length."
            )
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise DocreError(
                f"{place}: character {error.start} is half of a surrogate pair. Remove it."
            ) from None
        return text


def _suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
