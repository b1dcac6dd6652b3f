"""Planning k-means: its start, its layout and its size."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_FORMULAS, MAX_ITERATIONS
from xlcluster.methods.diagnosis import chart_variables
from xlcluster.methods.kmeans import KMeansOptions, KMeansSettings
from xlcluster.methods.problem import Problem, padded, padded_texts
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.size import check_size, shared_formulas
from xlcluster.methods.starts import (
    LONGEST_RUN,
    Start,
    chosen_start,
    outcome_of,
    spare_after,
    with_spare_columns,
    with_spare_sheets,
)
from xlcluster.reference.lloyd import Run

DYNAMIC_CLUSTERS = 8  # that a small dynamic workbook has room for

_COMFORTABLE_FORMULAS = 200_000
_COMFORTABLE_WITH_COPIES = 1_000_000
_COMFORTABLE_SHEETS = 40
_MOST_ROWS_FOR_SPARE_CLUSTERS = 1100
_MOST_DISTANCE_CELLS = 40_000
_LONGEST_WHOLE_RUN = 10_000  # rows times iterations
_FEWEST_DYNAMIC_ITERATIONS = 20
_MOST_SPARE = 24  # iterations
_DRAWN_STARTS = ("best", "kmeans++", "random")


def cluster(problem: Problem, options: KMeansOptions) -> Result:
    problem.check_clusters(options.k)
    if options.spare_rows is not None and options.layout == "steps":
        raise InputError("errors.spare_rows_need_dynamic")
    layout = "dynamic" if options.spare_rows is not None else options.layout
    _check_size(_sized(problem, options, layout or "dynamic", needed=2))

    start = chosen_start(problem, options.start, options.k)
    start_name = options.start if isinstance(options.start, str) else ""
    may_join_late = start_name == "best" and options.iterations is None
    whole = start.run(problem, LONGEST_RUN if may_join_late else options.iterations or MAX_ITERATIONS)
    notes = []
    if layout is None:
        layout = "steps" if _is_comfortable(problem, options, len(whole.centroids)) else "dynamic"
        notes += [Message("terminal.chose_dynamic")] if layout == "dynamic" else []
    joins_late = may_join_late and _is_too_long(problem, options, layout, whole)
    if joins_late:
        start = start.joined_late(problem, whole)
    elif layout == "dynamic" or start_name in _DRAWN_STARTS:
        start = start.as_centroids(problem)

    stored = start.run(problem, options.iterations or MAX_ITERATIONS)
    needed = len(stored.centroids)
    settings = replace(
        _sized(problem, options, layout, needed),
        start=start.kind,
        start_is_best=start_name == "best",
        chart_variables=chart_variables(problem, stored.labels),
    )
    if joins_late and layout == "dynamic":
        settings = _with_room_to_settle_again(settings, needed, whole)
    _check_size(settings)
    choices = {"clusters": str(options.k), "start": start.description, "iterations": str(settings.iterations)}
    plan = problem.plan(settings, _inputs(problem, settings, start), choices, notes)
    outcome = [outcome_of("iteration", needed, stored.converged)]
    if start_name == "ward":
        outcome.insert(0, Message("terminal.start", start=start.description))
    result = result_of(problem, plan, stored.labels, clusters=options.k, outcome=outcome)
    return replace(result, converged=stored.converged, iterations=needed if stored.converged else None)


def formula_count(settings: KMeansSettings) -> int:
    """An estimate from the tables that grow with the rows or with the centroids."""
    if settings.layout == "steps":
        each_row = settings.clusters + 4 + settings.named_rows + settings.variables * settings.copies_points
    else:
        each_row = settings.clusters + 2 if settings.distance_columns else 2 + 2 * _has_spare_clusters(settings.rows)
    each_iteration = settings.rows * each_row + settings.clusters * settings.variables
    return shared_formulas(settings) + settings.iterations * each_iteration


def _sized(problem: Problem, options: KMeansOptions, layout: str, needed: int) -> KMeansSettings:
    if layout == "steps":
        iterations = options.iterations or with_spare_sheets(needed)
        settings = problem.settings(KMeansSettings, clusters=options.k, iterations=iterations)
        # Formulas that read the points from another sheet are better than a refusal.
        return replace(settings, copies_points=formula_count(settings) <= MAX_FORMULAS)

    usual_spare = int(np.clip(problem.rows // 10, 50, 500))
    rows = problem.rows + (usual_spare if options.spare_rows is None else options.spare_rows)
    is_small = _has_spare_clusters(rows)
    iterations = options.iterations or max(with_spare_columns(needed, rows), _FEWEST_DYNAMIC_ITERATIONS * is_small)
    room = max(options.k, DYNAMIC_CLUSTERS)
    distance_columns = is_small and rows * iterations * room <= _MOST_DISTANCE_CELLS
    settings = problem.settings(
        KMeansSettings,
        layout="dynamic",
        rows=rows,
        clusters=room if is_small else options.k,
        iterations=iterations,
        distance_columns=distance_columns,
        spare_room=True,
    )
    # A scaled sheet that changes nothing is there for its drop-down, but every edit would recalculate all of it.
    is_asked_for = options.layout == "dynamic" or options.spare_rows is not None
    return replace(settings, scaled=settings.scaled or is_small or is_asked_for)


def _with_room_to_settle_again(settings: KMeansSettings, needed: int, whole: Run) -> KMeansSettings:
    """A small workbook has ample room already, and a very large one gets no more."""
    if _has_spare_clusters(settings.rows):
        return settings
    wanted = replace(settings, iterations=min(needed + spare_after(whole, _MOST_SPARE), MAX_ITERATIONS))
    is_affordable = formula_count(wanted) <= max(formula_count(settings), MAX_FORMULAS // 2)
    return wanted if is_affordable else settings


def _has_spare_clusters(rows: int) -> bool:
    return rows <= _MOST_ROWS_FOR_SPARE_CLUSTERS


def _check_size(settings: KMeansSettings) -> None:
    check_size(formula_count(settings), Message("errors.use_dynamic") if settings.layout == "steps" else None)


def _is_comfortable(problem: Problem, options: KMeansOptions, needed: int) -> bool:
    if options.iterations is None and needed > _COMFORTABLE_SHEETS:
        return False
    settings = _sized(problem, options, "steps", needed)
    with_copies = formula_count(replace(settings, copies_points=True))
    if not _has_spare_clusters(problem.rows):
        return with_copies <= _COMFORTABLE_FORMULAS
    # A short table may have more copies, since measuring spare clusters would cost a wide one its silhouettes.
    without_copies = formula_count(replace(settings, copies_points=False))
    return without_copies <= _COMFORTABLE_FORMULAS and with_copies <= _COMFORTABLE_WITH_COPIES


def _is_too_long(problem: Problem, options: KMeansOptions, layout: str, whole: Run) -> bool:
    """Every edit replays the run, so a large table keeps only its end."""
    needed = len(whole.centroids)
    if needed >= MAX_ITERATIONS:
        return True
    if layout == "dynamic":
        return problem.rows * needed > _LONGEST_WHOLE_RUN
    settings = _sized(problem, options, layout, needed)
    return not settings.copies_points or formula_count(settings) > MAX_FORMULAS // 2


def _inputs(problem: Problem, settings: KMeansSettings, start: Start) -> dict[str, np.ndarray]:
    usual_names = [problem.say("live.cluster", number=number + 1) for number in range(start.clusters)]
    x, y = (problem.table.variables[index] for index in settings.chart_variables)
    inputs = {
        "input_clusters": padded_texts(start.cluster_names or usual_names, settings.clusters),
        "input_start": padded(start.cells, settings.clusters) if settings.spare_room else start.cells,
    }
    if not settings.components:
        inputs |= {"input_chart_x": padded_texts([x], 1), "input_chart_y": padded_texts([y], 1)}
    if start.kind == "rows":
        inputs["input_row_ids"] = np.arange(1.0, problem.rows + 1)
    return inputs
