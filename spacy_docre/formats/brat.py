"""brat's standoff format: NAME.txt beside NAME.ann."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path

from ..errors import DocreError
from .draft import Draft, means_same_entity
from .offsets import Quoted
from .record import Record, Source
from .text_files import TextFiles

_ANNOTATION = re.compile(r"^(?=(?:[TRENAM#]\d+|\*)\t)", re.MULTILINE)


def read_brat(path: Path, files: TextFiles, source: Source) -> Iterator[Record]:
    draft = Draft(source, path.stem, files.read(path.with_suffix(".txt")))
    # Split before each id and not at line ends, since a quote may hold a raw line break.
    for annotation in filter(str.strip, _ANNOTATION.split(files.read(path))):
        try:
            _read_annotation(draft, *annotation.rstrip("\n").split("\t", 2))
        except (ValueError, IndexError, TypeError) as error:
            raise DocreError(f"{path}: {annotation[:80]!r} is no brat annotation.") from error
    yield draft.finish()


def _read_annotation(draft: Draft, name: str, body: str, quote: str | None = None) -> None:
    label, *arguments = body.replace(";", " ").split()
    if name[0] == "T":
        _read_mention(draft, name, label, [int(number) for number in arguments], quote)
    elif name[0] == "R":
        roles = [argument.split(":") for argument in arguments]
        (_, head), (_, tail) = roles[::-1] if roles[0][0] == "Arg2" else roles
        draft.link(head, tail, label)
    elif name == "*":
        # A set of mentions in a symmetric, transitive relation.
        draft.undirected.add(label)
        for pair in pairwise(arguments) if means_same_entity(label) else combinations(arguments, 2):
            draft.link(*pair, label)
    elif name[0] == "N":
        draft.kb_ids[arguments[0]] = arguments[1]
    elif name[0] != "#":
        draft.source.note(f"dropped {name} ({label}): events and attributes are not read")


def _read_mention(draft: Draft, name: str, label: str, edges: list[int], quote: str | None) -> None:
    start, end = min(edges), max(edges)
    gaps = zip(edges[1:-1:2], edges[2::2], strict=True)
    # A line break is the usual gap. Its offsets may be off, so only a longer gap counts as words.
    if any(after - before > 2 and draft.text[before:after].strip() for before, after in gaps):
        draft.source.note(f"moved the parts of {quote!r} into one span, with the words between")
        quote = None
    draft.add(name, Quoted(start, end, quote), label)
