"""Finds files and turns them into text."""

import codecs
import gzip
import io
import math
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..errors import DocreError

Line = tuple[int, str | DocreError]
"""A line's number, and its text or what is wrong with it."""

STANDARD_INPUT = Path("-")

_UNICODE = ["utf_8", "utf_16"]
# cp950 is Big5 as Windows writes it.
_LEGACY: dict[str | None, list[str]] = {"zh": ["gb2312", "gb18030", "cp950"]}
# Bytes are almost never valid in these by chance, however odd or short the text is.
_STRICTEST = ["utf_8", "gb2312"]
_GZIP_MARK = b"\x1f\x8b"


class TextFiles:
    """Reads files in the named encoding, or in UTF-8, UTF-16 or what Windows uses for `lang`."""

    def __init__(self, lang: str | None = None, encoding: str | None = None) -> None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise DocreError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
        self.lang = lang
        self._named = encoding and codecs.lookup(encoding).name.removesuffix("-sig")
        self._encodings = [*_UNICODE, *_LEGACY.get(lang, ["cp1252"])]

    def read(self, path: Path) -> str:
        """The text with plain line ends, unzipped if need be."""
        with open_bytes(path) as stream:
            return self.decode(stream.read(), str(path))

    def decode(self, data: bytes, place: str) -> str:
        try:
            text = data.decode(self._named or self._encoding_of(data, place))
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise DocreError(
                f"{place} is not text in {self._named or ' or '.join(self._encodings)}. Unpack it "
                "if it is an archive, or else save it as UTF-8 or pass --encoding."
            )
        return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()

    def _encoding_of(self, data: bytes, place: str) -> str:
        matches = from_bytes(
            data, cp_isolation=self._encodings, threshold=math.inf, preemptive_behaviour=False
        )
        fitting = [name for match in matches for name in match.could_be_from_charset]
        best = next((name for name in _STRICTEST + fitting if name in fitting), "utf_8")
        if best in ("gb18030", "cp950") and len(matches) > 1 and not matches[0] < matches[1]:
            raise DocreError(
                f"{place} could be GB18030 or Big5. Pass --encoding gb18030 or --encoding big5."
            )
        # GB18030 holds GB2312, and reads its dash and its dot as Windows does.
        return "gb18030" if best == "gb2312" else best

    def lines(self, stream: Any, name: str, limit: int) -> Iterator[Line]:
        """Reads line by line. One of more than `limit` bytes is refused, and never held.

        Lines are decoded one by one, so that a damaged one cannot change how others are read.
        """
        marked = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding = self._named or ("utf-16" if marked else "")
        wide = encoding.startswith(("utf-16", "utf-32"))
        # Latin-1 keeps each byte as it is, and serves only to find the line ends.
        with io.TextIOWrapper(stream, encoding if wide else "latin-1", "surrogatepass") as source:
            for number, line in enumerate(iter(lambda: source.readline(limit), ""), start=1):
                place = f"{name}:{number}"
                try:
                    if len(line) == limit and not line.endswith("\n"):
                        while line and not line.endswith("\n"):
                            line = source.readline(limit)
                        raise too_large(place, limit)
                    text = line if wide else self.decode(line.encode("latin-1"), place)
                    yield number, text.removeprefix("\ufeff")
                except DocreError as error:
                    yield number, error


def too_large(place: str, limit: int) -> DocreError:
    return DocreError(f"{place}: more than {limit:,} bytes. Split it, or raise --max-length.")


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The bytes of a file or of standard input, unzipped if need be. Failures name the file."""
    try:
        raw: Any
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as raw:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MARK) else raw
    except FileNotFoundError:
        raise DocreError(f"{path} does not exist. Check the path.") from None
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise DocreError(f"Cannot read {path} to its end: {error}") from error


def files_under(folder: Path) -> list[Path]:
    """All files at any depth, in order of name, except hidden ones. Links are followed once."""

    def refuse(error: OSError) -> None:
        raise DocreError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    files: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += (Path(parent, name) for name in names if not name.startswith("."))
    return sorted(files)
