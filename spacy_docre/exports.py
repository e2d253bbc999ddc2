"""Writes results in the format that a name's suffix asks for."""

import importlib
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from .errors import DocreError
from .formats.results import Result

# Each module is imported when it is needed, since some take long or are optional.
_WRITERS = {
    ".jsonl": ("formats.json_lines", "write_json_lines"),
    ".csv": ("formats.spreadsheet", "write_csv"),
    ".parquet": ("formats.parquet", "write_parquet"),
    ".graphml": ("formats.graphml", "write_graphml"),
    ".ttl": ("formats.turtle", "write_turtle"),
    ".neo4j": ("formats.neo4j", "write_neo4j"),
    ".spacy": ("formats.doc_bins", "write_doc_bin"),
    ".html": ("viewer.page", "write_page"),
}
SUFFIXES = list(_WRITERS)


class Export:
    """An output to be written. Whatever would stop that is raised here, before any work."""

    def __init__(self, path: Path, overwrite: bool, how_to_overwrite: str = "--overwrite") -> None:
        self.path, self.suffix = path, path.suffix.lower()
        if self.suffix not in _WRITERS:
            raise DocreError(
                f"Cannot write {path}. Give a name that ends in {', '.join(SUFFIXES)}."
            )
        if path.exists() and not overwrite:
            raise DocreError(f"{path} exists. Give another name, or pass {how_to_overwrite}.")
        if path.exists() and path.is_dir() != (self.suffix == ".neo4j"):
            kind = "a folder" if path.is_dir() else "not a folder"
            raise DocreError(f"{path} is {kind}. Give another name.")
        module, function = _WRITERS[self.suffix]
        self._writer: Callable[[Iterable[Result], Path], None] = getattr(
            optional_module(f"{__package__}.{module}", f"Writing {self.suffix}"), function
        )

    def write(self, results: Iterable[Result]) -> None:
        """The output appears whole or not at all, and an earlier one stays until then."""
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".spacy-docre-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            self._writer(results, draft)
            if target.is_dir():
                for file in draft.iterdir():
                    _replace(file, target / file.name)
            else:
                _replace(draft, target)


def _replace(draft: Path, target: Path) -> None:
    if target.exists():
        # An output that was private stays so.
        shutil.copymode(target, draft)
    draft.replace(target)


def optional_module(name: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        missing = str(error.name).partition(".")[0]
        package = "'ray[data]'" if missing == "ray" else missing
        raise DocreError(f"{purpose} needs {missing}: pip install {package}") from error
