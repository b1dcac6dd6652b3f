"""Published worked examples."""

from itertools import islice

import numpy as np
import pytest
from sklearn.datasets import load_iris

import xlcluster
from xlcluster.reference.geometry import Tolerance
from xlcluster.reference.kmeans import iterate, labels_of_rows
from xlcluster.reference.sequential import passes


def iterations(points, rows, count):
    rows = np.array(rows) - 1
    return list(islice(iterate(points, labels_of_rows(rows, len(points)), points[rows], Tolerance()), count))


def test_iris_petals():
    first, second, third = iterations(load_iris().data[:100, 2:], [18, 19], 3)
    assert np.bincount(first.after).tolist() == [0, 37, 63]
    assert second.centroids == pytest.approx(np.array([[1.3865, 0.2243], [3.7270, 1.1159]]), abs=1e-4)
    assert third.centroids == pytest.approx(np.array([[1.462, 0.246], [4.26, 1.326]]))
    assert third.converged and not second.converged and third.sse == pytest.approx(14.7582)


def test_han_and_kambers_exercise():
    points = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9.0]])
    assert iterations(points, [1, 4, 7], 2)[1].centroids.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    expected = np.array([[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]])
    assert xlcluster.kmeans(points, 3, start="rows:1,4,7").centroids == pytest.approx(expected)


def test_customer_three_is_an_exact_tie_that_the_lowest_cluster_wins():
    (first,) = iterations(np.array([[2, 2], [3, 4], [6, 8], [7, 10], [10, 14], [9, 10], [7, 9.0]]), [1, 5], 1)
    assert first.distances[2].tolist() == [52, 52] and first.after[2] == 1 and first.tied.sum() == 1


def test_the_second_sequential_table():
    points = np.array([[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]])
    assert next(passes(points, np.array([0, 3]), Tolerance())).centroids == pytest.approx(
        np.array([[11 / 6, 7 / 3], [4.125, 5.375]])
    )
    result = xlcluster.sequential(points, 2, start="rows:1,4")
    assert result.centroids == pytest.approx(np.array([[1.25, 1.5], [3.9, 5.1]])) and result.sse == pytest.approx(8.525)
