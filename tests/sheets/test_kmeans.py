import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import f_oneway
from sklearn import metrics
from sklearn.datasets import load_iris

import xlcluster
from tests.live import edited_live
from tests.support import FAST_ENGINES, blobs, calculate, cells_of, change, edit, needs_libreoffice, save
from xlcluster.audit.stored import CellError


@pytest.fixture
def xyz(tmp_path):
    return save(xlcluster.example("xyz"), tmp_path)


def test_an_iteration_sheet_has_the_textbook_formulas(xyz):
    formulas = " ".join(calculate(xyz).stored.formulas["Iteration 1"].values())
    for pattern in ("AVERAGEIF", "SUMXMY2", r"MIN\(", r"IF\(\$\w+<=", r"AND\(\w+:INDEX", r"\)\^2\+\(\w+-\w+\)\^2"):
        assert re.search(pattern, formulas)
    assert len(openpyxl.load_workbook(xyz)["Iteration 2"]._charts) == 1


def test_saved_values_read_in_pandas(xyz):
    table = pd.read_excel(xyz, "Results", header=2).dropna(subset="Row")
    assert table["Cluster"].tolist() == xlcluster.example("xyz").labels.tolist()


@pytest.mark.parametrize("start", ["best", "kmeans++", "random", "partition", "rows:2,9,4", "column:g", "centroids"])
@pytest.mark.parametrize("layout", ["steps", "dynamic"])
def test_every_start(start, layout, tmp_path):
    (tmp_path / "c.csv").write_text("a,b\n0,0\n3,-3\n-2,4\n")
    frame = pd.DataFrame(blobs(15), columns=["a", "b"]).assign(g=list("uvw") * 5)
    start = f"centroids:{tmp_path / 'c.csv'}" if start == "centroids" else start
    result = xlcluster.kmeans(frame, 3, start=start, layout=layout, scale="range")
    found = calculate(save(result, tmp_path)).agrees()
    assert found["result_cluster"][:15].tolist() == result.labels.tolist()
    assert f"iteration {result.iterations}." in found["result_status"]


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_an_empty_cluster_is_reported_and_keeps_its_centroid(engine, tmp_path):
    (tmp_path / "c.csv").write_text("0,0\n500,500\n")
    result = xlcluster.kmeans(blobs(8), 2, start=f"centroids:{tmp_path / 'c.csv'}", scale="zscore")
    found = calculate(save(result, tmp_path), engine).agrees()
    assert found["checks_ok"] == 1 and found["result_centroids"][1] == pytest.approx([500, 500])
    assert "was empty" in found.words("Summary")


def test_ties_are_reported(xyz, tmp_path):
    tied = save(xlcluster.kmeans([[0], [1], [2]], 2, start="rows:1,3"), tmp_path, "tied.xlsx")
    assert "tied" in calculate(tied).words("Summary") and "tied" not in calculate(xyz).words("Summary")


def test_running_out_of_iterations_shows_no_result(tmp_path):
    result = xlcluster.kmeans(load_iris().data, 3, start="rows:1,2,3", iterations=3)
    found = calculate(save(result, tmp_path)).agrees()
    assert not result.converged and found["result_converged"] == found["checks_ok"] == 0
    assert found["result_status"].startswith("NOT CONVERGED")
    assert np.isnan(found["result_cluster"]).all() and np.isnan(found["result_centroids"]).all()


@pytest.mark.parametrize("engine", FAST_ENGINES)
@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"input_data": {(2, 1): "7"}}, "text"),
        ({"input_data": {(2, 1): None}}, "cleared"),
        ({"input_start": {(4, 0): 3}}, "starting cluster"),
        ({"outside_data": {(13, 2): 1}}, "outside"),
        ({"outside_data": {(11, 2): "5,5"}}, "outside"),
        ({"outside_data": {(3, 5): 1}}, "outside"),
        ({"input_tolerance": None}, "tolerance"),
    ],
)
def test_a_damaged_input_is_never_ok(inputs, cause, engine, xyz):
    found = calculate(edit(xyz, **inputs), engine)
    assert found["checks_ok"] == 0 and cause in found["result_status"] and np.isnan(found["result_cluster"]).all()
    assert not any(isinstance(value, CellError) for value in found.values["Summary"].values())


@pytest.mark.parametrize("value", [None, "text"])
@pytest.mark.parametrize("start", ["=SUMXMY2", "=MIN", "=IF(COUNTIF"])
def test_a_damaged_working_cell_is_never_ok(start, value, xyz):
    def damage(workbook):
        next(cell for row in workbook["Iteration 2"] for cell in row if str(cell.value).startswith(start)).value = value

    assert calculate(change(xyz, damage))["checks_ok"] == 0


def test_results_equal_scikit_learn_and_scipy(tmp_path):
    iris = load_iris()
    frame = pd.DataFrame(iris.data, columns=list("abcd")).assign(species=iris.target)
    result = xlcluster.kmeans(frame, 3, class_column="species")
    found = calculate(edit(save(result, tmp_path), input_new=[[5, 3.4, 1.5, 0.2], [7, 3, 6, 2], [1, None, 1, 1]]))
    labels = found.agrees()["result_cluster"]
    assert found["result_sse"] == pytest.approx(78.85144) and found["result_errors"] == 16
    assert found["result_silhouette"] == pytest.approx(metrics.silhouette_score(iris.data, labels))
    assert found.column("Results", "Silhouette") == pytest.approx(metrics.silhouette_samples(iris.data, labels))
    ratios = f_oneway(*(iris.data[labels == j] for j in (1, 2, 3))).statistic
    assert found.column("Clusters", "F ratio (descriptive)") == pytest.approx(ratios)
    typical = metrics.pairwise_distances_argmin(result.centroids, iris.data) + 1
    assert found.column("Clusters", "Most typical row") == typical.tolist()
    assert found["result_new"][:2].tolist() == [labels[0], labels[102]] and np.isnan(found["result_new"][2])


