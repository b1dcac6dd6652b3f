"""The sheets that follow from the clusters: results, profiles, new points and known classes."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway
from sklearn import metrics
from sklearn.datasets import load_iris

import xlcluster
from tests.formula_rules import check_formula
from tests.sheets.methods import CLUSTERINGS, METHODS
from tests.support import (
    AGAIN_IN_LIBREOFFICE,
    as_saved,
    blobs,
    calculate,
    edit,
    save,
    slow_but,
)
from xlcluster.building import build
from xlcluster.grid.resolving import resolve

IRIS = load_iris()


@pytest.fixture(scope="module")
def iris(tmp_path_factory):
    frame = pd.DataFrame(IRIS.data, columns=list("abcd")).assign(species=IRIS.target_names[IRIS.target])
    return save(xlcluster.kmeans(frame, 3, class_column="species"), tmp_path_factory.mktemp("iris"))


def errors_of(classes, labels):
    table = metrics.cluster.contingency_matrix(classes, labels)
    return table.sum() - table[linear_sum_assignment(table, maximize=True)].sum()


def test_results_equal_scikit_learn_and_scipy(iris):
    found = calculate(edit(iris, input_new=[[5, 3.4, 1.5, 0.2], [7, 3, 6, 2], [1, None, 1, 1]])).agrees()
    labels = found["result_cluster"]
    assert found["result_sse"] == pytest.approx(78.85144) and found["result_errors"] == 16
    assert found["result_agreement"] == pytest.approx(metrics.adjusted_rand_score(IRIS.target, labels))
    assert found["result_silhouette"] == pytest.approx(metrics.silhouette_score(IRIS.data, labels))
    assert found.column("Results", "Silhouette") == pytest.approx(metrics.silhouette_samples(IRIS.data, labels))
    ratios = f_oneway(*(IRIS.data[labels == j] for j in (1, 2, 3))).statistic
    assert found.column("Clusters", "F ratio (descriptive)") == pytest.approx(ratios)
    typical = metrics.pairwise_distances_argmin(found["result_centroids"], IRIS.data) + 1
    assert found.column("Clusters", "Most typical row") == typical.tolist()
    assert found["result_new"][:2].tolist() == [labels[0], labels[102]] and np.isnan(found["result_new"][2])


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_renaming_a_class_changes_no_error(iris, engine):
    found = calculate(edit(iris, input_classes=["Iris *setosa?"] * 50), engine).agrees()
    assert (found["checks_ok"], found["result_errors"]) == (1, 16)
    assert "Iris *setosa?" in found.words(found.locate("result_errors").sheet)


def test_a_new_class_is_counted_and_too_many_fail_a_check(iris):
    found = calculate(edit(iris, input_classes=["new"] * 10)).agrees()
    assert (found["checks_ok"], found["result_errors"]) == (1, 26)
    crowded = calculate(edit(iris, input_classes=[f"class {number}" for number in range(20)]))
    assert crowded["checks_ok"] == 0 and "class" in crowded["result_status"]


@pytest.mark.parametrize("method", slow_but(CLUSTERINGS, "steps", "dynamic", "hierarchical"))
@pytest.mark.parametrize(("k", "classes"), [(2, 4), (5, 3)])
def test_errors_are_counted_by_the_best_one_to_one_matching(method, k, classes, tmp_path):
    kinds = [f"kind {number}" for number in np.random.default_rng(k).integers(classes, size=20)]
    result = METHODS[method](pd.DataFrame(blobs(20), columns=["x", "y"]).assign(kind=kinds), k, class_column="kind")
    found = calculate(save(result, tmp_path)).agrees()
    assert found["result_errors"] == errors_of(kinds, result.labels)
    assert found["result_agreement"] == pytest.approx(metrics.adjusted_rand_score(kinds, result.labels))


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_many_clusters_against_many_classes(engine, tmp_path):
    kinds = np.arange(36) // 3
    points = np.column_stack([kinds * 10.0, np.arange(36) % 3 * 10.1]) / [1, 10]
    frame = pd.DataFrame(points, columns=["x", "y"]).assign(kind=[f"kind {kind}" for kind in np.roll(kinds, 1)])
    result = xlcluster.kmeans(frame, 12, class_column="kind", scale="none", iterations=2)
    assert calculate(save(result, tmp_path), engine).agrees()["result_errors"] == 12


def awkward_shapes():
    """Tables of 60 rows in which the cluster with the nearest centroid is often not the nearest on average."""
    random = np.random.default_rng(0)
    angles = random.uniform(0, 7, 60)
    return {
        "rings": np.column_stack([np.cos(angles), np.sin(angles)]) * random.choice([0.1, 1, 9], (60, 1)),
        "skewed": random.lognormal(0, 2, (60, 2)),
        "an outlier": np.vstack([random.normal(size=(59, 2)), [1e6, 0]]),
        "few values": random.integers(1, 4, (60, 2)).astype(float),
        "one large cluster": np.vstack([np.zeros((52, 2)), random.normal(0, 9, (8, 2))]),
    }


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("method", slow_but(["steps", "dynamic"], "dynamic"))
def test_silhouettes_stay_exact_whatever_is_pasted_over_the_data(method, engine, tmp_path):
    """Past 40 rows they are summed with short cuts, which were laid out for other clusters."""
    path = save(METHODS[method](blobs(60, 2, 5), 5, iterations=14, scale="none"), tmp_path)
    for name, values in awkward_shapes().items():
        found = calculate(edit(path, input_data=values.tolist(), input_start=values[-5:].tolist()), engine).agrees()
        expected = metrics.silhouette_samples(cdist(values, values), found["result_cluster"][:60], metric="precomputed")
        assert found["silhouette"][:60] == pytest.approx(expected, abs=1e-9), name


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_the_silhouettes_of_each_k_stay_exact_too(engine, tmp_path):
    path = save(xlcluster.choose_k(blobs(60, 2, 5), 5, scale="none"), tmp_path)
    for name, values in awkward_shapes().items():
        starts = {f"input_start_k_{k}": values[-k:].tolist() for k in range(2, 6)}
        found = calculate(edit(path, input_data=values.tolist(), **starts), engine).agrees()
        runs = [found[f"result_cluster_k_{k}"] for k in range(2, 6)]
        expected = [metrics.silhouette_score(cdist(values, values), run, metric="precomputed") for run in runs]
        assert found["result_silhouette_by_k"] == pytest.approx(expected, abs=1e-9), name


@pytest.mark.parametrize("variables", [60, 100])
def test_the_silhouettes_of_a_wide_table_fit_in_a_formula(variables):
    plan = xlcluster.kmeans(blobs(500, variables), 2, iterations=2, scale="zscore", lang="pt").plan
    book = build(plan)
    (sums,) = (block for block in book.blocks() if block.title and block.title.key == "blocks.batch_distance")
    check_formula(resolve(book.places, sums.formula, sums).at(499, sums.values.shape[1] - 1))


def test_a_table_too_large_for_silhouettes_says_so(tmp_path):
    found = as_saved(save(xlcluster.kmeans(blobs(1001), 2, iterations=2), tmp_path))
    assert "result_silhouette" not in found.stored.names
    assert "Silhouettes are left out" in found.words(found.locate("result_cluster").sheet)
