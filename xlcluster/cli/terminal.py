"""What the terminal shows: summaries, and progress for long work."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from xlcluster.language import Language
from xlcluster.result import Result
from xlcluster.xlsx.package import Progress

_QUIET_SECONDS = 1.0
_MOST_NAMES = 12


def tell(*lines: str, to: TextIO | None = None) -> None:
    """Users' text may hold control characters, which a terminal would obey."""
    for line in lines:
        print("".join(letter if letter.isprintable() else " " for letter in line), file=to or sys.stdout, flush=True)


@contextmanager
def progress(say: Language, activity: str) -> Iterator[Progress]:
    """Say what is going on once it has taken a second: in place on a terminal, and now and then in a log."""
    finished, is_live = threading.Event(), sys.stderr.isatty()
    shares: list[float] = []

    def report() -> None:
        wait, line = _QUIET_SECONDS, ""
        while not finished.wait(wait):
            line = say(f"terminal.{activity}") + (f" {shares[-1]:.0%}" if shares else "")
            print(f"\r{line}" if is_live else line, end="" if is_live else "\n", file=sys.stderr, flush=True)
            wait = 0.2 if is_live else 5
        if line and is_live:
            print("\r" + " " * len(line) + "\r", end="", file=sys.stderr, flush=True)

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield shares.append
    finally:
        finished.set()
        reporter.join()


def some(names: Sequence[object], say: Language) -> str:
    shown = ", ".join(map(str, names[:_MOST_NAMES]))
    return shown if len(names) <= _MOST_NAMES else say("terminal.and_more", shown=shown, count=len(names) - _MOST_NAMES)


def summary(result: Result, say: Language) -> list[str]:
    recipe = result.recipe
    lines = [say("terminal.used", rows=len(result.labels), variables=some(result.variables, say))]
    lines += [say.say(note) for note in recipe.provenance.notes]
    if result.sse_by_k is not None:
        for index, sse in enumerate(result.sse_by_k.tolist()):
            line = say("terminal.each_k", k=index + 2, sse=sse)
            if result.silhouette_by_k is not None:
                line += say("terminal.silhouette", value=say.number(result.silhouette_by_k[index], 3))
            lines.append(line)
        lines.append(
            say(f"terminal.suggested_by_{'harabasz' if result.silhouette_by_k is None else 'silhouette'}", k=result.k)
        )
    elif result.iterations:
        lines.append(
            say(
                f"terminal.converged_{'pass' if recipe.plan.method == 'sequential' else 'iteration'}",
                number=result.iterations,
            )
        )
    if result.converged:
        lines.append(say("terminal.sizes", k=result.k, sizes=some(result.sizes.tolist(), say), sse=result.sse))
    else:
        lines.append(say("terminal.not_converged", count=recipe.plan.iterations))
    return lines + [say.say(note) for note in recipe.notes]
