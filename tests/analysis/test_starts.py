"""Starting k-means from Ward's clusters, from an array, and from another program's centres."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import xlcluster
from tests.support import blobs, calculate, save
from xlcluster.reference.ward import ward_labels

IRIS = pd.DataFrame(load_iris().data, columns=["sl", "sw", "pl", "pw"])
CENTRES = np.array([[5.01, 3.43, 1.46, 0.25], [5.9, 2.75, 4.39, 1.43], [6.85, 3.07, 5.74, 2.07]])


def start_of(result):
    return result.plan.inputs.numbers("input_start")[: result.k]


@pytest.mark.parametrize(("rows", "variables"), [(2, 1), (7, 2), (60, 1), (300, 5)])
def test_wards_clusters_are_scipys(rows, variables):
    points = np.random.default_rng(rows).normal(size=(rows, variables))
    tree = linkage(points, "ward")
    for k in {1, 2, rows // 2, rows - 1}:
        assert adjusted_rand_score(ward_labels(points, k), fcluster(tree, k, "maxclust")) == 1


def test_the_chain_ends_among_ties():
    grid = np.array([(x, y) for x in range(6) for y in range(6)] * 2, dtype=float)
    labels = ward_labels(grid, 36)
    assert labels.tolist() == list(range(1, 37)) * 2


def test_the_two_stage_routine(tmp_path):
    table = np.abs(blobs(90, 3, 5)) * [1, 10, 100]
    result = xlcluster.kmeans(table, 4, start="ward", log="all", scale="zscore")
    logs = np.log1p(table)
    points = (logs - logs.mean(axis=0)) / logs.std(axis=0)
    ward = fcluster(linkage(points, "ward"), 4, "maxclust")
    fit = KMeans(4, init=pd.DataFrame(points).groupby(ward).mean().to_numpy(), n_init=1, tol=0).fit(points)
    found = calculate(save(result, tmp_path)).agrees()
    assert adjusted_rand_score(found["result_cluster"], fit.labels_) == 1
    assert "Ward's clusters of all 90 rows" in found.words("Summary")


def test_a_large_table_gives_ward_a_stated_sample():
    # Its three rare rows are likely to be missed, and must still start clusters of their own.
    table = np.r_[np.zeros(40_000), 5, 9, 20]
    result = xlcluster.kmeans(table, 4, start="ward", seed=3)
    assert sorted(result.sizes) == [1, 1, 1, 40_000]
    assert "of the 40003 rows (seed 3)" in " ".join(result.summary())


@pytest.mark.parametrize(
    "start", [CENTRES, CENTRES.tolist(), pd.DataFrame(CENTRES, columns=IRIS.columns).iloc[:, ::-1]], ids=type
)
def test_centroids_in_python(start):
    result = xlcluster.kmeans(IRIS, 3, start=start)
    assert start_of(result).tolist() == CENTRES.tolist() and result.sse == pytest.approx(78.85144)


def test_a_cluster_for_each_row_in_python():
    labels = load_iris().target
    assert xlcluster.kmeans(IRIS, 3, start=labels).plan.inputs["input_start"].tolist() == (labels + 1).tolist()


@pytest.mark.parametrize(
    "start", [CENTRES[:2], CENTRES.T, CENTRES * np.nan, CENTRES * [[1], [1], [1e200]], [[1], [2, 3]], None, {"a": 1}, 3]
)
def test_an_unusable_array(start):
    with pytest.raises(xlcluster.InputError, match="3 centroids of 4 finite numbers"):
        xlcluster.kmeans(IRIS, 3, start=start)


@pytest.mark.parametrize("start", ["ward", CENTRES], ids=type)
def test_sequential_k_means_starts_only_from_rows(start):
    with pytest.raises(xlcluster.InputError, match="starts from rows"):
        xlcluster.sequential(IRIS, 3, start=start)


@pytest.mark.parametrize(
    "text",
    [
        "Final Cluster Centers,,,\n,Cluster,,\n,1,2,3\n"
        "pw,.25,1.43,2.07\nsl,5.01,5.90,6.85\nsw,3.43,2.75,3.07\npl,1.46,4.39,5.74\n",
        "Centros de clusters finais\n\tCluster\t\t\n\t1\t2\t3\n"
        "SL\t5,01\t5,90\t6,85\nSW\t3,43\t2,75\t3,07\nPL\t1,46\t4,39\t5,74\nPW\t,25\t1,43\t2,07\n",
        ",1,2,3\nSepal L,5.01,5.9,6.85\nSepal W,3.43,2.75,3.07\nPetal L,1.46,4.39,5.74\nPetal W,.25,1.43,2.07",
    ],
    ids=["by name", "in Portuguese", "with labels for names"],
)
def test_spss_table(text, tmp_path):
    (path := tmp_path / "centres.txt").write_text(text)
    assert start_of(xlcluster.kmeans(IRIS, 3, start=f"centroids:{path}")).tolist() == CENTRES.tolist()


def test_a_square_table_on_its_side_is_not_read_upright(tmp_path):
    (path := tmp_path / "centres.csv").write_text(",1,2\npl,1.5,5\npw,0.2,1.7\n")
    result = xlcluster.kmeans(IRIS, 2, columns="pl,pw", start=f"centroids:{path}")
    assert start_of(result).tolist() == [[1.5, 0.2], [5, 1.7]]


def test_spss_z_scores_are_refused_for_their_units(tmp_path):
    (path := tmp_path / "centres.csv").write_text(",1,2\nZscore(sl),-1.01,.51\nZscore(sw),.85,-.42\n")
    with pytest.raises(xlcluster.InputError, match=r"not in the units.*sl is -1.01 to 0.51.*4.3 to 7.9"):
        xlcluster.kmeans(IRIS, 2, columns="sl,sw", start=f"centroids:{path}")


SPENDING = np.random.default_rng(0).lognormal(8, 1.2, (200, 3)).round() * (np.arange(200) > 0)[:, None]
RATINGS = np.random.default_rng(0).integers(1, 7, (200, 6)).astype(float)


@pytest.mark.parametrize("table", [IRIS.to_numpy(), SPENDING, RATINGS], ids=["iris", "skewed", "ratings"])
def test_centres_in_other_units(table):
    centres = xlcluster.kmeans(table, 3).centroids
    z_scores = (centres - table.mean(axis=0)) / table.std(axis=0)
    for other in (z_scores, centres * 1000, centres / 1000):
        with pytest.raises(xlcluster.InputError, match="not in the units"):
            xlcluster.kmeans(table, 3, start=other)
    for start in (centres, table[:3], [table.min(axis=0) - 1, centres[0], table.max(axis=0) * 50]):
        assert xlcluster.kmeans(table, 3, start=start).converged
