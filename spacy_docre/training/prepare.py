"""Makes the training and dev corpora from whatever the user names."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config

from ..cli.check import check
from ..cli.convert import convert
from ..errors import DocreError
from .mix import mix

DOCRED_TRAIN = "docred/train_annotated.json"
_REDOCRED_DEV = "redocred/dev_revised.json"


def prepare(
    data: Annotated[str, typer.Argument(help="An annotated file, or a folder of them.")],
    output: Path,
    config: Annotated[Path, typer.Option(help="The config, which gives the language.")],
    dev: Annotated[str, typer.Option(help="Dev data. Default: split off from DATA.")] = "",
    dev_share: Annotated[float, typer.Option(min=0, max=1, help="The share to split off.")] = 0.15,
    dev_size: Annotated[int, typer.Option(help="Dev documents, for DocRED.")] = 100,
) -> None:
    """Write OUTPUT/train.spacy and OUTPUT/dev.spacy, and check them.

    From a folder that holds docred/ and redocred/, those two are mixed.
    """
    if not data:
        raise DocreError("Name your annotated file: spacy project run train . --vars.data FILE")
    if not config.is_file():
        raise DocreError(f"The config {config} does not exist. See the folder configs/.")
    lang = load_config(config)["nlp"]["lang"]
    train_file, dev_file = output / "train.spacy", output / "dev.spacy"
    sparse, full = (plain_or_zipped(Path(data) / name) for name in (DOCRED_TRAIN, _REDOCRED_DEV))
    if sparse.exists() and full.exists():
        convert(sparse, output / "docred.spacy")
        convert(full, output / "redocred.spacy")
        mix(output / "docred.spacy", output / "redocred.spacy", output, dev_size)
    elif dev:
        convert(Path(data), train_file, lang)
        convert(Path(dev), dev_file, lang)
    else:
        convert(Path(data), train_file, lang, dev=dev_file, dev_share=dev_share)
    check(train_file, dev_file)


def plain_or_zipped(path: Path) -> Path:
    return path if path.exists() else path.with_name(f"{path.name}.gz")
