"""What a hierarchical workbook must show."""

from __future__ import annotations

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Floats, Integers, means
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.methods.hierarchical.tree import Tree, grow, value_ranks
from xlcluster.reference.answers import expected_answers
from xlcluster.reference.points import Expected, Points, expected_points, stored_points


def expected(settings: HierarchicalSettings, inputs: Inputs) -> Expected:
    points = stored_points(settings, inputs)
    tree = tree_of(settings, points)
    arrays = expected_points(points) | {
        "group_mean": tree.means[tree.rows :],
        "older": tree.older + 1.0,
        "younger": tree.younger + 1.0,
        "result_heights": tree.heights,
        "sse_increase": tree.increases(),
    }
    if settings.every_step:
        arrays["distance"] = reduced_matrix(tree, 0)
        for number in range(1, tree.rows):
            arrays |= _expected_step(tree, number)
    else:
        arrays["distance"] = EUCLIDEAN.between(points.array, points.array)
        arrays["group_distance"] = tree.distances[tree.rows :, :-1]
    # An exercise stops at the tree, and has no cut.
    if "input_k" in inputs:
        labels = tree.labels(merges_made(tree, inputs), row_ranks(settings, points))
        centroids = means(points.array, labels, np.full_like(points.array, np.nan))
        arrays |= expected_answers(settings, inputs, points, labels, centroids)
    return arrays


def row_ranks(settings: HierarchicalSettings, points: Points) -> Integers:
    """The order of the rows that numbers the clusters, counted from 1."""
    if settings.cluster_order == "rows":
        return points.rows + 1
    return value_ranks(points.array, points.ties(EUCLIDEAN))[:, -1]


def tree_of(settings: HierarchicalSettings, points: Points) -> Tree:
    order = row_ranks(settings, points) if settings.ties_by_values else points.rows + 1
    return grow(points.array, LINKAGES[settings.linkage], points.ties(EUCLIDEAN), order, by_older=settings.ties_by_values)


def merges_made(tree: Tree, inputs: Inputs) -> int:
    """Raises UnusableInput."""
    if inputs.filled("input_k").item():
        return tree.merges_made(int(inputs.whole_numbers("input_k", tree.rows)[0]), None)
    if inputs.filled("input_threshold").item():
        threshold = inputs.number("input_threshold")
        inputs.require("input_threshold", threshold >= 0)
        return tree.merges_made(None, threshold)
    return tree.merges_made(None, None)


def reduced_matrix(tree: Tree, merges: int) -> Floats:
    """The lower triangle between the m groups that stand after so many merges: (m, m - 1), with NaN above it."""
    standing = tree.standing(merges)
    is_below = np.tri(len(standing), len(standing) - 1, k=-1, dtype=bool)
    return np.where(is_below, tree.between(standing, standing[:-1]), np.nan)


def _expected_step(tree: Tree, number: int) -> Expected:
    new = tree.rows + number - 1
    arrays = {
        "height": tree.heights[number - 1],
        "new_mean": tree.means[new],
        "distance_to_new": tree.distances[new, tree.standing(number)],
        "reduced_matrix": reduced_matrix(tree, number),
    }
    return {meaning(word, number): np.asarray(array) for word, array in arrays.items()}
