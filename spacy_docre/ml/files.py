"""A saved model: a flat folder of files, held in memory as bytes by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import srsly

from ..errors import DocreError
from ..nn.network import STAGES

FORMAT_VERSION = 1
SETTINGS = "settings.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = {stage: f"{stage}.safetensors" for stage in STAGES}
COMPILED = {stage: f"{stage}.onnx" for stage in STAGES}
TOK2VEC = "tok2vec.bin"
_ALL_NAMES = (TOKENIZER, TOK2VEC, *WEIGHTS.values(), *COMPILED.values(), SETTINGS)
_FIX = (
    "If it is the bundled model, install spacy-docre again. "
    "Otherwise copy or save the whole pipeline again."
)

Files = dict[str, bytes]


def read_folder(folder: Path) -> Files:
    files = {name: (folder / name).read_bytes() for name in _ALL_NAMES if (folder / name).is_file()}
    needed = [SETTINGS]
    if SETTINGS in files and is_trained(settings := read_settings(files)):
        needed += [TOK2VEC if settings["encoder"]["kind"] == "tok2vec" else TOKENIZER]
        needed += WEIGHTS.values()
    if missing := [name for name in needed if not files.get(name)]:
        raise DocreError(f"The model in {folder} lacks {', '.join(missing)}. {_FIX}")
    return files


def write_folder(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in _ALL_NAMES:
        if name in files:
            # Written aside and renamed, so that a killed run leaves no half of a file.
            partial = folder / f"{name}.partial"
            partial.write_bytes(files[name])
            partial.replace(folder / name)
        else:
            (folder / name).unlink(missing_ok=True)


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Blame the file for what its parser raises. Those errors share no narrower class."""
    try:
        yield
    except Exception as error:
        raise DocreError(f"The model's {name} is damaged ({error}). {_FIX}") from error


def read_settings(files: Files) -> dict[str, Any]:
    with parsing(SETTINGS):
        settings: dict[str, Any] = srsly.json_loads(files[SETTINGS])
    if settings["format"] > FORMAT_VERSION:
        raise DocreError(
            f"This model was saved in format {settings['format']}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-docre."
        )
    return settings


def untuned() -> dict[str, dict[str, float]]:
    """How logits become scores, and the lowest score to keep, for found and for given mentions."""
    return {source: {"scale": 1.0, "shift": 0.0, "threshold": 0.5} for source in ("found", "given")}


def is_trained(settings: dict[str, Any]) -> bool:
    """Whether the model has been initialised, and so has weights."""
    return bool(settings["types"])
