"""Turns files into text."""

import gzip
import io
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import DocreError

_UNICODE = ["utf_8", "utf_16"]
_LEGACY = {"zh": ["gb18030", "big5"]}


def read_text(path: Path, lang: str = "en", encoding: str | None = None) -> str:
    """A file's text with plain line ends, unzipped if its name ends in .gz.

    Without `encoding`, it is UTF-8, UTF-16, or what Windows uses for the language.
    """
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except FileNotFoundError:
        raise DocreError(f"{path} does not exist. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DocreError(f"Cannot read {path}: {error}") from error
    encodings = [encoding] if encoding else [*_UNICODE, *_LEGACY.get(lang, ["cp1252"])]
    match = from_bytes(
        data, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise DocreError(f"{path} is not text in {' or '.join(encodings)}. Save it as UTF-8.")
    return io.StringIO(str(match).removeprefix("\ufeff"), newline=None).read()
