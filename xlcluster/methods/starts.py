"""The `--start` option, and how many iterations to lay out."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_ITERATIONS, MAX_MAGNITUDE
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.distances import SQUARED
from xlcluster.measures.units import in_other_units
from xlcluster.methods.problem import Problem
from xlcluster.reading import read_centroids
from xlcluster.reference import lloyd, search
from xlcluster.reference.openings import stored_opening
from xlcluster.reference.ward import ward_labels

LONGEST_RUN = 2000  # iterations that are tried for a start that may be joined near its end
FEWEST_SPARE = 3  # iterations

_SPARE_CELLS = 36_000  # rows times spare iterations
# Past either of these, Ward's clusters are those of a sample.
_MOST_WARD_ROWS = 5000
_WARD_WORK = 250_000_000  # rows² times variables


@dataclass(frozen=True, kw_only=True)
class Start:
    kind: str  # rows, partition or centroids
    cells: Floats  # as the workbook shows it: row numbers, cluster numbers, or centroids in original units
    clusters: int
    description: Message
    cluster_names: tuple[str, ...] = ()

    def run(self, problem: Problem, most: int = LONGEST_RUN) -> lloyd.Run:
        points = problem.points
        opening = stored_opening(self.kind, Inputs(start=self.cells), "start", points, self.clusters)
        return lloyd.run(points.array, opening, points.ties(SQUARED), most)

    def as_centroids(self, problem: Problem) -> Start:
        """The same start, in a form that sorting the rows cannot change."""
        if self.kind == "centroids":
            return self
        numbers = self.cells.astype(np.intp)
        if self.kind == "rows":
            return replace(self, kind="centroids", cells=problem.points.scaling.filled[numbers - 1])
        return replace(self, kind="centroids", cells=_centroids_of(problem, np.arange(problem.rows), numbers))

    def joined_late(self, problem: Problem, whole: lloyd.Run) -> Start:
        """The centroids of a run's last iteration."""
        skipped = len(whole.centroids) - 1
        if skipped <= 0:
            return self.as_centroids(problem)
        description = Message("about.starts.shortened", count=skipped, seed=problem.options.seed)
        cells = problem.points.scaling.undo(whole.centroids[skipped])
        return replace(self, kind="centroids", cells=cells, description=description)


