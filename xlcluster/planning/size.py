"""How many formulas a plan will take, known before any is written."""

from __future__ import annotations

from dataclasses import replace

from xlcluster.language import InputError
from xlcluster.limits import (
    MAX_CLASSES,
    MAX_CLUSTERS,
    MAX_FORMULAS,
    MAX_HIERARCHICAL_ROWS,
    MAX_ITERATIONS,
    MAX_VARIABLES,
)
from xlcluster.sheets.plan import Plan


def formula_count(plan: Plan) -> int:
    """An estimate from the tables that have a row per data row; the rest is small beside them."""
    clusters, variables = plan.clusters, plan.variables
    each_iteration = {
        "steps": clusters + 5 + plan.named_rows,
        "dynamic": 1,
        "sequential": clusters * (variables + 2) + 4 + plan.named_rows,
        "choose-k": clusters - 1,
    }[plan.method]
    once = 6 + variables * (plan.scaled + plan.fills_gaps)
    return plan.rows * (once + plan.iterations * each_iteration) + 2 * plan.iterations * clusters * variables


def load(plan: Plan) -> int:
    """The same, with each long formula in an iteration's column counted as the short ones that it is the size of."""
    if plan.method not in ("dynamic", "choose-k"):
        return formula_count(plan)
    once, terms = formula_count(replace(plan, iterations=0)), min(plan.variables, 2 * plan.clusters)
    return once + (formula_count(plan) - once) * ((terms + 2) // 3)


def fits(plan: Plan) -> bool:
    return load(plan) <= MAX_FORMULAS


def is_within_limits(plan: Plan) -> bool:
    """For a plan read from a file, which could claim anything."""
    sizes = plan.rows, plan.variables, plan.clusters
    if min(sizes) < 1 or plan.variables > MAX_VARIABLES or plan.clusters > MAX_CLUSTERS or plan.classes > MAX_CLASSES:
        return False
    if plan.method == "hierarchical":
        return plan.rows <= MAX_HIERARCHICAL_ROWS
    is_known = plan.method in ("steps", "dynamic", "sequential", "choose-k")
    is_known &= sum(plan.iterations_by_k) <= plan.iterations * plan.clusters
    return is_known and 0 < plan.iterations <= MAX_ITERATIONS and fits(plan)


def check_size(plan: Plan) -> None:
    if not fits(plan):
        key = "errors.too_large_steps" if plan.method == "steps" else "errors.too_large_other"
        rows = plan.rows * MAX_FORMULAS // load(plan) * 9 // 10  # leaving room for spare rows
        raise InputError(key, count=round(load(plan), -4), limit=MAX_FORMULAS, rows=rows, needed=plan.iterations)
