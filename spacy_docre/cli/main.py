"""The entry point."""

from .app import make_app, run
from .check import check
from .compile import compile_command
from .convert import convert
from .evaluate import evaluate
from .export import export
from .extract import extract
from .view import view


def main() -> None:
    commands = extract, view, export, convert, check, evaluate, compile_command
    run(make_app("Turn documents into facts.", commands))
