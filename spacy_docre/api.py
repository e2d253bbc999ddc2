"""One call from docs to a page, a table, a graph or a file.

Every spaCy program imports this module, so each function imports what it needs when called.
"""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from .errors import DocreError

if TYPE_CHECKING:
    from .formats.results import Result
    from .viewer.page import Page

Docs = Doc | Iterable[Doc | tuple[Doc, Any]] | str | PathLike[str]
"""A doc, several docs, (doc, id) pairs, or the path of a .jsonl or .spacy file of results."""
Attributes = Mapping[str, str] | None
"""Names under `doc._` that are not the default ones: {"relations": "docre_relations"}."""


def render(docs: Docs, *, height: int = 680, attributes: Attributes = None) -> "Page":
    """The viewer: the text of a whole HTML file, which a notebook shows `height` pixels high."""
    from .viewer.page import Page, page_parts

    page = Page("".join(page_parts(_results_of(docs, attributes, ".html"))))
    page.height = height
    return page


def to_dataframe(docs: Docs, *, attributes: Attributes = None) -> Any:
    """A pandas DataFrame with one row for each relation or triple in each document."""
    from .exports import optional_module
    from .formats.fact_rows import FactRow, fact_rows

    pandas = optional_module("pandas", "to_dataframe")
    rows = list(fact_rows(_results_of(docs, attributes)))
    return pandas.DataFrame(rows, columns=FactRow._fields).astype({"score": float})


def to_networkx(docs: Docs, *, attributes: Attributes = None) -> Any:
    """A MultiDiGraph in which entities and facts are merged across the documents."""
    from .formats.knowledge_graph import KnowledgeGraph

    return KnowledgeGraph(_results_of(docs, attributes)).to_networkx()


def export(
    docs: Docs, path: str | PathLike[str], *, overwrite: bool = False, attributes: Attributes = None
) -> None:
    """Write a file in the format of its suffix, as `spacy-docre extract -o` does."""
    from .exports import Export

    output = Export(Path(path), overwrite, "overwrite=True")
    output.write(_results_of(docs, attributes, output.suffix))


def _results_of(docs: Docs, attributes: Attributes, suffix: str = "") -> Iterator["Result"]:
    from .formats.result_files import DEFAULT_ATTRIBUTES, read_results, result_for

    if unknown := set(attributes or ()) - set(DEFAULT_ATTRIBUTES):
        raise DocreError(f"attributes has the keys {list(DEFAULT_ATTRIBUTES)}, not {unknown}.")
    names = {**DEFAULT_ATTRIBUTES, **(attributes or {})}
    if isinstance(docs, str | PathLike):
        yield from read_results(Path(docs), None, names, suffix)
        return
    items = docs if isinstance(docs, Iterable) and not isinstance(docs, Doc) else [docs]
    for number, item in enumerate(items, start=1):
        doc, identifier = item if isinstance(item, tuple) and len(item) == 2 else (item, None)
        if not isinstance(doc, Doc):
            raise DocreError(f"Expected a Doc, as nlp(text) gives, not a {type(doc).__name__}.")
        name = str(doc.user_data.get("id", number) if identifier is None else identifier)
        yield result_for(doc, name, names, suffix)
