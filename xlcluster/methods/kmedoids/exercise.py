"""The k-medoids exercise: how its variants are drawn, and what it is marked on."""

from __future__ import annotations

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError
from xlcluster.measures.arrays import Integers
from xlcluster.methods.exercises import MOST_ROUNDS, Rehearsal, near_ties
from xlcluster.methods.kmedoids import KMedoidsOptions, KMedoidsSettings
from xlcluster.methods.kmedoids.planning import start_inputs
from xlcluster.methods.kmedoids.reference import run
from xlcluster.methods.options import OneOf
from xlcluster.methods.problem import Problem
from xlcluster.methods.rubric import QUESTIONS, STATISTICS, Rubric, StepRule
from xlcluster.methods.starts import Start, from_random_rows
from xlcluster.plan import Plan
from xlcluster.reference.pairs import Pairs

_DISTANCES = ("euclidean", "squared", "manhattan", "chebyshev")

RUBRIC = Rubric(
    steps={
        "statistics": STATISTICS,
        "pair_distances": StepRule(20, needs_anchors=True),
        "to_medoids": StepRule(10, needs_anchors=True),
        "nearest_medoid": StepRule(3),
        "join": StepRule(6, lists_clusters=True),
        "member_totals": StepRule(14, needs_anchors=True, may_be_blank=True),
        "new_medoids": StepRule(8),
        "cost": StepRule(4),
        "questions": QUESTIONS,
    },
    result_steps=["join"],
    marked_as={f"distance_{name}": "pair_distances" for name in _DISTANCES},
)
USUAL_ROWS = 8
FEWEST_SPARE_ROWS = 4  # in a cluster of two, the members always tie
DEFAULTS = {"distance": None}  # listed so that an exercise may choose one

_NEAR_TIES = near_ties(1e-3)


def random_start(problem: Problem, random: np.random.Generator) -> Start:
    assert isinstance(problem.options, KMedoidsOptions)
    return from_random_rows(problem, problem.options.k, random)


def rehearse(problem: Problem, start: Start) -> Rehearsal:
    OneOf(_DISTANCES).checked("--distance", problem.distance)
    if start.kind != "rows":
        raise InputError("errors.unknown_medoid_start", value=start.kind)
    pairs = Pairs(holds=problem.table.holds, points=problem.points, measure=problem.measure)
    done = run(pairs, start.cells.astype(np.intp), MOST_ROUNDS)
    if not done[-1].converged or any(len(set(each.labels.tolist())) < start.clusters for each in done):
        return Rehearsal(rounds=0)
    has_ties = any(_NEAR_TIES.rivals(table).any() for each in done for table in (each.distances, each.totals.T))
    return Rehearsal(rounds=len(done), is_clear=len(done) > 1 and not has_ties)


def plan(problem: Problem, start: Start, rounds: int) -> Plan:
    settings = problem.settings(KMedoidsSettings, clusters=start.clusters, iterations=rounds)
    return problem.plan(settings, start_inputs(problem, start.cells.astype(np.intp)), {})


def start_groups(inputs: Inputs) -> list[Integers]:
    return [inputs.numbers("input_start").ravel().astype(np.intp) - 1]
