"""Finds files and turns them into text."""

import codecs
import gzip
import io
import math
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import DocreError

_UNICODE = ["utf_8", "utf_16"]
_LEGACY: dict[str | None, list[str]] = {"zh": ["gb18030", "big5"]}


class TextFiles:
    """Reads files in the named encoding, or in UTF-8, UTF-16 or what Windows uses for `lang`."""

    def __init__(self, lang: str | None = None, encoding: str | None = None) -> None:
        try:
            codecs.lookup(encoding or "utf-8")
        except LookupError:
            raise DocreError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
        self._encodings = [encoding] if encoding else [*_UNICODE, *_LEGACY.get(lang, ["cp1252"])]

    def read(self, path: Path) -> str:
        """The text with plain line ends, unzipped if the name ends in .gz."""
        try:
            data = path.read_bytes()
            data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
        except FileNotFoundError:
            raise DocreError(f"{path} does not exist. Check the path.") from None
        except (OSError, EOFError, zlib.error) as error:
            raise DocreError(f"Cannot read {path}: {error}") from error
        matches = from_bytes(
            data, cp_isolation=self._encodings, threshold=math.inf, preemptive_behaviour=False
        )
        # Bytes are almost never valid UTF-8 by chance, however odd the text looks.
        match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
        if match is None or "\0" in str(match):
            raise DocreError(
                f"{path} is not text in {' or '.join(self._encodings)}. Unpack it if it is an "
                "archive, or else save it as UTF-8."
            )
        return io.StringIO(str(match).removeprefix("\ufeff"), newline=None).read()


def files_under(folder: Path) -> list[Path]:
    """All files at any depth, in order of name, except hidden ones."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not file.is_dir()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
