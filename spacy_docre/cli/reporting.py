"""What a run says on standard error: notes, bad records and progress."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from ..errors import DocreError
from .extractor import Outcome

_SECONDS_BETWEEN_FRAMES = 0.2


def note(message: str) -> None:
    """Names come from users' files, so no escape code in them may reach the terminal."""
    print("".join(char if char.isprintable() else " " for char in message), file=sys.stderr)


class Problems:
    """Names each bad file or record as it is met, and fails the command at its end."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, problem: str) -> None:
        self.count += 1
        note(f"Error: {problem}")

    def lines_of(self, outcomes: Iterable[Outcome]) -> Iterator[bytes]:
        for outcome in outcomes:
            if isinstance(outcome, DocreError):
                self.report(str(outcome))
            else:
                yield outcome

    def finish(self, advice: str = "") -> None:
        if self.count:
            summary = f"Bad files or records, named above: {self.count:,}. The rest was processed."
            raise DocreError(f"{summary} {advice}".strip())


def with_progress(
    lines: Iterable[bytes], share_done: Callable[[int], float | None]
) -> Iterator[bytes]:
    """Shows a bar on a terminal. `share_done` gives the finished share, from the count so far."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from lines
        return
    columns = BarColumn(), TaskProgressColumn(), "{task.description}", TimeRemainingColumn()
    # It has no thread of its own, since workers may be forked while it shows.
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=None)
        start, shown = time.monotonic(), 0.0
        for count, line in enumerate(lines, start=1):
            yield line
            if (now := time.monotonic()) - shown > _SECONDS_BETWEEN_FRAMES:
                shown, share = now, share_done(count)
                if share is not None:
                    bar.update(task, total=1, completed=share)
                rate = count / max(now - start, _SECONDS_BETWEEN_FRAMES)
                bar.update(task, description=f"documents: {count:,} ({rate:,.0f}/s)", refresh=True)
