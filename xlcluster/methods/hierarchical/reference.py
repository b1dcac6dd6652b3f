"""What a hierarchical workbook must show."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Floats, Integers, means, placed
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.hierarchical import SMALL_TABLE, HierarchicalSettings
from xlcluster.methods.hierarchical.linkages import LINKAGES, linkages_for
from xlcluster.methods.hierarchical.tree import Tree, grow, value_ranks
from xlcluster.reference.pairs import Pairs, expected_pair_answers, expected_pairs, stored_pairs
from xlcluster.reference.points import Expected, Points, expected_points


@dataclass(frozen=True, kw_only=True)
class Grown:
    """A tree, and the rows that are its leaves."""

    pairs: Pairs
    tree: Tree
    leaves: Integers  # which of the rows in use: all, or the sample
    matrix: Floats  # between the leaves
    ranks: Integers  # of the leaves, in the order that numbers the clusters; counted from 1


def expected(settings: HierarchicalSettings, inputs: Inputs) -> Expected:
    pairs = stored_pairs(settings, inputs)
    if len(pairs.points.rows) < 2:
        return expected_points(pairs.points)
    grown = grown_on(pairs, settings, inputs)
    tree = grown.tree
    arrays = expected_points(pairs.points) if settings.sample else expected_pairs(pairs, inputs)
    arrays |= _expected_tree(settings, grown)
    # An exercise stops at the tree, and has no cut.
    if "input_k" in inputs:
        labels = row_labels(grown, merges_made(settings, inputs, tree))
        room = settings.clusters if settings.sample else settings.rows
        if labels.max() <= room:
            arrays |= expected_pair_answers(settings, inputs, pairs, labels, room)
    return arrays


def grown_on(pairs: Pairs, settings: HierarchicalSettings, inputs: Inputs) -> Grown:
    """Raises UnusableInput."""
    leaves = _sample(settings, inputs) if settings.sample else np.arange(len(pairs.points.rows))
    points = pairs.points.array[leaves]
    matrix = pairs.distance.between(points, points) if settings.sample else pairs.matrix
    ranks = np.arange(1, len(leaves) + 1)
    if settings.cluster_order == "values":
        ranks = value_ranks(rank_keys(settings, points, matrix), pairs.ties)[:, -1]
    linkage = LINKAGES[chosen_linkage(settings, inputs)]
    tree = grow(points, linkage, pairs.ties, ranks if settings.ties_by_values else None, matrix=matrix)
    return Grown(pairs=pairs, tree=tree, leaves=leaves, matrix=matrix, ranks=ranks)


def tree_of(settings: HierarchicalSettings, points: Points) -> Tree:
    """An exercise's tree: of all its rows as they stand, by Euclidean distances."""
    return grow(points.array, LINKAGES[settings.linkage], points.ties(EUCLIDEAN))


def rank_keys(settings: HierarchicalSettings, points: Floats, matrix: Floats) -> Floats:
    """What the rows are ranked by. Words have no order, so there it is their total and their largest distance."""
    return points if settings.has_means else np.column_stack([matrix.sum(axis=1), matrix.max(axis=1)])


def chosen_linkage(settings: HierarchicalSettings, inputs: Inputs) -> str:
    return inputs.choice("input_linkage", linkages_for(settings.distance), settings.linkage)


def _sample(settings: HierarchicalSettings, inputs: Inputs) -> Integers:
    numbers = inputs.numbers("input_sample").ravel()
    rows = np.argsort(numbers)[: np.count_nonzero(~np.isnan(numbers))]
    inputs.require("input_sample", np.array_equal(numbers[rows], np.arange(1, settings.sample + 1)))
    return rows


def merges_made(settings: HierarchicalSettings, inputs: Inputs, tree: Tree) -> int:
    """Raises UnusableInput."""
    clusters = None
    threshold = None
    if inputs.filled("input_k").item():
        clusters = int(inputs.whole_numbers("input_k", tree.rows)[0])
    elif inputs.filled("input_threshold").item():
        threshold = inputs.number("input_threshold")
        inputs.require("input_threshold", threshold >= 0)
    return tree.merges_made(clusters, threshold, has_means=settings.has_means)


def row_labels(grown: Grown, merges: int) -> Integers:
    """Each row's cluster. One outside the sample joins the nearest mean of the sample's clusters."""
    own = grown.tree.labels(merges, grown.ranks)
    points = grown.pairs.points
    if len(own) == len(points.rows):
        return own
    centres = means(points.array[grown.leaves], own, np.zeros((own.max(), points.array.shape[1])))
    labels = points.ties(SQUARED).first_nearest(SQUARED.between(points.array, centres))
    labels[grown.leaves] = own
    return labels


def reduced_matrix(tree: Tree, merges: int) -> Floats:
    """The lower triangle between the m groups that stand after so many merges: (m, m - 1), with NaN above it."""
    standing = tree.standing(merges)
    is_below = np.tri(len(standing), len(standing) - 1, k=-1, dtype=bool)
    return np.where(is_below, tree.between(standing, standing[:-1]), np.nan)


def _expected_tree(settings: HierarchicalSettings, grown: Grown) -> Expected:
    tree = grown.tree
    room = settings.leaves
    # A template's spare rows keep their numbers as groups, and its spare merges come last.
    leaves = np.arange(room) if settings.sample else grown.pairs.points.rows
    made = np.arange(tree.rows - 1)
    groups = np.r_[leaves, room + made]

    def by_merge(values: Floats) -> Floats:
        return placed(values, made, room - 1)

    arrays: Expected = {
        "older": by_merge(groups[tree.older] + 1.0),
        "younger": by_merge(groups[tree.younger] + 1.0),
        "result_heights": by_merge(tree.heights),
        "group_mean": by_merge(tree.means[tree.rows :]),
        "sse_increase": by_merge(tree.increases()),
        "pseudo_f": by_merge(tree.pseudo_f()),
    }
    if room <= SMALL_TABLE:
        arrays["result_cophenetic"] = np.array(tree.cophenetic_correlation())
    if settings.every_step:
        arrays["distance"] = reduced_matrix(tree, 0)
        for number in range(1, tree.rows):
            arrays |= _expected_step(tree, number)
    else:
        arrays["distance"] = placed(placed(grown.matrix, leaves, room), leaves, room, axis=1)
        arrays["group_distance"] = by_merge(placed(tree.distances[tree.rows :], groups, 2 * room - 1, axis=1))[:, :-1]
    return arrays


def _expected_step(tree: Tree, number: int) -> Expected:
    new = tree.rows + number - 1
    arrays = {
        "height": tree.heights[number - 1],
        "new_mean": tree.centres[new],
        "distance_to_new": tree.distances[new, tree.standing(number)],
        "reduced_matrix": reduced_matrix(tree, number),
    }
    return {meaning(word, number): np.asarray(array) for word, array in arrays.items()}
