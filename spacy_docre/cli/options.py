"""Options that several commands take."""

from typing import Annotated

import typer

from ..formats.texts import TEXT_FORMATS

MAX_LENGTH = 1_000_000

Model = Annotated[
    str | None, typer.Option(help="A pipeline's folder or name. Default: the bundled model.")
]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding. Default: detected.")]
Lang = Annotated[str | None, typer.Option(help="The texts' language. Default: the model's, or en.")]
Open = Annotated[
    bool, typer.Option("--open", help="Find clauses and open triples, in English or Chinese.")
]
Relations = Annotated[
    bool, typer.Option("--relations", help="With --open: find the typed relations too.")
]
Threshold = Annotated[float | None, typer.Option(min=0, max=1, help="The lowest score to keep.")]
Format = Annotated[
    str | None, typer.Option(help=f"One of {', '.join(TEXT_FORMATS)}. Default: by suffix.")
]
TextColumn = Annotated[str, typer.Option(help="The column or field that holds the text.")]
IdColumn = Annotated[
    str | None, typer.Option(help="The column or field that holds the id. Default: id, if any.")
]
MaxLength = Annotated[int, typer.Option(min=1, help="The most characters in a document.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")]
