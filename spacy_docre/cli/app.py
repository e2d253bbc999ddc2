"""What all commands share."""

import sys
from collections.abc import Callable, Iterable

import typer

from ..errors import DocreError


def make_app(description: str, commands: Iterable[Callable[..., None]]) -> typer.Typer:
    app = typer.Typer(
        help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for command in commands:
        app.command(command.__name__.removesuffix("_command"))(command)
    return app


def run(app: typer.Typer) -> None:
    """Run a command. What the user can mend gives one line and no traceback."""
    try:
        app()
    except (DocreError, OSError) as error:
        sys.exit(f"Error: {error}")
