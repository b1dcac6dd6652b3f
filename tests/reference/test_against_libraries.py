"""The NumPy reference, against SciPy, scikit-learn and naive twins."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy, vq
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import xlcluster
from tests.reference.runs import iterations_from, passes_from, settle, ties_of, tree_of
from tests.support import blobs
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.reference.lloyd import iterate, run
from xlcluster.reference.openings import from_centroids, from_rows
from xlcluster.reference.points import points_of

SEEDS = st.integers(0, 10**6)
BEST_KNOWN_IRIS = [152.34795, 78.85144, 57.22847, 46.44618, 39.03999, 34.29823, 29.98894, 27.78609, 25.83405]


@given(SEEDS, st.integers(1, 5), st.integers(1, 4))
def test_kmeans_equals_scikit_learn(seed, clusters, variables):
    points = np.random.default_rng(seed).normal(size=(60, variables))
    _, last = settle(iterations_from(points, range(clusters)))
    fit = KMeans(clusters, init=points[:clusters], n_init=1, tol=0).fit(points)
    assert last.after.tolist() == (fit.labels_ + 1).tolist()
    assert last.sse == pytest.approx(fit.inertia_)


@given(SEEDS, st.integers(1, 6), st.booleans())
def test_the_quick_run_ends_where_the_full_one_does(seed, clusters, has_ties):
    points = blobs(300, seed=seed).round(0 if has_ties else 3)
    number, last = settle(iterations_from(points, range(clusters)))
    quick = run(points, from_rows(points, np.arange(clusters)), ties_of(points), 500)
    assert (len(quick.centroids), quick.labels.tolist()) == (number, last.after.tolist())


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_an_empty_cluster_keeps_its_centroid_as_in_scipy():
    points = blobs(30)
    start = np.array([[0, 0], [1, 1], [99.0, 99]])
    _, last = settle(iterate(points, from_centroids(points, start), ties_of(points)))
    assert last.centroids == pytest.approx(vq.kmeans2(points, start, iter=50, minit="matrix")[0])
    assert last.centroids[2].tolist() == [99, 99]


@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1e-6, 0), (1e9, 0), (1, 1e6), (0.1, 1e3), (1, 1e14)])
@given(seed=SEEDS)
def test_ties_fall_as_in_exact_arithmetic_at_any_scale(factor, shift, seed):
    ratings = np.random.default_rng(seed).integers(1, 6, (25, 3))
    exact = np.array([[Fraction(int(value)) for value in row] for row in ratings])
    centroids = list(exact[:3])
    points = points_of(ratings * float(factor) + shift, "none").array
    for iteration in islice(iterations_from(points, [0, 1, 2]), 5):
        labels = np.array([min(range(3), key=lambda j: sum((row - centroids[j]) ** 2)) for row in exact])
        assert iteration.after.tolist() == (labels + 1).tolist()
        centroids = [exact[labels == j].mean(axis=0) if j in labels else centroids[j] for j in range(3)]


def test_a_huge_outlier_blurs_no_other_row():
    points = blobs(40) / 1000
    _, alone = settle(iterations_from(points, [0, 1, 2]))
    _, with_outlier = settle(iterations_from(np.vstack([points, [1e13, 0]]), [0, 1, 2, 40]))
    assert with_outlier.after.tolist() == [*alone.after, 4]


@given(SEEDS, st.integers(1, 4))
def test_sequential_equals_a_twin_that_averages_afresh(seed, clusters):
    points = np.random.default_rng(seed).normal(size=(40, 2))
    labels = np.r_[1 : clusters + 1, np.zeros(40 - clusters, dtype=int)]
    for number, done in enumerate(islice(passes_from(points, range(clusters)), 5)):
        for row in range(0 if number else clusters, 40):
            centroids = np.array([points[labels == j + 1].mean(axis=0) for j in range(clusters)])
            distances = np.linalg.norm(points[row] - centroids, axis=1)
            np.testing.assert_allclose(done.distances[row], distances, rtol=1e-9, atol=1e-12)
            labels[row] = distances.argmin() + 1
        assert done.after.tolist() == labels.tolist()


@pytest.mark.parametrize("linkage", LINKAGES)
@given(seed=SEEDS, rows=st.integers(2, 25))
def test_merges_equal_scipy(linkage, seed, rows):
    points = np.random.default_rng(seed).normal(size=(rows, 3))
    tree = tree_of(points, linkage)
    expected = hierarchy.linkage(points, linkage)
    assert tree.heights == pytest.approx(expected[:, 2], rel=1e-9)
    assert np.column_stack([tree.older, tree.younger]).tolist() == expected[:, :2].tolist()
    assert np.argsort(tree.drawing()[1][:rows]).tolist() == hierarchy.leaves_list(expected).tolist()


@given(SEEDS, st.sampled_from(["ward", "average"]))
def test_with_no_cut_given_a_tree_is_cut_at_scikit_learns_highest_pseudo_f(seed, linkage):
    points = blobs(24, centres=5, seed=seed)
    cuts = hierarchy.cut_tree(hierarchy.linkage(points, linkage), range(2, 11)).T
    best = max(cuts, key=lambda labels: metrics.calinski_harabasz_score(points, labels))
    found = xlcluster.hierarchical(points, linkage=linkage, scale="none").labels
    assert metrics.adjusted_rand_score(best, found) == 1


@pytest.mark.parametrize(("k", "best"), list(enumerate(BEST_KNOWN_IRIS, 2)))
def test_the_best_start_reaches_the_best_known_sse(k, best):
    assert xlcluster.kmeans(load_iris().data, k).sse == pytest.approx(best, rel=1e-3)
