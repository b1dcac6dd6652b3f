"""The k-means exercise: how its variants are drawn, and what it is marked on."""

from __future__ import annotations

from itertools import islice

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.exercises import MOST_ROUNDS, Rehearsal, near_ties
from xlcluster.methods.kmeans import KMeansOptions, KMeansSettings
from xlcluster.methods.problem import Problem, padded_texts
from xlcluster.methods.rubric import QUESTIONS, SQUARE_ROOT, STATISTICS, Rubric, StepRule
from xlcluster.methods.starts import Start, from_random_partition
from xlcluster.plan import Plan
from xlcluster.reference.lloyd import iterate
from xlcluster.reference.openings import stored_opening

RUBRIC = Rubric(
    steps={
        "statistics": STATISTICS,
        "centroids": StepRule(25, needs_anchors=True),
        "distances": StepRule(25, near_miss=SQUARE_ROOT, needs_anchors=True),
        "nearest": StepRule(4),
        "assign": StepRule(7, lists_clusters=True),
        "converge": StepRule(4),
        "questions": QUESTIONS,
    },
    result_steps=["assign"],
)
USUAL_ROWS = 10
FEWEST_SPARE_ROWS = 2
DEFAULTS: dict[str, str] = {}

_NEAR_TIES = near_ties(1e-3)


def random_start(problem: Problem, random: np.random.Generator) -> Start:
    assert isinstance(problem.options, KMeansOptions)
    return from_random_partition(problem, problem.options.k, random)


def rehearse(problem: Problem, start: Start) -> Rehearsal:
    points = problem.points
    opening = stored_opening(start.kind, Inputs(start=start.cells), "start", points, start.clusters)
    is_clear = True
    for number, done in enumerate(islice(iterate(points.array, opening, points.ties(SQUARED)), MOST_ROUNDS), 1):
        if len(set(done.after.tolist())) < start.clusters:
            break
        is_clear = is_clear and not _NEAR_TIES.rivals(done.distances).any()
        if done.converged:
            return Rehearsal(rounds=number, is_clear=is_clear and number > 1)
    return Rehearsal(rounds=0)


def plan(problem: Problem, start: Start, rounds: int) -> Plan:
    settings = problem.settings(KMeansSettings, clusters=start.clusters, iterations=rounds, start=start.kind)
    names = [problem.say("live.cluster", number=number) for number in range(1, start.clusters + 1)]
    inputs = {"input_start": start.cells, "input_clusters": padded_texts(start.cluster_names or names, start.clusters)}
    if start.kind == "rows":
        inputs["input_row_ids"] = np.arange(1.0, problem.rows + 1)
    return problem.plan(settings, inputs, {})


def start_groups(inputs: Inputs) -> list[Integers]:
    start = inputs.numbers("input_start")
    is_partition = start.shape == (len(inputs.cells("input_data")), 1)
    return [np.flatnonzero(start == cluster) for cluster in np.unique(start)] if is_partition else []