def test_choose_k_equals_scikit_learn(tmp_path):
    points = blobs(60, 2, 4, seed=1)
    result = xlcluster.choose_k(points, 6)
    found = calculate(save(result, tmp_path)).agrees()
    runs = [found[f"result_cluster_k_{k}"] for k in range(2, 7)]
    scores = [metrics.silhouette_score(points, labels) for labels in runs]
    assert found["result_silhouette_by_k"] == pytest.approx(scores) == result.silhouette_by_k
    harabasz = [metrics.calinski_harabasz_score(points, labels) for labels in runs]
    assert found.column("Summary", "Calinski-Harabasz") == pytest.approx(harabasz)
    assert found["result_k"] == np.argmax(scores) + 2 == result.k


def test_large_tables_go_without_silhouettes_and_say_so(tmp_path):
    found = calculate(save(xlcluster.choose_k(blobs(1001), 3), tmp_path)).agrees()
    assert "result_silhouette_by_k" not in found.stored.names and "Calinski" in found["result_status"]
    assert "Silhouettes are left out" in found.words("Summary")


def test_the_trace_explains_a_row(xyz):
    found = calculate(edit(xyz, input_trace_row=10, input_trace_iteration=1)).agrees()
    assert found.column("Trace", "Squared distance") == pytest.approx([40.84, 44.4])
    assert "It went to Cluster 1" in found.words("Trace")
    assert "Pick a row that holds data" in calculate(edit(xyz, input_trace_row=11)).agrees().words("Trace")


@pytest.mark.parametrize(
    ("name", "inputs", "before", "after"),
    [
        ("bad-start", {"input_start": {(1, 0): 5}}, "12121212", "11112222"),
        ("unscaled", {"input_scale": "z-scores"}, "12211212", "11112222"),
        ("row-order", {"input_order": "last to first"}, "1112222", "1221222"),
    ],
)
def test_a_lesson_changes_with_one_input(name, inputs, before, after, tmp_path):
    path = save(xlcluster.example(name), tmp_path)
    for book, labels in ((path, before), (edit(path, **inputs), after)):
        found = calculate(book).agrees()
        assert found["result_cluster"].tolist() == list(map(int, labels))
        assert ("--scale" in found.words("Summary")) == (name == "unscaled" and book == path)


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_users_text_stays_text(engine, tmp_path):
    names = ["=1+1", "#N/A", "_x000D_", "<b>&\"'", "a\x01b", "+1"]
    path = save(xlcluster.kmeans(pd.DataFrame(blobs(6), names, ["=A1", "@x"]), 2), tmp_path)
    found = calculate(path, engine).agrees()
    assert found["input_names"].tolist()[:4] == names[:4] and len(found.stored.formulas["Data"]) == len(names)
    assert cells_of(openpyxl.load_workbook(path), "input_names")[0][0].data_type == "s"


@pytest.mark.parametrize(
    "options", [{}, {"start": "partition", "scale": "zscore"}, {"layout": "dynamic", "scale": "range"}, None]
)
def test_the_about_sheets_python_reproduces_the_run(options, tmp_path, monkeypatch):
    points = blobs(30)
    result = (
        xlcluster.hierarchical(points, linkage="ward") if options is None else xlcluster.kmeans(points, 3, **options)
    )
    lines = [row[0] for row in openpyxl.load_workbook(save(result, tmp_path, "this-workbook.xlsx"))["About"].values]
    monkeypatch.chdir(tmp_path)
    scope = {"linkage": linkage}
    exec("\n".join(filter(None, lines[lines.index("Python") + 1 : lines.index("R")])), scope)
    if options is None:
        assert scope["tree"][:, 2] == pytest.approx(result.heights)
    else:
        assert (scope["fit"].labels_ + 1).tolist() == result.labels.tolist()


MISHAPS = {
    "a data row deleted": [("delete_row", "Data", 7)],
    "a working row deleted": [("delete_row", "Iteration 2", 7)],
    "a result row deleted": [("delete_row", "Results", 7)],
    "a row inserted above": [("insert_row", "Data", 4), ("type", "Data.C5", 0, 0, 50)],
    "a row inserted below": [("insert_row", "Data", 14), ("type", "Data.C15", 0, 0, 50)],
    "a column inserted": [("insert_column", "Data", 3)],
    "a cell cut away": [("move", "Data.C7", 20, 6), ("type", "Data.C7", 0, 0, 9)],
    "results sorted": [("sort", "Results.A5:F14", 2)],
    "a result typed over": [("type", "result_cluster", 0, 0, 1)],
}


@needs_libreoffice
@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_mishaps_in_an_open_libreoffice_are_never_ok(scale, tmp_path):
    frame = pd.DataFrame(blobs(10, 3, seed=2), list("ABCDEFGHIJ"), list("xyz"))
    path = save(xlcluster.kmeans(frame, 2, start="rows:2,1", scale=scale), tmp_path)
    harmless = [[("sort", "Data.A5:E14", 2), ("delete_row", "Data", 25)]]
    found = edited_live(path, [*MISHAPS.values(), *harmless], ["checks_ok"], saved_as=tmp_path / "sorted.xlsx")
    assert dict(zip([*MISHAPS, "sorted"], np.ravel(found), strict=True)) == dict.fromkeys(MISHAPS, 0) | {"sorted": 1}
    assert xlcluster.verify(tmp_path / "sorted.xlsx").differences[:3] == []
