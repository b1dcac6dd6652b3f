"""The hierarchical exercise: which variants are fit to set, and what it is marked on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Integers
from xlcluster.methods.exercises import Rehearsal
from xlcluster.methods.hierarchical import HierarchicalOptions, HierarchicalSettings
from xlcluster.methods.hierarchical.reference import tree_of
from xlcluster.methods.options import OneOf
from xlcluster.methods.problem import Problem
from xlcluster.methods.rubric import NO_SQUARE_ROOT, QUESTIONS, STATISTICS, Rubric, StepRule
from xlcluster.plan import Plan

_LINKAGES = ("centroid", "ward", "average", "complete", "single")

RUBRIC = Rubric(
    steps={
        "statistics": STATISTICS,
        "differences": StepRule(10, needs_anchors=True),  # only format 1 asks for them
        "distance_matrix": StepRule(22, near_miss=NO_SQUARE_ROOT, needs_anchors=True),
        "pairs": StepRule(10, kind="choice", unordered=True),
        "heights": StepRule(5),
        "group_mean": StepRule(8),
        "linkage": StepRule(20, near_miss=NO_SQUARE_ROOT),
        "cut": StepRule(4, kind="answer"),
        "questions": QUESTIONS,
    },
    result_steps=["heights", "cut"],
    marked_as={f"linkage_{name}": "linkage" for name in _LINKAGES},
)
USUAL_ROWS = 6
FEWEST_SPARE_ROWS = 1
DEFAULTS = {"scale": "zscore", "linkage": "centroid"}

_NEAR_TIE = 0.01  # relative; the student compares the distances by eye


def random_start(problem: Problem, random: np.random.Generator) -> None:
    return None


def rehearse(problem: Problem, start: None) -> Rehearsal:
    """A merge below the one before it would make a cut by height unclear."""
    tree = tree_of(_settings(problem), replace(problem.points, relative=_NEAR_TIE))
    is_rising = bool((tree.ties.limit(tree.heights[:-1]) < tree.heights[1:]).all())
    return Rehearsal(rounds=problem.rows - 1, is_clear=is_rising and not tree.tied.any())


def plan(problem: Problem, start: None, rounds: int) -> Plan:
    return problem.plan(_settings(problem), {}, {})


def start_groups(inputs: Inputs) -> list[Integers]:
    return []


def _settings(problem: Problem) -> HierarchicalSettings:
    options = problem.options
    assert isinstance(options, HierarchicalOptions)
    linkage = OneOf(_LINKAGES).checked("--linkage", options.linkage)
    return problem.settings(HierarchicalSettings, linkage=linkage, clusters=options.k, every_step=True)