def with_spare_sheets(needed: int) -> int:
    """Room for edits, where each iteration is a tab to page past."""
    return min(MAX_ITERATIONS, needed + max(3, needed // 4))


def with_spare_columns(needed: int, rows: int) -> int:
    """Room for edits, where a spare iteration costs little, as it only repeats the one before."""
    spare = int(np.clip(_SPARE_CELLS // rows, 6, 12))
    return min(MAX_ITERATIONS, needed + max(spare, needed // 3))


def spare_after(whole: lloyd.Run, most: int) -> int:
    """Room for edits after a run that was joined at its end. One that was slow to settle is slow to settle again."""
    return int(np.clip(round(len(whole.centroids) * 2 / 3), FEWEST_SPARE, most))


def outcome_of(unit: str, needed: int, converged: bool) -> Message:
    """`unit` is what the method calls one round."""
    if converged:
        return Message(f"terminal.converged_{unit}", number=needed)
    return Message("terminal.not_converged", count=needed)


def best_start(problem: Problem, clusters: int, sse_from: Callable[[Start], float] | None = None) -> Start:
    """The search's winner. Its leaders are run again under the workbook's own rules, which decide."""
    points = problem.points.array
    leaders = search.promising_rows(points, clusters, problem.random(), 3 if points.size <= 5000 else 1)
    starts = [_from_rows(problem, rows, "best") for rows in leaders]
    if len(starts) == 1:
        return starts[0]
    sse = np.array([sse_from(start) if sse_from else start.run(problem).sse for start in starts])
    return starts[int((sse <= sse.min() * (1 + 1e-9)).argmax())]


def require_rows(start: object) -> None:
    """For a method that can only start from rows."""
    if not isinstance(start, str):
        raise InputError("errors.sequential_start", value=type(start).__name__)
    if start.partition(":")[0] in ("ward", "partition", "column", "centroids"):
        raise InputError("errors.sequential_start", value=start)


def chosen_start(problem: Problem, text: object, clusters: int) -> Start:
    """`text` is the option. In Python it may also be centroids, or a cluster for each row."""
    if not isinstance(text, str):
        return _from_array(problem, text, clusters)
    points = problem.points.array
    kind, _, argument = text.partition(":")
    if text == "best":
        return best_start(problem, clusters)
    if text == "kmeans++":
        return _from_rows(problem, search.plus_plus(points, clusters, 1, problem.random())[0], "plus_plus")
    if text == "random":
        return from_random_rows(problem, clusters, problem.random())
    if text == "ward":
        return _from_ward(problem, clusters)
    if text == "partition":
        return from_random_partition(problem, clusters, problem.random())
    if kind == "rows" and argument:
        return _from_rows(problem, listed_rows(argument, problem.rows, clusters), "rows")
    if kind == "column" and argument:
        return _from_column(problem, clusters)
    if kind == "centroids" and argument:
        centroids = read_centroids(argument, problem.table.variables, problem.options, problem.say)
        description = Message("about.starts.centroids", file=Path(argument).name)
        return _from_centroids(problem, centroids, clusters, text, description)
    raise InputError("errors.unknown_start", value=text)


def _centroids_of(problem: Problem, rows: Integers, labels: Integers) -> Floats:
    """The means of those rows' clusters, in original units."""
    points = problem.points
    scaling = points.scaling
    unknown = np.full((labels.max(), points.array.shape[1]), np.nan)
    if scaling.logs.any():
        return scaling.undo(arrays.means(points.array[rows], labels, unknown))
    return arrays.means(scaling.filled[rows], labels, unknown)


def _from_ward(problem: Problem, clusters: int) -> Start:
    points = problem.points.array
    most = min(_MOST_WARD_ROWS, math.isqrt(_WARD_WORK // points.shape[1]) // 100 * 100)
    rows = np.sort(problem.random().permutation(problem.rows)[:most])
    if len(arrays.distinct_rows(points[rows])) < clusters:
        rows = np.union1d(rows, arrays.distinct_rows(points)[:clusters])
    key = "ward" if len(rows) == problem.rows else "ward_sample"
    description = Message(f"about.starts.{key}", count=len(rows), total=problem.rows, seed=problem.options.seed)
    centroids = _centroids_of(problem, rows, ward_labels(points[rows], clusters))
    return Start(kind="centroids", cells=centroids, clusters=clusters, description=description)


def from_random_rows(problem: Problem, clusters: int, random: np.random.Generator) -> Start:
    return _from_rows(problem, search.random_rows(problem.points.array, clusters, random), "random")


def from_random_partition(problem: Problem, clusters: int, random: np.random.Generator) -> Start:
    labels = search.random_partition(problem.rows, clusters, random)
    description = Message("about.starts.partition", seed=problem.options.seed)
    return Start(kind="partition", cells=labels.astype(float), clusters=clusters, description=description)


def _from_rows(problem: Problem, rows: Integers, key: str) -> Start:
    description = Message(f"about.starts.{key}", rows=(rows + 1).tolist(), seed=problem.options.seed)
    return Start(kind="rows", cells=(rows + 1).astype(float), clusters=len(rows), description=description)


def listed_rows(text: str, count: int, clusters: int) -> Integers:
    words = [word for word in re.split(r"[,;\s]+", text) if word]
    for word in words:
        if not (word.isdecimal() and 1 <= int(word) <= count):
            raise InputError("errors.start_row", value=word, count=count)
    rows = np.array([int(word) - 1 for word in words], dtype=np.int64)
    if len(rows) != clusters:
        raise InputError("errors.start_count", start=f"rows:{text}", count=len(rows), k=clusters)
    if len(set(rows)) < len(rows):
        raise InputError("errors.start_repeats", start=f"rows:{text}")
    return rows


def _from_column(problem: Problem, clusters: int) -> Start:
    column = problem.table.start
    assert column
    if "" in column.cells:
        row = problem.table.source_rows[column.cells.index("")]
        raise InputError("errors.start_gap", column=column.heading, row=row)
    description = Message("about.starts.column", column=column.heading)
    return _from_labels(column.cells, clusters, f"column:{column.heading}", description)


def _from_array(problem: Problem, given: object, clusters: int) -> Start:
    """A DataFrame is read by its headings, and anything else by position."""
    variables = problem.table.variables
    description = Message("about.starts.array")
    if hasattr(given, "columns") or isinstance(given, os.PathLike):
        centroids = read_centroids(given, variables, problem.options, problem.say)
        return _from_centroids(problem, centroids, clusters, "[…]", description)
    unusable = InputError("errors.start_array", k=clusters, variables=len(variables), rows=problem.rows)
    try:
        array = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise unusable from None
    if not (np.abs(array) <= MAX_MAGNITUDE).all():
        raise unusable
    if array.shape == (clusters,) and len(variables) == 1:
        array = array[:, None]
    if array.shape == (clusters, len(variables)):
        return _from_centroids(problem, array, clusters, "[…]", description)
    if array.shape != (problem.rows,):
        raise unusable
    labels = [f"{label:.15g}" for label in array.tolist()]
    return _from_labels(labels, clusters, "[…]", Message("about.starts.labels"))


def _from_labels(labels: Sequence[str], clusters: int, option: str, description: Message) -> Start:
    names = list(dict.fromkeys(labels))
    if len(names) != clusters:
        raise InputError("errors.start_count", start=option, count=len(names), k=clusters)
    is_numbered = all(name.isdecimal() for name in names)
    numbers = {name: number for number, name in enumerate(sorted(names, key=int) if is_numbered else names, 1)}
    return Start(
        kind="partition",
        cells=np.array([numbers[name] for name in labels], dtype=float),
        clusters=clusters,
        description=description,
        cluster_names=() if is_numbered else tuple(names),
    )


def _from_centroids(problem: Problem, centroids: Floats, clusters: int, option: str, description: Message) -> Start:
    if len(centroids) != clusters:
        raise InputError("errors.start_count", start=option, count=len(centroids), k=clusters)
    scaling = problem.points.scaling
    has_no_log = ((centroids <= -1) & scaling.logs).any(axis=0)
    if (odd := in_other_units(centroids, scaling.filled) | has_no_log).any():
        at = int(odd.argmax())
        raise InputError(
            "errors.start_units",
            start=option,
            column=problem.table.variables[at],
            given=range_in_words(centroids[:, at]),
            data=range_in_words(scaling.filled[:, at]),
        )
    return Start(kind="centroids", cells=centroids, clusters=clusters, description=description)


def range_in_words(values: Floats) -> Message:
    return Message("reading.report.from_to", low=float(values.min()), high=float(values.max()))
