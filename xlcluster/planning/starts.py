"""The `--start` option."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.planning.job import Job
from xlcluster.reading import ReadOptions, read_centroids
from xlcluster.reference import geometry, kmeans, starts
from xlcluster.reference.geometry import Floats, Integers, Tolerance
from xlcluster.reference.kmeans import labels_of_rows

_MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Beginning:
    kind: str  # rows, partition or centroids
    cells: Floats  # as the workbook shows it: row numbers, cluster numbers, or centroids in original units
    description: Message
    cluster_names: tuple[str, ...] = ()

    def run(self, job: Job, clusters: int, most: int = _MOST_ROUNDS) -> kmeans.Run:
        points, whole = job.points, self.cells.astype(np.int64)
        if self.kind == "rows":
            labels, kept = labels_of_rows(whole - 1, len(points)), points[whole - 1]
        elif self.kind == "partition":
            labels, kept = whole, np.tile(points.mean(axis=0), (clusters, 1))
        else:
            labels, kept = np.zeros(len(points), dtype=np.int64), job.scaling.apply(self.cells)
        return kmeans.run(points, labels, kept, Tolerance(), most)


def from_rows(rows: Integers, key: str, job: Job) -> Beginning:
    return Beginning(
        "rows", rows.astype(float) + 1, Message(f"about.starts.{key}", rows=(rows + 1).tolist(), seed=job.seed)
    )


def start_column(start: str) -> str | None:
    return start.removeprefix("column:") if str(start).startswith("column:") else None


def best_rows(job: Job, clusters: int, run: Callable[[Integers], float] | None = None) -> Integers:
    """The search's winner. Its leaders are run again under the workbook's own tie rule, which decides."""

    def batch_sse(rows: Integers) -> float:
        return from_rows(rows, "best", job).run(job, clusters).sse

    leaders = starts.promising_rows(job.points, clusters, job.random(), 3 if job.points.size <= 5000 else 1)
    if len(leaders) == 1:
        return np.asarray(leaders[0])
    sse = np.array([(run or batch_sse)(rows) for rows in leaders])
    return np.asarray(leaders[(sse <= sse.min() * (1 + 1e-9)).argmax()])


def beginning(
    job: Job, start: str, clusters: int, options: ReadOptions, run: Callable[[Integers], float] | None = None
) -> Beginning:
    if not isinstance(start, str):
        raise InputError("errors.unknown_start", value=type(start).__name__)
    points, (kind, _, argument) = job.points, start.partition(":")
    if start == "best":
        return from_rows(best_rows(job, clusters, run), "best", job)
    if start == "kmeans++":
        return from_rows(starts.plus_plus(points, clusters, 1, job.random())[0], "plus_plus", job)
    if start == "random":
        return from_rows(starts.random_rows(points, clusters, job.random()), "random", job)
    if start == "partition":
        labels = starts.random_partition(len(points), clusters, job.random())
        return Beginning("partition", labels.astype(float), Message("about.starts.partition", seed=job.seed))
    if kind == "rows" and argument:
        return from_rows(_listed_rows(job, argument, clusters), "rows", job)
    if kind == "column" and argument:
        return _from_column(job, clusters)
    if kind == "centroids" and argument:
        centroids = read_centroids(argument, job.table.variables, options, job.say)
        if len(centroids) != clusters:
            raise InputError("errors.start_count", start=start, count=len(centroids), k=clusters)
        return Beginning("centroids", centroids, Message("about.starts.centroids", file=Path(argument).name))
    raise InputError("errors.unknown_start", value=start)


def _listed_rows(job: Job, text: str, clusters: int) -> Integers:
    count, words = len(job.points), [word for word in re.split(r"[,;\s]+", text) if word]
    for word in words:
        if not (word.isdecimal() and 1 <= int(word) <= count):
            raise InputError("errors.start_row", value=word, count=count)
    rows = np.array([int(word) - 1 for word in words], dtype=np.int64)
    if len(rows) != clusters:
        raise InputError("errors.start_count", start=f"rows:{text}", count=len(rows), k=clusters)
    if len(set(rows)) < len(rows):
        raise InputError("errors.start_repeats", start=f"rows:{text}")
    return rows


def _from_column(job: Job, clusters: int) -> Beginning:
    column = job.table.start
    assert column
    if "" in column.cells:
        raise InputError("errors.start_gap", column=column.heading, row=job.table.source_rows[column.cells.index("")])
    names = list(dict.fromkeys(column.cells))
    if len(names) != clusters:
        raise InputError("errors.start_count", start=f"column:{column.heading}", count=len(names), k=clusters)
    is_numbered = all(name.isdecimal() for name in names)
    numbers = {name: number for number, name in enumerate(sorted(names, key=int) if is_numbered else names, 1)}
    labels = np.array([numbers[name] for name in column.cells], dtype=float)
    return Beginning(
        "partition", labels, Message("about.starts.column", column=column.heading), () if is_numbered else tuple(names)
    )


def as_centroids(job: Job, start: Beginning, clusters: int) -> Beginning:
    if start.kind == "centroids":
        return start
    values, whole = job.scaling.filled, start.cells.astype(np.int64)
    centroids = values[whole - 1] if start.kind == "rows" else geometry.means(values, whole, values[:clusters])
    return Beginning("centroids", centroids, start.description, start.cluster_names)
