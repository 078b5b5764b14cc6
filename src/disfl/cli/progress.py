"""Shows the package's log on standard error, and long work as a bar on a terminal.

A module reports how far it has come with two extra fields of a log record:

    logger.info("training", extra={"done": step, "total": steps})

The bar goes away when `done` reaches `total`.
"""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_BAR = 0.5  # so that quick work neither flickers nor pays for importing rich
_SECONDS_BETWEEN_LINES = 30.0  # off a terminal, where every report stays in somebody's log file


def printable(message: str) -> str:
    """The message without control characters, which a file or its name could bring along."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in message)


class ConsoleHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.draws_bars = True
        self._bar: Progress | None = None
        self._quiet_since: float | None = None
        self._done = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        message = printable(record.getMessage())
        if hasattr(record, "done") and hasattr(record, "total"):
            self._show_progress(message, record.done, record.total)
        elif record.levelno >= logging.ERROR:
            self._print(f"disfl: {' '.join(message.splitlines())}")
        else:
            self._print(message)

    def _print(self, line: str) -> None:
        if self._bar:
            self._bar.console.out(line, highlight=False)
        else:
            print(line, file=sys.stderr, flush=True)

    def _show_progress(self, message: str, done: float, total: float) -> None:
        if done >= total or done < self._done:  # the work has ended, or other work has begun
            self.end_bar()
        if done >= total:
            return
        now = time.monotonic()
        self._done = done
        if self._quiet_since is None:
            self._quiet_since = now
        waited = now - self._quiet_since
        if not sys.stderr.isatty():
            if waited >= _SECONDS_BETWEEN_LINES:
                self._print(f"{message} ({done / total:.0%})")
                self._quiet_since = now
        elif self.draws_bars and waited >= _SECONDS_BEFORE_BAR:
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], description=message, completed=done / total)

    def end_bar(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._quiet_since, self._done = None, None, 0.0


def _start_bar() -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=1)
    bar.start()
    bar.console.show_cursor()  # a process that is killed could not bring it back
    return bar


handler = ConsoleHandler()


@contextmanager
def showing_log() -> Iterator[None]:
    logger = logging.getLogger("disfl")
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    handler.draws_bars = True
    try:
        yield
    finally:
        handler.end_bar()
        logger.removeHandler(handler)
        logger.setLevel(level)
