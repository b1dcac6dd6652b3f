"""Planning hierarchical clustering."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_CLUSTERS, MAX_HIERARCHICAL_ROWS
from xlcluster.methods.hierarchical import MOST_ROWS_FOR_EVERY_STEP, HierarchicalOptions, HierarchicalSettings
from xlcluster.methods.hierarchical.reference import row_ranks, tree_of
from xlcluster.methods.hierarchical.tree import Tree, candidate_counts
from xlcluster.methods.problem import Problem
from xlcluster.methods.result import Result, result_of

_FEWEST_LISTED = 8  # clusters that the summary has room for, whatever the cut


def cluster(problem: Problem, options: HierarchicalOptions) -> Result:
    _check(problem, options)
    names = problem.table.names
    settings = problem.settings(
        HierarchicalSettings,
        linkage=options.linkage,
        scaled=True,
        every_step=problem.rows <= MOST_ROWS_FOR_EVERY_STEP,
        repeated_names=names is not None and len(set(names.cells)) < problem.rows,
    )
    tree = tree_of(settings, problem.points)
    merges = tree.merges_made(options.k, options.threshold)
    labels = tree.labels(merges, row_ranks(settings, problem.points))
    clusters = problem.rows - merges
    settings = replace(settings, clusters=min(problem.rows, MAX_CLUSTERS, max(_FEWEST_LISTED, clusters + 3)))

    inputs = {
        "input_k": np.array(options.k or np.nan, dtype=float),
        "input_threshold": np.array(np.nan if options.threshold is None else options.threshold, dtype=float),
    }
    linkage = Message(f"about.linkages.{options.linkage}")
    cut = _cut(options, problem.rows)
    plan = problem.plan(settings, inputs, {"linkage": linkage, "cut": cut})
    outcome = [Message("terminal.tree", linkage=linkage, cut=cut)]
    warnings = _warnings(settings, tree, merges)
    result = result_of(problem, plan, labels, clusters=clusters, outcome=outcome, warnings=warnings)
    return replace(result, heights=tree.heights)


def _check(problem: Problem, options: HierarchicalOptions) -> None:
    if problem.rows > MAX_HIERARCHICAL_ROWS:
        raise InputError("errors.too_many_to_merge", count=problem.rows, limit=MAX_HIERARCHICAL_ROWS)
    threshold = options.threshold
    if options.k is not None:
        if threshold is not None:
            raise InputError("errors.threshold_and_k")
        problem.check_clusters(options.k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold < np.inf):
        raise InputError("errors.bad_threshold", value=threshold)


def _cut(options: HierarchicalOptions, rows: int) -> Message:
    if options.k:
        return Message("about.cuts.clusters", k=options.k)
    if options.threshold is not None:
        return Message("about.cuts.threshold", threshold=float(options.threshold))
    return Message("about.cuts.automatic", most=max(candidate_counts(rows), default=2))


def _warnings(settings: HierarchicalSettings, tree: Tree, merges: int) -> list[Message]:
    holding = {
        "failed.merged": merges == 0,
        "had_inversion": tree.inverted.any(),
        "had_ties_by_values" if settings.ties_by_values else "had_ties_by_rows": tree.tied.any(),
    }
    return [Message(f"live.{key}") for key, holds in holding.items() if holds]
