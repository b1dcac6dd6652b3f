"""Planning k-means in its step-by-step and dynamic layouts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_FORMULAS, MAX_ITERATIONS, MAX_ROWS
from xlcluster.planning.job import Job, Recipe, check_choice, check_count, padded
from xlcluster.planning.size import check_size, formula_count, load
from xlcluster.planning.starts import Beginning, as_centroids, beginning
from xlcluster.reading import ReadOptions
from xlcluster.reference.kmeans import Run
from xlcluster.sheets.plan import Plan
from xlcluster.sheets.start import usual_names

LAYOUTS = ("steps", "dynamic")
DYNAMIC_CLUSTERS = 8
_COMFORTABLE_FORMULAS = 150_000
_COMFORTABLE_SHEETS = 40
_SHORTENED_RUN = 6
_LONGEST_TRIED = 2000


def spare_iterations(needed: int, rows: int, is_compact: bool) -> int:
    """Room for edits. A column is cheap; a sheet is a tab to page past."""
    if is_compact:
        return min(MAX_ITERATIONS, max(needed + max(4, needed // 3), 20 if rows <= 1000 else 0))
    return min(MAX_ITERATIONS, needed + max(3, needed // 4))


def plan_kmeans(
    job: Job,
    clusters: int,
    start: str,
    layout: str | None,
    iterations: int | None,
    spare_rows: int | None,
    options: ReadOptions,
) -> Recipe:
    job.check_clusters(clusters)
    if layout is not None:
        check_choice("--layout", layout, LAYOUTS)
    if iterations is not None:
        check_count("--iterations", iterations, 1, MAX_ITERATIONS)
    if spare_rows is not None:
        check_count("--spare-rows", spare_rows, 0, MAX_ROWS)
        if layout == "steps":
            raise InputError("errors.spare_rows_need_dynamic")
        layout = "dynamic"
    rows = len(job.points)

    def sized(layout: str, needed: int) -> Plan:
        count = iterations or spare_iterations(needed, rows, layout == "dynamic")
        if layout == "steps":
            return job.plan(layout, clusters, iterations=count)
        spare = min(max(rows // 10, 50), 500) if spare_rows is None else spare_rows
        return job.plan(layout, max(clusters, DYNAMIC_CLUSTERS), iterations=count, rows=rows + spare, scaled=True)

    check_size(sized(layout or "dynamic", 2))
    first = beginning(job, start, clusters, options)
    whole = first.run(job, clusters, _LONGEST_TRIED if start == "best" else MAX_ITERATIONS)
    needed = len(whole.centroids)
    notes: list[Message] = []
    if layout is None:
        steps = sized("steps", needed)
        is_comfortable = formula_count(steps) <= _COMFORTABLE_FORMULAS and (iterations or needed <= _COMFORTABLE_SHEETS)
        layout = "steps" if is_comfortable else "dynamic"
        notes += [Message("terminal.chose_dynamic")] * (not is_comfortable)

    plan = sized(layout, needed)
    if start == "best" and iterations is None and (needed >= MAX_ITERATIONS or load(plan) > MAX_FORMULAS // 2):
        first = _nearer_the_end(job, whole)
    elif layout == "dynamic":
        first = as_centroids(job, first, clusters)
    if first.kind == "centroids" or needed > plan.iterations:
        whole = first.run(job, clusters, iterations or MAX_ITERATIONS)
        needed = len(whole.centroids)
    plan = replace(sized(layout, needed), start=first.kind, **job.chart_variables(whole.labels))
    check_size(plan)

    inputs = job.inputs(plan)
    names = first.cluster_names or usual_names(job.say, clusters)
    inputs["input_clusters"] = np.array([*names, *[None] * (plan.clusters - clusters)], dtype=object)
    inputs["input_start"] = padded(first.cells, plan.clusters) if plan.elastic else first.cells
    for name, index in (("input_chart_x", plan.chart_x), ("input_chart_y", plan.chart_y)):
        inputs[name] = np.array(job.table.variables[index], dtype=object)
    settings = (("clusters", str(clusters)), ("start", first.description), ("iterations", str(plan.iterations)))
    provenance = job.provenance(*settings, notes=tuple(notes))
    return Recipe(plan, inputs, provenance, whole.labels, needed if whole.converged else None, job.warnings())


def _nearer_the_end(job: Job, whole: Run) -> Beginning:
    """A run too long to store is joined shortly before it settles."""
    skipped = max(len(whole.centroids) - _SHORTENED_RUN, 0)
    description = Message("about.starts.shortened", count=skipped, seed=job.seed)
    return Beginning("centroids", job.scaling.undo(whole.centroids[skipped]), description)
