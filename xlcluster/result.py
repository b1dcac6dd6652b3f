"""What the Python API returns."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from xlcluster.files import check_target, replacing
from xlcluster.language import Language, speaking
from xlcluster.planning.job import Job, Recipe
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.sheets.build import build
from xlcluster.xlsx.package import Progress, write_book


@dataclass
class Result:
    """A clustering, and the workbook that works it out."""

    labels: Integers  # each row's cluster, counted from 1
    centroids: Floats  # clusters by variables, in original units; NaN for a cluster with no rows
    sse: float  # in the scaled space
    sizes: Integers
    variables: tuple[str, ...]
    source_rows: tuple[int, ...]  # where each clustered row stood in the file
    converged: bool
    iterations: int | None  # the one at which no row moved
    recipe: Recipe = field(repr=False)
    heights: Floats | None = None  # hierarchical: each merge's distance
    sse_by_k: Floats | None = None  # choose_k: from k = 2 up
    silhouette_by_k: Floats | None = None

    @property
    def k(self) -> int:
        return len(self.sizes)

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed, and any warning."""
        say = Language(self.recipe.plan.language)
        return [say.say(note) for note in (*self.recipe.provenance.notes, *self.recipe.notes)]

    def save(self, path: str | os.PathLike[str], force: bool = False, progress: Progress | None = None) -> Path:
        """Write the workbook. An existing file is replaced only with `force`."""
        return save_recipe(self.recipe, Path(path), force, progress)


def result_of(job: Job, recipe: Recipe, clusters: int | None = None) -> Result:
    labels = recipe.labels
    empty = np.full((clusters or labels.max(), job.points.shape[1]), np.nan)
    sse = float(geometry.scatter(job.points, labels, geometry.means(job.points, labels, empty)).sum())
    centroids = geometry.means(job.scaling.filled, labels, empty)
    converged = recipe.converged_at is not None or recipe.plan.method == "hierarchical"
    table, sizes = job.table, geometry.sizes(labels, len(empty))
    return Result(
        labels, centroids, sse, sizes, table.variables, table.source_rows, converged, recipe.converged_at, recipe
    )


def save_recipe(recipe: Recipe, path: Path, force: bool, progress: Progress | None = None) -> Path:
    with speaking(recipe.plan.language):
        check_target(path, force)
        with replacing(path, force) as file:
            write_book(build(recipe.plan, recipe.inputs, recipe.provenance).book, file, progress)
    return path
