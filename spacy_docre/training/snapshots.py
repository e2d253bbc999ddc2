"""A logger that keeps some checkpoints. Every spaCy program imports it, so it stays light."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

# Each restart of a run adds a step to the count, so checkpoints fall a little after round numbers.
_SLACK = 20


def make_snapshot_logger(steps: list[int]) -> Callable[..., Any]:
    """spaCy's console logger, which also copies the checkpoints at these steps to snapshots/."""
    from .plan import COMPONENT, steps_in

    set_up_console = registry.get("loggers", "spacy.ConsoleLogger.v1")()

    def set_up(nlp: Language, *streams: Any) -> tuple[Callable[..., None], Callable[[], None]]:
        log_to_console, finalize = set_up_console(nlp, *streams)

        def log(info: dict[str, Any] | None) -> None:
            log_to_console(info)
            if info and "output_path" in info:
                last = Path(info["output_path"])
                for step in (step for step in steps if 0 <= steps_in(last) - step < _SLACK):
                    snapshot = last.parent / "snapshots" / str(step)
                    shutil.copytree(last / COMPONENT, snapshot, dirs_exist_ok=True)

        return log, finalize

    return set_up
