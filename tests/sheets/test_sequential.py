import numpy as np
import pytest

import xlcluster
from tests.live import edited_live
from tests.support import (
    ENGINES,
    FAST_ENGINES,
    blobs,
    calculate,
    edit,
    needs_libreoffice,
    save,
)

# Pass 1: each customer's distances, the cluster joined, and where its centroid goes.
FIRST_PASS = {
    2: ([2.2361, 12.2066], 1, [2.5, 3]),
    3: ([6.1033, 7.2111], 1, [3.6667, 4.6667]),
    4: ([6.2893, 5], 2, [8.5, 12]),
    6: ([7.5425, 2.0616], 2, [8.6667, 11.3333]),
    7: ([5.4671, 2.8674], 2, [8.25, 10.75]),
}


def near(figures):
    return pytest.approx(figures, abs=1e-4)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seven_customers(engine, tmp_path):
    found = calculate(save(xlcluster.example("customers"), tmp_path), engine).agrees()
    for customer, (distances, joins, centroid) in FIRST_PASS.items():
        assert found["distance(1)"][customer - 1] == near(distances)
        assert found["cluster(1)"][customer - 1] == joins
        assert found[f"running_centroid(1,{joins})"][customer] == near(centroid)
    assert found["distance(2)"][2] == near([4.0689, 3.5532])
    assert found["running_centroid(2,1)"][3] == near([2.5, 3])
    assert found["running_centroid(2,2)"][3] == near([7.8, 10.2])
    assert "converged at pass 3" in found["result_status"]


def test_new_data_and_starting_rows_give_the_second_table(tmp_path):
    points = [[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]]
    path = save(xlcluster.example("customers"), tmp_path)
    found = calculate(edit(path, input_data=points, input_start=[1, 4])).agrees()
    assert found["result_centroids"].ravel() == pytest.approx([1.25, 1.5, 3.9, 5.1])
    assert found["result_sse"] == pytest.approx(8.525)
    assert calculate(edit(path, input_start=[4, 4]))["checks_ok"] == 0


def test_the_trace_shows_the_centroids_that_a_row_met(tmp_path):
    path = save(xlcluster.example("customers", lesson=False), tmp_path)
    found = calculate(edit(path, input_trace_row=4, input_trace_iteration=1)).agrees()
    assert found.column("Trace", "Distance") == near([6.2893, 5])


@needs_libreoffice
def test_a_chain_of_2000_rows_follows_an_edit_in_an_open_libreoffice(tmp_path):
    points = blobs(2000, seed=5)
    path = xlcluster.sequential(points, 3, start="rows:1,2,3").save(tmp_path / "long.xlsx")
    points[3, 0] = 2.5
    [(labels, ok)] = edited_live(path, [[("type", "input_data", 3, 0, 2.5)]], ["result_cluster", "checks_ok"])
    assert ok == [[1]]
    assert np.ravel(labels).tolist() == xlcluster.sequential(points, 3, start="rows:1,2,3").labels.tolist()


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_more_clusters_than_one_choose_takes(engine, tmp_path):
    result = xlcluster.sequential(blobs(40), 33, lesson=True)
    found = calculate(save(result, tmp_path), engine).agrees()
    assert found["checks_ok"] == 1 and found["result_cluster"].tolist() == result.labels.tolist()
