"""Reads back the results in the JSON Lines of `extract`, or on the docs of a `.spacy` file."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError
from spacy.tokens import Doc

from ..errors import DocreError
from .doc_bins import doc_field, read_docs
from .json_lines import parse_json_lines
from .results import KINDS, Result, has_results, result_of
from .text_files import TextFiles, open_bytes
from .texts import suffix_of

DEFAULT_ATTRIBUTES = {kind: kind for kind in KINDS}
_LINE_LIMIT = 2**30


def result_for(doc: Doc, identifier: str, attributes: Mapping[str, str], suffix: str) -> Result:
    """The doc's result, with all that an output with this suffix needs."""
    if not has_results(doc, attributes):
        raise DocreError(
            f"The doc {identifier!r} has no relations or triples. Run a pipeline with "
            "doc_relations or open_triples on it first, or name its attribute with attributes=."
        )
    result = result_of(doc, identifier, attributes, word_graph=suffix == ".html")
    if suffix == ".spacy":
        result["doc"] = doc_field(doc, identifier)
    return result


def read_results(
    path: Path,
    report: Callable[[str], None] | None = None,
    attributes: Mapping[str, str] = DEFAULT_ATTRIBUTES,
    suffix: str = "",
) -> Iterator[Result]:
    """A bad record goes to `report`, or is raised if there is none."""
    for found in _read(path, attributes, suffix):
        if not isinstance(found, DocreError):
            yield found
        elif report is None:
            raise found
        else:
            report(str(found))


def holds_results(path: Path) -> bool:
    """Whether the file's first record is a result, and not a document still to be processed."""
    if not path.is_file():
        return False
    with closing(_read(path, DEFAULT_ATTRIBUTES, "")) as found:
        return isinstance(next(found, None), dict)


def _read(path: Path, attributes: Mapping[str, str], suffix: str) -> Generator[Result | DocreError]:
    try:
        with open_bytes(path) as stream:
            if suffix_of(path) == ".spacy":
                for identifier, place, doc in read_docs(stream.read(), str(path)):
                    try:
                        yield result_for(doc, identifier, attributes, suffix)
                    except DocreError as error:
                        yield DocreError(f"{place}: {error}")
                return
            lines = TextFiles().lines(stream, str(path), _LINE_LIMIT)
            for number, value in parse_json_lines(lines, str(path)):
                yield value if isinstance(value, DocreError) else checked(value, f"{path}:{number}")
    except DocreError as error:
        yield error


def checked(value: object, place: str) -> Result | DocreError:
    """The value if it is a whole result, or else what is wrong with it."""
    try:
        result = _adapter().validate_python(value)
        _adapter().dump_json(result)
    except PydanticSerializationError:
        return DocreError(f"{place}: a string holds half of a surrogate pair. Remove it.")
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"{'.'.join(map(str, first['loc'])) or 'record'}: {first['msg']}"
        return DocreError(f"{place}: not a result of `spacy-docre extract` ({fault}).")
    known = {entity["id"] for entity in result["entities"]}
    used = [end for r in result["relations"] for end in (r["head_id"], r["tail_id"])]
    ends = [end for t in result.get("triples", ()) for end in (t["subject_id"], t["object_id"])]
    if not {*used, *ends} <= {*known, None}:
        return DocreError(f"{place}: a fact names an entity that the record does not have.")
    return result


@cache
def _adapter() -> TypeAdapter[Result]:
    return TypeAdapter(Result)
