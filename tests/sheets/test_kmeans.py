import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import xlcluster
from tests.support import (
    AGAIN_IN_LIBREOFFICE,
    ENGINES,
    as_saved,
    blobs,
    calculate,
    edit,
    save,
    slow_but,
)
from xlcluster.format.stored import CellError


@pytest.mark.parametrize("engine", ENGINES)
def test_the_ten_points_settle_in_three_iterations(engine, tmp_path):
    found = calculate(save(xlcluster.example("xyz"), tmp_path), engine).agrees()
    assert [found[f"converged({number})"] for number in (1, 2, 3)] == [0, 0, 1]
    assert found["result_cluster"].tolist() == [2, 1, 2, 1, 2, 1, 2, 1, 2, 1]
    assert found["result_sse"] == pytest.approx(46.8) and "converged at iteration 3" in found["result_status"]


def test_the_irises_petals(tmp_path):
    found = calculate(save(xlcluster.example("petals"), tmp_path)).agrees()
    assert found["centroid(2)"] == pytest.approx(np.array([[1.3865, 0.2243], [3.7270, 1.1159]]), abs=1e-4)
    assert found["result_centroids"] == pytest.approx(np.array([[1.462, 0.246], [4.26, 1.326]]))
    assert found["result_sse"] == pytest.approx(14.7582) and found["result_errors"] == 0


def test_saved_values_read_in_pandas(xyz):
    where = as_saved(xyz).locate("result_cluster")
    table = pd.read_excel(xyz, where.sheet, header=where.area.top - 2).dropna(subset="Row")
    assert table["Cluster"].tolist() == xlcluster.example("xyz").labels.tolist()


@pytest.mark.parametrize("start", ["best", "kmeans++", "random", "partition", "rows:2,9,4", "column:g", "centroids"])
@pytest.mark.parametrize("layout", slow_but(["steps", "dynamic"], "steps"))
def test_every_start(start, layout, tmp_path):
    (tmp_path / "c.csv").write_text("a,b\n0,0\n3,-3\n-2,4\n")
    frame = pd.DataFrame(blobs(15), columns=["a", "b"]).assign(g=list("uvw") * 5)
    start = f"centroids:{tmp_path / 'c.csv'}" if start == "centroids" else start
    room = {"spare_rows": 3, "iterations": 8} if layout == "dynamic" else {}
    result = xlcluster.kmeans(frame, 3, start=start, layout=layout, scale="range", **room)
    found = calculate(save(result, tmp_path)).agrees()
    assert found["result_cluster"][:15].tolist() == result.labels.tolist()
    assert f"iteration {result.iterations}." in found["result_status"]


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("room", [{}, {"spare_rows": 1, "iterations": 4}], ids=["steps", "dynamic"])
def test_an_empty_cluster_is_reported_and_keeps_its_centroid(room, engine, tmp_path):
    (tmp_path / "c.csv").write_text("0,0\n500,500\n")
    result = xlcluster.kmeans(blobs(8), 2, start=f"centroids:{tmp_path / 'c.csv'}", scale="zscore", **room)
    found = calculate(save(result, tmp_path), engine).agrees()
    assert found["checks_ok"] == 1 and found["result_centroids"][1] == pytest.approx([500, 500])
    assert "was empty" in found.words("Summary")


@pytest.mark.parametrize("layout", ["steps", "dynamic"])
def test_ties_are_reported(layout, xyz, tmp_path):
    tied = calculate(save(xlcluster.kmeans([[0], [1], [2]], 2, start="rows:1,3", layout=layout), tmp_path, "t.xlsx"))
    assert tied.agrees()["result_cluster"][:3].tolist() == [1, 1, 2]
    assert "tied" in tied.words("Summary") and "tied" not in as_saved(xyz).words("Summary")


@pytest.mark.parametrize("layout", ["steps", "dynamic"])
def test_running_out_of_iterations_shows_no_result(layout, tmp_path):
    result = xlcluster.kmeans(load_iris().data, 3, start="rows:1,2,3", iterations=3, layout=layout)
    found = calculate(save(result, tmp_path)).agrees()
    assert not result.converged and found["result_converged"] == found["checks_ok"] == 0
    assert found["result_status"].startswith("NOT CONVERGED")
    assert np.isnan(found["result_cluster"]).all() and np.isnan(found["result_centroids"]).all()


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"input_data": {(2, 1): "7"}}, "text"),
        ({"input_data": {(2, 1): None}}, "cleared"),
        ({"input_start": {(4, 0): 3}}, "starting cluster"),
        ({"input_data": {(12, 0): 1}}, "outside"),
        ({"input_data": {(10, 0): "5,5"}}, "outside"),
        ({"input_data": {(2, 3): 1}}, "outside"),
        ({"input_tolerance": None}, "tolerance"),
    ],
)
def test_a_damaged_input_is_never_ok(inputs, cause, engine, xyz):
    found = calculate(edit(xyz, **inputs), engine)
    assert found["checks_ok"] == 0 and cause in found["result_status"] and np.isnan(found["result_cluster"]).all()
    assert not any(isinstance(value, CellError) for value in found.values["Summary"].values())


@pytest.mark.parametrize("start", [[1, 99], [1, None], [1, "two"], [1, 1.5]], ids=str)
def test_a_starting_row_that_is_no_row_is_never_ok(start, tmp_path):
    path = save(xlcluster.kmeans(blobs(6), 2, start="rows:1,2", lesson=True), tmp_path)
    found = calculate(edit(path, input_start=start))
    assert found["checks_ok"] == 0 and "starting row" in found["result_status"]


def test_the_trace_explains_a_row(xyz):
    found = calculate(edit(xyz, input_trace_row=10, input_trace_iteration=1)).agrees()
    assert found.column("Trace", "Squared distance") == pytest.approx([40.84, 44.4])
    assert "It went to Cluster 1" in found.words("Trace")
    assert "that holds data" in calculate(edit(xyz, input_trace_row=11)).agrees().words("Trace")
