"""Distances, scales and the measures of a clustering, against SciPy and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn import metrics, preprocessing

from tests.support import blobs
from xlcluster.measures import agreement
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.measures.quality import sample_rows, silhouettes, variance_ratio
from xlcluster.measures.scaling import scaling
from xlcluster.reference.answers import sse_of

SEEDS = st.integers(0, 10**6)


def random_table(seed, clusters, classes, rows=60):
    random = np.random.default_rng(seed)
    labels = random.integers(1, clusters + 1, rows)
    names = [f"class {number}" for number in random.integers(classes, size=rows)]
    return labels, names, agreement.cross_table(labels, names, clusters, classes)


def best_matching(table):
    return table[linear_sum_assignment(table, maximize=True)].sum()


@pytest.mark.parametrize(("distance", "name"), [(SQUARED, "sqeuclidean"), (EUCLIDEAN, "euclidean")])
def test_distances_equal_scipy(distance, name):
    points = blobs(300, 4)
    np.testing.assert_allclose(distance.between(points, points[:200]), cdist(points, points[:200], name))


@pytest.mark.parametrize(("scale", "scaler"), [("zscore", "StandardScaler"), ("range", "MinMaxScaler")])
def test_scaling_equals_scikit_learn(scale, scaler):
    values = np.column_stack([blobs(20), np.full(20, 0.1)])
    assert scaling(values, scale).apply(values) == pytest.approx(getattr(preprocessing, scaler)().fit_transform(values))


@given(SEEDS)
def test_silhouettes_equal_scikit_learn(seed):
    """With a cluster of one row, and two of none."""
    points = blobs(20, seed=seed)
    labels = np.r_[4, np.random.default_rng(seed).integers(1, 3, 19)]
    found = silhouettes(cdist(points, points), labels, 5).scores
    assert found == pytest.approx(metrics.silhouette_samples(points, labels), abs=1e-6)


@given(SEEDS, st.integers(2, 6))
def test_the_pseudo_f_equals_scikit_learn(seed, clusters):
    points = blobs(30, 3, seed=seed)
    labels = np.arange(30) % clusters + 1
    within = sse_of(points, labels)
    between = sse_of(points, np.ones(30, dtype=int)) - within
    assert variance_ratio(between, within, 30, clusters) == pytest.approx(
        metrics.calinski_harabasz_score(points, labels)
    )


@given(SEEDS, st.integers(1, 12), st.integers(1, 12))
def test_the_adjusted_rand_index_equals_scikit_learn(seed, clusters, classes):
    labels, names, table = random_table(seed, clusters, classes)
    assert agreement.adjusted_rand(table) == pytest.approx(metrics.adjusted_rand_score(names, labels))


@given(SEEDS, st.integers(1, agreement.MOST_MATCHED_EXACTLY), st.integers(1, 20), st.booleans())
def test_the_matching_is_the_best_one_to_one(seed, few, many, is_turned):
    *_, table = random_table(seed, few, many)
    assert agreement.matched_rows(table.T if is_turned else table) == best_matching(table)


@given(SEEDS)
def test_the_greedy_matching_of_a_large_table_never_flatters(seed):
    *_, table = random_table(seed, 12, 10, rows=200)
    assert best_matching(table) / 2 <= agreement.matched_rows(table) <= best_matching(table)
    assert agreement.matched_rows(np.eye(12)[::-1] * 7) == 84


def test_one_huge_cluster_does_not_agree_with_four_equal_classes():
    labels = np.r_[np.ones(246, dtype=int), 2, 3, 4]
    table = agreement.cross_table(labels, list("abcd" * 63)[:249], 4, 4)
    assert table.sum() - agreement.matched_rows(table) >= 180
    assert agreement.adjusted_rand(table) == pytest.approx(0, abs=0.01)


def test_classes_ignore_case_and_leave_out_blanks():
    table = agreement.cross_table(np.array([1, 1, 2, 2]), ["b", "B", "", "a"], 2, 2)
    assert table.tolist() == [[2, 0], [0, 1]]


@given(st.integers(600, 20_000), st.integers(2, 6))
def test_a_sample_meets_every_part_of_a_table_that_repeats(count, period):
    rows = sample_rows(count, 200)
    assert len(set(rows)) == 200 and rows.min() >= 0 and rows.max() < count
    assert np.bincount(rows % period).min() >= 200 / period / 2
