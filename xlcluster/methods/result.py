"""What the Python API returns."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xlcluster.language import InputError, Language, Message, some, speaking
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.methods.diagnosis import warnings_about
from xlcluster.methods.problem import Problem
from xlcluster.plan import Plan
from xlcluster.reference.answers import sse_of
from xlcluster.table import Holds, Table

if TYPE_CHECKING:
    from xlcluster.methods.scoring.model import Model


@dataclass(kw_only=True)
class Result:
    """A clustering, and the workbook that works it out."""

    labels: Integers  # each row's cluster, counted from 1
    centroids: Floats  # clusters by variables, in original units; NaN for a cluster with no rows
    sse: float  # in the scaled space; NaN, as the centroids are, for words or a matrix of distances
    sizes: Integers
    converged: bool = True
    iterations: int | None = None  # the one at which no row moved
    heights: Floats | None = None  # of a tree: each merge's distance
    medoids: Integers | None = None  # each cluster's row among those clustered, counted from 1
    cost: float | None = None  # the total distance to the medoids
    sse_by_k: Floats | None = None  # where every k was run: from k = 2 up
    silhouette_by_k: Floats | None = None
    misplaced: Booleans | None = None  # of a review: the rows that are nearer another cluster's centroid
    best_sse: float | None = None  # of a review: the SSE of the best run, and the adjusted Rand index against it
    agreement: float | None = None
    table: Table = field(repr=False)
    plan: Plan = field(repr=False)
    outcome: Sequence[Message] = field(repr=False)  # how the run went, for the terminal
    warnings: Sequence[Message] = field(repr=False)
    source_files: Sequence[Path] = field(repr=False)

    @property
    def k(self) -> int:
        return len(self.sizes)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.table.variables

    @property
    def source_rows(self) -> tuple[int, ...]:
        """Where each clustered row stood in the file."""
        return self.table.source_rows

    @property
    def scale(self) -> str:
        """The scaling that was used."""
        return self.plan.settings.scale

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed, and any warning."""
        chosen = [self._scaling()] if self.plan.scale_reason else []
        return self._said([*self.plan.notes, *chosen, *self.warnings])

    def summary(self) -> list[str]:
        """What the terminal says after the table of columns."""
        used = Message("terminal.used", rows=len(self.labels), variables=len(self.variables))
        sizes = Message("terminal.sizes", k=self.k, sizes=some(self.sizes.tolist(), 20), sse=self.sse)
        measures = [self._scaling()]
        if not self.plan.settings.has_means:
            sizes = Message("terminal.only_sizes", **sizes.fields)
            measures = []
        if distance := self.plan.choices.get("distance"):
            measures.append(Message("terminal.distance", name=distance))
        opening = [] if self.table.holds is Holds.DISTANCES else [used]
        ending = [sizes] if self.converged else []
        return self._said([*opening, *self.plan.notes, *measures, *self.outcome, *ending, *self.warnings])

    def save(
        self, path: str | os.PathLike[str], force: bool = False, progress: Callable[[float], None] | None = None
    ) -> Path:
        """Write the workbook. An existing file is replaced only with `force`."""
        from xlcluster.building import save_plan

        return save_plan(self.plan, Path(path), force=force, progress=progress, sources=self.source_files)

    @property
    def cluster_names(self) -> list[str]:
        say = Language(self.plan.settings.language)
        given = self.plan.inputs.texts("input_clusters") if "input_clusters" in self.plan.inputs else []
        given += [""] * self.k
        return [given[index] or say("live.cluster", number=index + 1) for index in range(self.k)]

    def predict(self, data: object, **reading: Any) -> Integers:
        """The cluster of each new row, with no refitting; 0 for a row that cannot be scored.

        `data` and `reading` are as for `xlcluster.assign`.
        """
        from xlcluster.methods.scoring.scored import score

        with speaking(self.plan.settings.language):
            return score(self._model, data, reading).labels

    @cached_property
    def _model(self) -> Model:
        from xlcluster.methods.registry import METHODS
        from xlcluster.methods.scoring.model import model_of

        settings = self.plan.settings
        inputs = self.plan.inputs
        with np.errstate(all="ignore"):
            return model_of(settings, inputs, METHODS[settings.method].reference.expected(settings, inputs))

    def export(self, path: str | os.PathLike[str], force: bool = False) -> Path:
        """Write every row and column of the source as CSV, with each row's cluster and its name."""
        from xlcluster.exporting import cluster_columns, export_csv

        with speaking(self.plan.settings.language) as say:
            if not self.converged:
                raise InputError("errors.nothing_to_export")
            added = cluster_columns(self.labels.tolist(), self.cluster_names, say)
            return export_csv(Path(path), self.table, added, say, force=force, sources=self.source_files)

    def _scaling(self) -> Message:
        scale = Message(f"live.scales.{self.scale}")
        if self.plan.scale_reason:
            return Message("terminal.scale_chosen", scale=scale, reason=self.plan.scale_reason)
        return Message("terminal.scale", scale=scale)

    def _said(self, messages: Sequence[Message]) -> list[str]:
        return list(map(Language(self.plan.settings.language).say, messages))


def result_of(
    problem: Problem,
    plan: Plan,
    labels: Integers,
    *,
    clusters: int,
    outcome: Sequence[Message] = (),
    warnings: Sequence[Message] = (),
) -> Result:
    """With each cluster's mean as its centroid. A method whose centres are something else replaces them."""
    points = problem.points
    unknown = np.full((clusters, points.array.shape[1]), np.nan)
    centroids = arrays.means(points.scaling.filled, labels, unknown)
    if points.scaling.logs.any():
        centroids = points.scaling.undo(arrays.means(points.array, labels, unknown))
    return Result(
        labels=labels,
        centroids=centroids if problem.has_means else unknown,
        sse=sse_of(points.array, labels) if problem.has_means else np.nan,
        sizes=arrays.sizes(labels, clusters),
        table=problem.table,
        plan=plan,
        outcome=outcome,
        warnings=[*warnings, *warnings_about(problem, labels)],
        source_files=problem.options.files,
    )
