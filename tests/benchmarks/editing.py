"""Opening a workbook and answering one edit in an open LibreOffice, beside the workbook of an earlier commit."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import xlcluster
from tests.benchmarks.bare import write_bare
from tests.benchmarks.timing import Figure, seconds, table
from tests.live import office

BASELINE = "fca327b"
CLUSTERS = 4
MEAN_GOAL = 6
BARE_GOAL = 1.5
# Opening is to be no slower. Two openings of one file differ by about this much.
OPENING_GOAL = 1.1

_REPEATS = 3
_LONG_ENOUGH = 20  # seconds, after which a measurement is not repeated


@dataclass(frozen=True)
class Case:
    method: str  # a function of the API, or "template"
    rows: int
    variables: int
    goal: float = 1  # times as fast as the baseline
    options: dict = field(default_factory=dict)
    spread: float = 3  # between the clouds of points; close ones take many iterations


# The geometric mean is that of these.
MAIN_CASES = {
    "kmeans-900": Case("kmeans", 900, 8, goal=4),
    "kmeans-5000": Case("kmeans", 5000, 4, goal=4),
    "kmeans-50000": Case("kmeans", 50_000, 4, goal=4),
    "template": Case("template", 400, 8, goal=5),
    "choose-k-900": Case("choose_k", 900, 8, goal=3),
    "ward-200": Case("hierarchical", 200, 8, goal=2, options={"linkage": "ward", "scale": "zscore"}),
}
CASES = MAIN_CASES | {
    "kmeans-150": Case("kmeans", 150, 4),
    "kmeans-wide": Case("kmeans", 300, 60),
    "kmeans-overlapping": Case("kmeans", 3000, 4, spread=1),
    "dynamic-400": Case("kmeans", 400, 4, options={"layout": "dynamic"}),
    "dynamic-2000": Case("kmeans", 2000, 10, options={"layout": "dynamic", "scale": "zscore"}),
    "sequential-500": Case("sequential", 500, 4),
    "sequential-3000": Case("sequential", 3000, 4),
    "choose-k-3000": Case("choose_k", 3000, 4),
    "average-100": Case("hierarchical", 100, 4, options={"linkage": "average", "scale": "zscore"}),
}


class Waits(NamedTuple):
    opening: float
    edit: float


def measure(folder, *names):
    if unknown := set(names) - CASES.keys():
        sys.exit(f"There is no case {', '.join(sorted(unknown))}. Choose from: {', '.join(CASES)}")
    baseline = _check_out(BASELINE, folder / "baseline")
    waits_for(xlcluster.example("xyz").save(folder / "warm-up.xlsx"))
    gains = {}
    for name in names or CASES:
        gains[name] = yield from _compare(name, CASES[name], baseline, folder)
    main = [gain for name, gain in gains.items() if name in MAIN_CASES]
    if main:
        goal = {"at_least": MEAN_GOAL} if len(main) == len(MAIN_CASES) else {}
        yield Figure(f"geometric mean of {len(main)} of the {len(MAIN_CASES)} main cases", geometric_mean(main), **goal)


def _compare(name, case, baseline, folder):
    """Yields the case's figures, and returns how many times as fast an edit has become."""
    data = table(folder, case.rows, case.variables, CLUSTERS, case.spread)
    points = np.loadtxt(data, delimiter=",", skiprows=1)
    pasted = points if case.method == "template" else None
    then = waits_for(_write(case, data, baseline, folder / "then.xlsx"), pasted)
    now = waits_for(_write(case, data, Path(xlcluster.__file__).parent.parent, folder / "now.xlsx"), pasted)
    gain = then.edit / now.edit
    yield Figure(f"{name}: an edit, {then.edit:.3f} s at {BASELINE} / {now.edit:.3f} s", gain, at_least=case.goal)
    label = f"{name}: opening, {now.opening:.2f} s / {then.opening:.2f} s at {BASELINE}"
    yield Figure(label, now.opening / then.opening, at_most=OPENING_GOAL)
    if case.method == "kmeans" and name in MAIN_CASES:
        plan = xlcluster.kmeans(points, **_keywords(case)).plan
        write_bare(folder / "bare.xlsx", points, plan.inputs["input_start"][:CLUSTERS], plan.settings.iterations)
        bare = waits_for(folder / "bare.xlsx", has_values=False)
        label = f"{name}: an edit / {bare.edit:.3f} s for its {plan.settings.iterations} iterations in a bare workbook"
        yield Figure(label, now.edit / bare.edit, at_most=BARE_GOAL)
    return gain


def _check_out(commit, folder):
    command = ["git", "archive", commit, "xlcluster"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
    return folder


def _keywords(case):
    return {"scale": "none"} | ({} if case.method == "choose_k" else {"k": CLUSTERS}) | case.options


def _write(case, data, source, path):
    """With the package that is in the folder `source`."""
    if case.method == "template":
        arguments = ["-m", "xlcluster", "example", "template", "-o", path, "--force"]
    else:
        call = f"xlcluster.{case.method}({str(data)!r}, **{_keywords(case)!r})"
        arguments = ["-c", f"import xlcluster; {call}.save({str(path)!r}, force=True)"]
    environment = os.environ | {"PYTHONPATH": str(source)}
    subprocess.run(
        [sys.executable, *arguments], cwd=path.parent, env=environment, check=True, stdout=subprocess.DEVNULL
    )
    return path


def waits_for(path, pasted=None, has_values=True):
    do = office()

    def open_afresh():
        do("close")
        return seconds(lambda: do("open", path))

    def answer(value):
        do("type", "input_data", 3, 0, value)
        do("recalculate")
        assert do("read", "checks_ok") == [[1]], f"{path.name} gives no result after the edit"

    opening = _quickest(open_afresh)
    if pasted is not None:
        do("paste", "input_data", pasted)
        do("paste", "input_clusters", [[f"Group {number}"] for number in range(CLUSTERS)])
    do("recalculate" if has_values else "recalculate_hard")
    first = do("read_cell", "input_data", 3, 0)
    values = iter(first + 0.01 * np.arange(1, _REPEATS + 1))
    edit = _quickest(lambda: seconds(lambda: answer(next(values))))
    do("close")
    return Waits(opening, edit)


def _quickest(timed):
    times = []
    while len(times) < _REPEATS and sum(times) < _LONG_ENOUGH:
        times.append(timed())
    return min(times)
