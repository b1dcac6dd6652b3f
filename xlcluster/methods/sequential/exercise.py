"""The sequential k-means exercise: how its variants are drawn, and what it is marked on."""

from __future__ import annotations

from itertools import islice

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.exercises import MOST_ROUNDS, Rehearsal, near_ties
from xlcluster.methods.problem import Problem
from xlcluster.methods.rubric import NO_SQUARE_ROOT, QUESTIONS, STATISTICS, Rubric, StepRule
from xlcluster.methods.sequential import SequentialOptions, SequentialSettings
from xlcluster.methods.sequential.passes import passes
from xlcluster.methods.starts import Start, from_random_rows
from xlcluster.plan import Plan

RUBRIC = Rubric(
    steps={
        "statistics": STATISTICS,
        "pass_distances": StepRule(24, near_miss=NO_SQUARE_ROOT),
        "pass_join": StepRule(11),
        "pass_update": StepRule(26),
        "pass_converge": StepRule(4),
        "questions": QUESTIONS,
    },
    result_steps=["pass_join"],
    marked_as={"first_join": "pass_join"},
)
USUAL_ROWS = 8
FEWEST_SPARE_ROWS = 2
DEFAULTS: dict[str, str] = {}

_NEAR_TIES = near_ties(1e-3)


def random_start(problem: Problem, random: np.random.Generator) -> Start:
    assert isinstance(problem.options, SequentialOptions)
    return from_random_rows(problem, problem.options.k, random)


def rehearse(problem: Problem, start: Start) -> Rehearsal:
    if start.kind != "rows":
        raise InputError("errors.sequential_start", value=start.kind)
    run = passes(problem.points.array, start.cells.astype(np.int64) - 1, problem.points.ties(EUCLIDEAN))
    is_clear = True
    for number, done in enumerate(islice(run, MOST_ROUNDS), 1):
        is_clear = is_clear and not _NEAR_TIES.rivals(done.distances).any()
        if done.converged:
            return Rehearsal(rounds=number, is_clear=is_clear)
    return Rehearsal(rounds=0)


def plan(problem: Problem, start: Start, rounds: int) -> Plan:
    settings = problem.settings(SequentialSettings, clusters=start.clusters, iterations=rounds)
    return problem.plan(settings, {"input_start": start.cells}, {})


def start_groups(inputs: Inputs) -> list[Integers]:
    return [inputs.numbers("input_start").ravel().astype(np.int64) - 1]
