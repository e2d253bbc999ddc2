"""The entry point."""

from .app import make_app, run
from .check import check
from .compile import compile_command
from .convert import convert
from .evaluate import evaluate
from .extract import extract


def main() -> None:
    run(
        make_app("Turn documents into facts.", [extract, convert, check, evaluate, compile_command])
    )
