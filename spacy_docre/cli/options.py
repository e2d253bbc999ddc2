"""Options that several commands take."""

from typing import Annotated

import typer

Model = Annotated[
    str | None, typer.Option(help="A pipeline's folder or name. Default: the bundled model.")
]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding. Default: detected.")]
