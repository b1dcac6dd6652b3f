"""The NumPy reference, against SciPy, scikit-learn and naive twins."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy, vq
from sklearn import metrics, preprocessing
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import xlcluster
from tests.support import blobs
from xlcluster.reference.geometry import Tolerance
from xlcluster.reference.hierarchical import LINKAGES, grow
from xlcluster.reference.kmeans import iterate, labels_of_rows, run
from xlcluster.reference.quality import silhouettes
from xlcluster.reference.scaling import scaling
from xlcluster.reference.sequential import passes

SEEDS = st.integers(0, 10**6)
BEST_KNOWN_IRIS = [152.34795, 78.85144, 57.22847, 46.44618, 39.03999, 34.29823, 29.98894, 27.78609, 25.83405]


def settle(iterations):
    return next((number, last) for number, last in enumerate(iterations, 1) if last.converged)


def from_rows(points, rows):
    return iterate(points, labels_of_rows(np.array(rows), len(points)), points[rows], Tolerance())


@given(SEEDS, st.integers(1, 5), st.integers(1, 4))
def test_kmeans_equals_scikit_learn(seed, clusters, variables):
    points = np.random.default_rng(seed).normal(size=(60, variables))
    _, last = settle(from_rows(points, list(range(clusters))))
    fit = KMeans(clusters, init=points[:clusters], n_init=1, tol=0).fit(points)
    assert last.after.tolist() == (fit.labels_ + 1).tolist()
    assert last.sse == pytest.approx(fit.inertia_)


@given(SEEDS, st.integers(1, 6), st.booleans())
def test_the_quick_run_ends_where_the_full_one_does(seed, clusters, has_ties):
    points, rows = blobs(300, seed=seed).round(0 if has_ties else 3), np.arange(clusters)
    number, last = settle(from_rows(points, rows))
    quick = run(points, labels_of_rows(rows, 300), points[rows], Tolerance(), 500)
    assert (len(quick.centroids), quick.labels.tolist()) == (number, last.after.tolist())


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_an_empty_cluster_keeps_its_centroid_as_in_scipy():
    points, start = blobs(30), np.array([[0, 0], [1, 1], [99.0, 99]])
    _, last = settle(iterate(points, np.zeros(30, dtype=int), start, Tolerance()))
    assert last.centroids == pytest.approx(vq.kmeans2(points, start, iter=50, minit="matrix")[0])
    assert last.centroids[2].tolist() == [99, 99]


@given(SEEDS, st.sampled_from([(1, 0), (1e-6, 0), (1e9, 0), (1, 1e6)]))
def test_ties_fall_as_in_exact_arithmetic_at_any_scale(seed, transform):
    ratings = np.random.default_rng(seed).integers(1, 6, (25, 3))
    exact = np.array([[Fraction(int(value)) for value in row] for row in ratings])
    centroids = list(exact[:3])
    for iteration in islice(from_rows(ratings * float(transform[0]) + transform[1], [0, 1, 2]), 6):
        labels = np.array([min(range(3), key=lambda j: sum((row - centroids[j]) ** 2)) for row in exact])
        assert iteration.after.tolist() == (labels + 1).tolist()
        centroids = [exact[labels == j].mean(axis=0) if j in labels else centroids[j] for j in range(3)]


def test_a_huge_outlier_blurs_no_other_row():
    points = blobs(40) / 1000
    alone = settle(from_rows(points, [0, 1, 2]))[1].after
    assert settle(from_rows(np.vstack([points, [1e13, 0]]), [0, 1, 2, 40]))[1].after.tolist() == [*alone, 4]


@given(SEEDS, st.integers(1, 4))
def test_sequential_equals_a_twin_that_averages_afresh(seed, clusters):
    points = np.random.default_rng(seed).normal(size=(40, 2))
    labels = np.r_[1 : clusters + 1, np.zeros(40 - clusters, dtype=int)]
    for number, done in enumerate(islice(passes(points, np.arange(clusters), Tolerance()), 5)):
        for row in range(0 if number else clusters, 40):
            centroids = np.array([points[labels == j + 1].mean(axis=0) for j in range(clusters)])
            distances = np.linalg.norm(points[row] - centroids, axis=1)
            assert done.distances[row] == pytest.approx(distances)
            labels[row] = distances.argmin() + 1
        assert done.after.tolist() == labels.tolist()


@pytest.mark.parametrize("linkage", LINKAGES)
@given(seed=SEEDS, rows=st.integers(2, 25))
def test_merges_equal_scipy(linkage, seed, rows):
    points = np.random.default_rng(seed).normal(size=(rows, 3))
    tree, expected = grow(points, linkage, Tolerance()), hierarchy.linkage(points, linkage)
    assert tree.heights == pytest.approx(expected[:, 2], rel=1e-9)
    assert np.column_stack([tree.older, tree.younger]).tolist() == expected[:, :2].tolist()
    assert np.argsort(tree.drawing()[1][:rows]).tolist() == hierarchy.leaves_list(expected).tolist()


@given(SEEDS)
def test_silhouettes_equal_scikit_learn(seed):
    points, labels = blobs(20, seed=seed), np.r_[4, np.random.default_rng(seed).integers(1, 3, 19)]
    assert silhouettes(points, labels, 5).scores == pytest.approx(metrics.silhouette_samples(points, labels), abs=1e-6)


@pytest.mark.parametrize(("scale", "scaler"), [("zscore", "StandardScaler"), ("range", "MinMaxScaler")])
def test_scaling_equals_scikit_learn(scale, scaler):
    values = np.column_stack([blobs(20), np.full(20, 0.1)])
    assert scaling(values, scale).apply(values) == pytest.approx(getattr(preprocessing, scaler)().fit_transform(values))


@pytest.mark.parametrize(("k", "best"), list(enumerate(BEST_KNOWN_IRIS, 2)))
def test_the_best_start_reaches_the_best_known_sse(k, best):
    assert xlcluster.kmeans(load_iris().data, k).sse == pytest.approx(best, rel=1e-3)
