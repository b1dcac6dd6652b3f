"""Planning hierarchical clustering."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_CLUSTERS, MAX_HIERARCHICAL_ROWS
from xlcluster.measures.arrays import Floats
from xlcluster.methods.hierarchical import (
    MOST_ROWS_FOR_EVERY_STEP,
    SMALL_TABLE,
    HierarchicalOptions,
    HierarchicalSettings,
)
from xlcluster.methods.hierarchical.linkages import linkages_for
from xlcluster.methods.hierarchical.reference import grown_on, row_labels
from xlcluster.methods.hierarchical.tree import Tree, candidate_counts
from xlcluster.methods.pairwise import pairs_of
from xlcluster.methods.problem import Problem
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.size import check_size, shared_formulas
from xlcluster.plan import Plan

_FEWEST_LISTED = 10  # clusters that the summary has room for, whatever the cut
_SPARE_LISTED = 3
_TEMPLATE_VARIABLES = 10


def cluster(problem: Problem, options: HierarchicalOptions) -> Result:
    sample = options.sample if options.sample and options.sample < problem.rows else 0
    _check_size(problem, sample)
    _check_cut(problem, options, sample)
    settings = _settings(problem, _linkage(problem, options), sample)
    inputs = Inputs(
        input_k=np.array(options.k or np.nan, dtype=float),
        input_threshold=np.array(np.nan if options.threshold is None else options.threshold, dtype=float),
    )
    if sample:
        inputs["input_sample"] = _sample_numbers(problem, sample)
    grown = grown_on(pairs_of(problem, settings), settings, inputs)
    tree = grown.tree
    merges = tree.merges_made(options.k, options.threshold, has_means=settings.has_means)
    clusters = tree.rows - merges
    settings = replace(settings, clusters=min(tree.rows, MAX_CLUSTERS, max(_FEWEST_LISTED, clusters + _SPARE_LISTED)))
    if sample:
        if clusters > MAX_CLUSTERS:
            raise InputError("errors.too_many_to_join", count=clusters, limit=MAX_CLUSTERS)
        check_size(shared_formulas(settings) + problem.rows * (settings.clusters + 3))

    linkage = Message(f"about.linkages.{settings.linkage}")
    cut = _cut(options, settings)
    choices: dict[str, str | Message] = {_linkage_key(settings): linkage, "first_cut": cut}
    notes = [Message("about.sampled", count=sample, total=problem.rows, seed=options.seed)] if sample else []
    result = result_of(
        problem,
        problem.plan(settings, inputs, choices, notes),
        row_labels(grown, merges),
        clusters=clusters,
        outcome=[Message("terminal.tree", linkage=linkage, cut=cut)],
        warnings=_warnings(settings, tree, merges),
    )
    return replace(result, heights=tree.heights)


def template(say: Language) -> Plan:
    """A blank workbook to paste a table into."""
    settings = HierarchicalSettings(
        language=say.code,
        rows=SMALL_TABLE,
        variables=_TEMPLATE_VARIABLES,
        clusters=_FEWEST_LISTED,
        # The table is yet to come. Z-scores keep a variable in large units from deciding the clusters alone.
        scale="zscore",
        scaled=True,
        named_rows=True,
        spare_room=True,
        template=True,
        chart_variables=(0, 1),
    )
    inputs = Inputs(input_data=np.full((settings.rows, settings.variables), np.nan))
    choices = {_linkage_key(settings): Message(f"about.linkages.{settings.linkage}")}
    return Plan(settings=settings, inputs=inputs, source=Message("about.pasted"), choices=choices)


def _check_size(problem: Problem, sample: int) -> None:
    if (sample or problem.rows) > MAX_HIERARCHICAL_ROWS:
        key = "too_many_to_merge" if problem.distance == "euclidean" else "too_many_for_distance"
        raise InputError(f"errors.{key}", count=problem.rows, limit=MAX_HIERARCHICAL_ROWS)
    if sample and problem.distance != "euclidean":
        raise InputError("errors.sample_needs_euclidean")


def _check_cut(problem: Problem, options: HierarchicalOptions, sample: int) -> None:
    threshold = options.threshold
    if options.k is not None:
        if threshold is not None:
            raise InputError("errors.threshold_and_k")
        if sample and options.k > sample:
            raise InputError("errors.k_above_sample", k=options.k, count=sample)
        problem.check_clusters(options.k)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold < np.inf):
        raise InputError("errors.bad_threshold", value=threshold)


def _linkage(problem: Problem, options: HierarchicalOptions) -> str:
    fitting = linkages_for(problem.distance)
    if options.linkage and options.linkage not in fitting:
        distance = Message(f"about.distances.{problem.distance}")
        raise InputError("errors.linkage_needs_euclidean", linkage=options.linkage, distance=distance, choices=fitting)
    return options.linkage or fitting[0]


def _settings(problem: Problem, linkage: str, sample: int) -> HierarchicalSettings:
    names = problem.table.names
    return problem.settings(
        HierarchicalSettings,
        linkage=linkage,
        sample=sample,
        scaled=True,
        every_step=(sample or problem.rows) <= MOST_ROWS_FOR_EVERY_STEP,
        repeated_names=names is not None and len(set(names.cells)) < problem.rows,
    )


def _sample_numbers(problem: Problem, count: int) -> Floats:
    """Each sampled row's number in the sample, and NaN for the others."""
    numbers = np.full(problem.rows, np.nan)
    numbers[np.sort(problem.random().choice(problem.rows, count, replace=False))] = np.arange(1, count + 1)
    return numbers


def _linkage_key(settings: HierarchicalSettings) -> str:
    """The summary repeats a fixed linkage. Where there is a drop-down, that speaks for itself."""
    return "first_linkage" if settings.leaves <= SMALL_TABLE else "linkage"


def _cut(options: HierarchicalOptions, settings: HierarchicalSettings) -> Message:
    if options.k:
        return Message("about.cuts.clusters", k=options.k)
    if options.threshold is not None:
        return Message("about.cuts.threshold", threshold=float(options.threshold))
    rule = "pseudo_f" if settings.has_means else "rise"
    return Message(f"about.cuts.{rule}", most=max(candidate_counts(settings.leaves), default=2))


def _warnings(settings: HierarchicalSettings, tree: Tree, merges: int) -> list[Message]:
    holding = {
        "failed.merged": merges == 0,
        "had_inversion": tree.inverted.any(),
        "had_ties_by_values" if settings.ties_by_values else "had_ties_by_rows": tree.tied.any(),
    }
    return [Message(f"live.{key}") for key, holds in holding.items() if holds]
