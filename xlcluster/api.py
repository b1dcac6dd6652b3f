"""The Python API. `data` is a path, an array, a list of rows or a DataFrame.

Further keywords choose what is read: columns, name_column, class_column, sheet, range, missing, encoding
and decimal. Bad input raises `InputError`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from xlcluster.language import speaking
from xlcluster.planning.choose_k import plan_choose_k
from xlcluster.planning.hierarchical import plan_hierarchical
from xlcluster.planning.job import Job
from xlcluster.planning.kmeans import plan_kmeans
from xlcluster.planning.sequential import plan_sequential
from xlcluster.planning.starts import start_column
from xlcluster.reading import ReadOptions, read_table
from xlcluster.result import Result, result_of
from xlcluster.table import Table


def kmeans(
    data: object,
    k: int,
    *,
    start: str = "best",
    layout: str | None = None,
    iterations: int | None = None,
    spare_rows: int | None = None,
    scale: str = "none",
    seed: int = 0,
    lang: str = "en",
    **reading: Any,
) -> Result:
    """K-means by whole iterations, with a sheet for each (`layout="steps"`) or a column (`"dynamic"`)."""
    options = ReadOptions(start_column=start_column(start), **reading)
    with job_for(data, options, scale, seed, lang) as job:
        return result_of(job, plan_kmeans(job, k, start, layout, iterations, spare_rows, options), k)


def sequential(
    data: object,
    k: int,
    *,
    start: str = "best",
    iterations: int | None = None,
    scale: str = "none",
    seed: int = 0,
    lang: str = "en",
    **reading: Any,
) -> Result:
    """K-means that updates a centroid after every row."""
    with job_for(data, ReadOptions(**reading), scale, seed, lang) as job:
        return result_of(job, plan_sequential(job, k, start, iterations), k)


def hierarchical(
    data: object,
    k: int | None = None,
    *,
    threshold: float | None = None,
    linkage: str = "centroid",
    scale: str = "zscore",
    seed: int = 0,
    lang: str = "en",
    **reading: Any,
) -> Result:
    """Merge the nearest pair until one group is left, and cut the tree at `threshold` (2) or into `k`."""
    with job_for(data, ReadOptions(**reading), scale, seed, lang) as job:
        recipe, heights = plan_hierarchical(job, threshold, k, linkage)
        return replace(result_of(job, recipe), heights=heights)


def choose_k(
    data: object, max_k: int | None = None, *, scale: str = "none", seed: int = 0, lang: str = "en", **reading: Any
) -> Result:
    """Run every k from 2 to `max_k` (8). The result's labels and `k` are those of the suggested k."""
    with job_for(data, ReadOptions(**reading), scale, seed, lang) as job:
        recipe, comparison = plan_choose_k(job, max_k)
        return replace(result_of(job, recipe), sse_by_k=comparison.sse, silhouette_by_k=comparison.silhouette)


@contextmanager
def job_for(data: object, options: ReadOptions, scale: str, seed: int, lang: str) -> Iterator[Job]:
    with speaking(lang) as language:
        yield Job(data if isinstance(data, Table) else read_table(data, options, language), language, scale, seed)
