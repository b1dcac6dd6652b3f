"""Running the reference on plain arrays."""

import numpy as np

from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.methods.hierarchical.tree import grow
from xlcluster.methods.sequential.passes import passes
from xlcluster.reference.lloyd import iterate
from xlcluster.reference.openings import from_rows
from xlcluster.reference.points import points_of


def ties_of(values, distance=SQUARED):
    return points_of(values, None).ties(distance)


def iterations_from(values, rows):
    """Starting rows count from 0, here and below."""
    return iterate(values, from_rows(values, np.array(rows)), ties_of(values))


def passes_from(values, rows):
    return passes(values, np.array(rows), ties_of(values, EUCLIDEAN))


def tree_of(values, linkage):
    return grow(values, LINKAGES[linkage], ties_of(values, EUCLIDEAN))


def settle(rounds):
    """The first round that moves no row, after its number."""
    return next((number, last) for number, last in enumerate(rounds, 1) if last.converged)
