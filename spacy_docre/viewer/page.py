"""Puts the viewer and its data into one HTML file."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources
from pathlib import Path

from ..formats.results import Result
from .page_data import document_data

# In the order in which they need each other.
_LIBRARIES = ("cytoscape", "layout-base", "cose-base", "cytoscape-fcose")
_SCRIPTS = ("dom", "facts", "text", "list", "layout", "graph", "words", "app")


class Page(str):
    """A whole HTML file. A notebook shows it in a frame, which cannot reach the notebook."""

    height = 680

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{int(self.height)}px;border:1px solid #8884;border-radius:8px"
        return (
            f'<iframe title="Facts" sandbox="allow-scripts" style="{style}" '
            f'srcdoc="{html.escape(self)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Page of {len(self):,} characters>"


def write_page(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        stream.writelines(page_parts(results))


def page_parts(results: Iterable[Result]) -> Iterator[str]:
    start, end = _frame()
    yield start
    for result in results:
        data = json.dumps(document_data(result), ensure_ascii=False, separators=(",", ":"))
        # With no "<" in it, no text can end its element.
        yield '<script type="application/json">' + data.replace("<", "\\u003c") + "</script>\n"
    yield end


@cache
def _frame() -> tuple[str, str]:
    """What stands before and after the data. The page's policy lets only our script run."""

    def read(name: str) -> str:
        return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")

    libraries = (
        f"/*! {name}\n{read(f'vendor/{name}.LICENSE')}*/\n{read(f'vendor/{name}.js')}\n;"
        for name in _LIBRARIES
    )
    ours = "\n".join(read(f"static/{name}.js") for name in _SCRIPTS)
    script = "\n".join([*libraries, '(() => {\n"use strict";', ours, "})();"])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    start, end = read("static/page.html").split("{{data}}")
    start = start.replace("{{digest}}", digest).replace("{{style}}", read("static/style.css"))
    return start, end.replace("{{script}}", script)
