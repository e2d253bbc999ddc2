"""A command's documents, and how far it has come through them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import DocreError
from ..formats.texts import Document, TextReader, size_of


class Inputs:
    """The number of documents is not known ahead, so progress goes by the bytes read."""

    def __init__(self, reader: TextReader, files: list[Path]) -> None:
        self._reader, self._files = reader, files
        self._size = sum(map(size_of, files))
        self._count = 0

    def __iter__(self) -> Iterator[Document]:
        for document in self._reader.documents(self._files):
            self._count += 1
            yield document

    def share_done(self, documents_done: int) -> float | None:
        """None for a pipe, whose size is not known."""
        if not self._size or not self._count:
            return None
        return min(self._reader.bytes_read() / self._size, 1) * documents_done / self._count


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)


def check_not_an_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(is_same_file(output, file) for file in inputs):
        raise DocreError(f"{output} is also an input. Write to another place.")
