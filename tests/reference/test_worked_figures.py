"""Published worked examples."""

from itertools import islice

import numpy as np
import pytest
from sklearn.datasets import load_iris

import xlcluster
from tests.reference.runs import iterations_from, passes_from, ties_of, tree_of
from xlcluster.measures.scaling import scaling

CUSTOMERS = np.array([[2, 2], [3, 4], [6, 8], [7, 10], [10, 14], [9, 10], [7, 9.0]])
FARMS = np.array(
    [
        [597, 390, 20.6, 72],
        [353, 96, 12.1, 30],
        [403, 84, 20.6, 26],
        [231, 71, 15.1, 74],
        [330, 114, 14.8, 159],
        [540, 235, 24, 26],
        [372, 461, 33.2, 85],
        [393, 113, 15, 62],
    ]
)


def near(figures):
    return pytest.approx(np.array(figures), abs=1e-4)


def test_iris_petals():
    first, second, third = islice(iterations_from(load_iris().data[:100, 2:], [17, 18]), 3)
    assert np.bincount(first.after).tolist() == [0, 37, 63]
    assert second.centroids == near([[1.3865, 0.2243], [3.7270, 1.1159]])
    assert third.centroids == near([[1.462, 0.246], [4.26, 1.326]])
    assert third.converged and not second.converged and third.sse == pytest.approx(14.7582)


def test_han_and_kambers_exercise():
    points = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9.0]])
    _, second = islice(iterations_from(points, [0, 3, 6]), 2)
    assert second.centroids.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert xlcluster.kmeans(points, 3, start="rows:1,4,7").centroids == near([[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]])


def test_customer_three_is_an_exact_tie_that_the_lowest_cluster_wins():
    first = next(iterations_from(CUSTOMERS, [0, 4]))
    assert first.distances[2].tolist() == [52, 52] and first.after[2] == 1
    assert ties_of(CUSTOMERS).rivals(first.distances).sum() == 1


def test_the_seven_customers():
    first, second, third = islice(passes_from(CUSTOMERS, [0, 4]), 3)
    distances = [[2.2361, 12.2066], [6.1033, 7.2111], [6.2893, 5], [7.5425, 2.0616], [5.4671, 2.8674]]
    assert first.distances[[1, 2, 3, 5, 6]] == near(distances)
    assert first.centroids == near([[3.6667, 4.6667], [8.25, 10.75]])
    assert second.distances[2] == near([4.0689, 3.5532])
    assert second.centroids == near([[2.5, 3], [7.8, 10.2]])
    assert third.converged and not second.converged


def test_the_second_sequential_table():
    points = np.array([[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]])
    assert next(passes_from(points, [0, 3])).centroids == near([[11 / 6, 7 / 3], [4.125, 5.375]])
    result = xlcluster.sequential(points, 2, start="rows:1,4")
    assert result.centroids == near([[1.25, 1.5], [3.9, 5.1]]) and result.sse == pytest.approx(8.525)


def test_the_eight_farms():
    assert scaling(FARMS, "zscore").spread == near([108.9013, 141.9340, 6.3912, 41.2576])
    result = xlcluster.hierarchical(FARMS, linkage="centroid", threshold=2, scale="zscore")
    assert result.heights == near([0.9781, 1.2444, 1.6447, 1.7299, 2.7025, 2.8321, 2.9005])
    assert sorted(result.sizes) == [1, 1, 2, 4]
    assert result.centroids[result.labels[0] - 1] == near([568.5, 312.5, 22.3, 49])


def test_wards_increases_are_half_the_squared_heights():
    tree = tree_of(np.array([[9.6, 28], [8.4, 31], [2.4, 42], [18.2, 38], [3.9, 25], [6.4, 41]]), "ward")
    assert tree.increases() == near([5.22, 8.5, 30.84, 135.1267, 232.5017])
    assert tree.increases() == pytest.approx(tree.heights**2 / 2)
