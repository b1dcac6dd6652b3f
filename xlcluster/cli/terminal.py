"""What the terminal shows: lines of text, and progress for long work."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from xlcluster.language import InputError, Language

_QUIET_SECONDS = 1.0


def tell(*lines: str) -> None:
    """Print lines that may hold users' text."""
    show("".join(f"{_harmless(line)}\n" for line in lines))


def show(text: str) -> None:
    """Print the program's own text as it is."""
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError("errors.cannot_print", reason=error.strerror or error) from None


def complain(line: str) -> None:
    _aside(f"xlcluster: {_harmless(line)}\n")


@contextmanager
def progress(say: Language, activity: str) -> Iterator[Callable[[float], None]]:
    """Say what is going on once it has taken a second: in place on a terminal, and now and then in a log.

    The function that this gives takes the share of the work that is done.
    """
    finished = threading.Event()
    is_live = sys.stderr is not None and sys.stderr.isatty()
    shares: list[float] = []

    def report() -> None:
        wait = _QUIET_SECONDS
        line = ""
        while not finished.wait(wait):
            line = say(f"terminal.{activity}") + (f" {shares[-1]:.0%}" if shares else "")
            _aside(f"\r{line}" if is_live else f"{line}\n")
            wait = 0.2 if is_live else 5
        if line and is_live:
            _aside("\r" + " " * len(line) + "\r")

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield shares.append
    finally:
        finished.set()
        reporter.join()


def _harmless(line: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _aside(text: str) -> None:
    # There is nowhere left to say that this failed.
    with suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO | None, text: str) -> None:
    """A stream that was closed before the program started is None."""
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # Python flushes the stream again at exit, and would print that second failure itself.
        with suppress(OSError), open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise
