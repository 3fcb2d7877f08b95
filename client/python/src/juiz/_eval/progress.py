"""Shows on standard error how far a run has come."""

import sys
import time


class Progress:
    """A terminal has one line that changes. A log gets a new line every ten seconds."""

    def __init__(self, done: int, total: int) -> None:
        self._first, self._total = done, total
        self._is_terminal = sys.stderr.isatty()
        self._interval = 0.1 if self._is_terminal else 10
        self._start = self._shown = time.monotonic()

    def show(self, done: int, passed: int) -> None:
        now = time.monotonic()
        if now - self._shown < self._interval:
            return
        self._shown = now
        rate = (done - self._first) / (now - self._start)
        minutes, seconds = divmod(round((self._total - done) / rate), 60)
        text = (
            f"{done} of {self._total} samples, {passed} passed, "
            f"{rate:.1f} a second, {minutes}:{seconds:02} left"
        )
        sys.stderr.write(f"\r{text}\x1b[K" if self._is_terminal else f"juiz-eval: {text}\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self._is_terminal:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
