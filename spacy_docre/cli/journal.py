"""The JSON Lines file that a run adds each result to, so that it can go on after any stop."""

import hashlib
import json
import os
import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import DocreError
from ..formats.result_files import checked
from ..formats.results import Result
from ..formats.texts import Document

_LINE_START = b'{"id": "'
_START_OVER = "or start over with --overwrite"


def journal_path(output: Path) -> Path:
    """JSON Lines are their own journal. Other formats are made from one at the end."""
    is_journal = output.suffix.lower() == ".jsonl"
    return output if is_journal else output.with_name(f"{output.name}.unfinished")


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.count = 0
        """How many documents it holds."""
        path.parent.mkdir(parents=True, exist_ok=True)
        self._stream = path.open("ab", buffering=0)
        if sys.platform != "win32":
            self._lock()

    def _lock(self) -> None:
        import fcntl

        try:
            fcntl.flock(self._stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise DocreError(f"Another run is writing {self.path}. Wait, or stop it.") from None
        except OSError:
            pass  # Some network file systems have no locks.

    def close(self) -> None:
        self._stream.close()

    def clear(self) -> None:
        self._stream.truncate(0)

    def add(self, line: bytes) -> None:
        written = 0
        while written < len(line):
            written += self._stream.write(line[written:])
        self.count += 1

    def sync(self) -> None:
        os.fsync(self._stream.fileno())

    def results(self) -> Iterator[Result]:
        with self.path.open("rb") as stream:
            yield from map(json.loads, stream)

    def resume(self, documents: Iterable[Document], settings: dict[str, Any]) -> Iterator[Document]:
        """The documents that it does not hold yet. It is not changed if it is another run's."""
        done: Counter[bytes] = Counter()
        size = 0
        for line, result in self._whole_lines():
            if (earlier := result.get("settings", settings)) != settings:
                raise DocreError(
                    f"{self.path} was made with {earlier}, and this run has {settings}. Give the "
                    f"same options, {_START_OVER}."
                )
            done[_key_of(result)] += 1
            size += len(line)
        self.count = missing = done.total()

        # Nothing is added before all of its documents are found, so the new ones wait on disk.
        documents = iter(documents)
        waiting = tempfile.TemporaryFile(dir=self.path.parent)  # noqa: SIM115
        while missing and (document := next(documents, None)):
            if done[key := _key(document.id, document.text)]:
                done[key] -= 1
                missing -= 1
            else:
                pickle.dump(document, waiting)
        if missing:
            waiting.close()
            lost = next(result for _, result in self._whole_lines() if done[_key_of(result)])
            raise DocreError(
                f"{self.path} holds {lost['id']!r}, which is not in these inputs or has changed. "
                f"Give all the earlier inputs, by the same paths, {_START_OVER}."
            )
        self._stream.truncate(size)
        return chain(_unpickled(waiting), documents)

    def _whole_lines(self) -> Iterator[tuple[bytes, Result]]:
        """A stop can leave the last line cut short, and a power cut can fill it with zeros."""
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, start=1):
                place, is_whole = f"{self.path}:{number}", line.endswith(b"\n")
                try:
                    result = checked(json.loads(line), place)
                except (ValueError, RecursionError):
                    start = line.rstrip(b"\0\r\n")[: len(_LINE_START)]
                    if _LINE_START.startswith(start) and not stream.peek(1):
                        return
                    result = DocreError(f"{place}: not a result of `spacy-docre extract`.")
                if isinstance(result, DocreError):
                    raise DocreError(f"Cannot resume. {result} Remove that line, {_START_OVER}.")
                if is_whole:
                    yield line, result


def _key(identifier: str, text: str) -> bytes:
    both = f"{len(identifier)}:{identifier}{text}".encode(errors="surrogatepass")
    return hashlib.blake2b(both, digest_size=16).digest()


def _key_of(result: Result) -> bytes:
    return _key(result["id"], result.get("source_text", result["text"]))


def _unpickled(stream: IO[bytes]) -> Iterator[Document]:
    with stream, suppress(EOFError):
        stream.seek(0)
        while True:
            yield pickle.load(stream)
