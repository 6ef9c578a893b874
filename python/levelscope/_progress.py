"""Where a call's notes and progress go."""

import sys
import time
from collections.abc import Callable

_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_REPORTS = 0.1
_BAR_WIDTH = 30


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Reporter:
    """Receives the notes and progress of one call, on the thread that made it."""

    def __init__(self, quiet: bool | None, progress: bool | Callable[[str, int, int], object] | None) -> None:
        self._quiet = quiet
        self._progress = progress
        self._start = time.monotonic()
        self._next_report = self._start + _SECONDS_BETWEEN_REPORTS
        self._drawn = 0

    def note(self, text: str) -> None:
        if not self._quiet:
            import logging

            self._erase()
            logging.getLogger("levelscope").warning("%s", text)

    def progress(self, task: str, done: int, total: int) -> None:
        if callable(self._progress):
            self._progress(task, done, total)
        elif done >= total:
            self._erase()
        elif self._wants_bar():
            filled = _BAR_WIDTH * done // total
            self._draw(f"{task} [{'#' * filled:<{_BAR_WIDTH}}] {done:,} of {total:,}")

    def paced_progress(self, task: str, done: int, total: int) -> None:
        """For a loop in Python that reports on every turn."""
        if done == total or time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            self.progress(task, done, total)

    def __del__(self) -> None:
        self._erase()

    def _wants_bar(self) -> bool:
        if self._progress is not None:
            return bool(self._progress)
        return not self._quiet and time.monotonic() - self._start > _SECONDS_BEFORE_BAR and _is_watched()

    def _draw(self, line: str) -> None:
        print(f"\r{line:<{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = len(line)

    def _erase(self) -> None:
        if self._drawn:
            self._draw("")
