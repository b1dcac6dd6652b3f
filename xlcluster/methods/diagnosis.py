"""What a finished clustering shows of the table: which variables decide it, and what to warn of."""

from __future__ import annotations

from itertools import compress

import numpy as np

from xlcluster.language import Message, some
from xlcluster.measures import arrays, oddities
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.scaling import one_dominates
from xlcluster.methods.problem import Problem

_FEWEST_ROWS_FOR_KEY = 6
_DECIDING_SHARE = 0.9


def warnings_about(problem: Problem, labels: Integers) -> list[Message]:
    if not (problem.has_means and problem.measure and problem.measure.needs_scaling):
        return []
    between = _between(problem, labels)
    deciding = int(between.argmax())
    name = problem.table.variables[deciding]
    column = problem.table.values[:, deciding]
    is_key_like = (column == np.round(column)).all() and len(set(column.tolist())) == problem.rows
    decides = len(between) > 1 and between[deciding] > _DECIDING_SHARE * between.sum()
    warnings = []
    if decides and is_key_like and problem.rows >= _FEWEST_ROWS_FOR_KEY:
        warnings.append(Message("terminal.looks_like_key", name=name))
    variances = problem.points.array.var(axis=0)
    if problem.scale[0] == "none" and problem.options.weights is None and one_dominates(variances):
        share = int(100 * variances.max() / variances.sum())
        warnings.append(Message("terminal.dominant", name=problem.table.variables[variances.argmax()], share=share))
    return warnings + _lopsided(problem, labels)


def _lopsided(problem: Problem, labels: Integers) -> list[Message]:
    """A skewed variable, and a tiny cluster, which often follows from one."""
    warnings = []
    if skewed := list(compress(problem.table.variables, oddities.skewed(problem.points.array, problem.points.scaling))):
        warnings.append(Message("terminal.skewed", names=some(skewed)))
    smallest = int(np.unique(labels, return_counts=True)[1].min())
    if oddities.is_tiny(smallest, len(labels)):
        warnings.append(Message("live.tiny_cluster", count=smallest))
    return warnings


def chart_variables(problem: Problem, labels: Integers) -> tuple[int, int]:
    """The two variables that separate the clusters most, in the table's order."""
    total = problem.points.array.var(axis=0) * problem.rows
    share = np.round(np.nan_to_num(arrays.ratio(_between(problem, labels), total)), 9)
    chosen = sorted(np.argsort(-share, kind="stable")[:2].tolist())
    return chosen[0], chosen[-1]


def _between(problem: Problem, labels: Integers) -> Floats:
    """Each variable's sum of squares between the clusters."""
    centred = problem.points.array - problem.points.array.mean(axis=0)
    counts = arrays.sizes(labels, labels.max())
    return np.asarray(counts @ arrays.means(centred, labels, np.zeros((len(counts), centred.shape[1]))) ** 2)
