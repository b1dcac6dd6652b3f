import numpy as np
import pytest
from sklearn.cluster import KMeans

import xlcluster
from tests.sheets.methods import METHODS
from tests.support import AGAIN_IN_BOTH, AGAIN_IN_LIBREOFFICE, FAST_ENGINES, as_saved, blobs, calculate, edit, save
from xlcluster.notation.formulas import references

POINTS = blobs(12)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    result = xlcluster.kmeans(POINTS, 3, start="rows:1,2,5", spare_rows=4, iterations=6)
    return save(result, tmp_path_factory.mktemp("dynamic"))


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_rows_and_clusters_come_and_go(book, engine):
    edited = edit(
        book,
        input_data={(3, 0): None, (3, 1): None, (13, 0): 20, (13, 1): 21, (14, 0): 22, (14, 1): 19},
        input_clusters={(1, 0): None, (5, 0): "far*"},
        input_start={(5, 0): 15, (5, 1): 15},
        input_chart_x="Column 2",
        input_chart_iteration=1,
    )
    found = calculate(edited, engine).agrees()
    labels = found["result_cluster"]
    assert np.flatnonzero(np.isnan(labels)).tolist() == [3, 12, 15]
    points = np.vstack([np.delete(POINTS, 3, axis=0), [[20, 21], [22, 19]]])
    fit = KMeans(3, init=[POINTS[0], POINTS[4], [15, 15]], n_init=1, tol=0).fit(points)
    assert labels[~np.isnan(labels)].tolist() == np.array([1, 3, 6])[fit.labels_].tolist()
    assert "far*" in found.words("Summary")


def test_rows_and_clusters_come_and_go_in_the_form_for_large_tables(tmp_path):
    path = save(METHODS["two-columns"](POINTS, 3), tmp_path)
    data = {(3, 0): None, (3, 1): None, (13, 0): 20, (13, 1): 21}
    found = calculate(edit(path, input_data=data, input_clusters={(0, 0): None})).agrees()
    labels = found["result_cluster"]
    assert np.flatnonzero(np.isnan(labels)).tolist() == [3, 12] and set(labels[~np.isnan(labels)]) == {2, 3}


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"input_data": {(13, 0): 1}}, "partly filled"),
        ({"input_data": {(13, 0): "x", (13, 1): "y"}}, "text"),
        ({"input_data": {(300, 0): 1}}, "no room"),
        ({"input_data": {(1, 4): 1}}, "no room"),
        ({"input_start": {(0, 1): None}}, "starting centroid"),
        ({"input_clusters": [None, " ", None]}, "name at least one"),
        ({"input_scale": "other"}, "pick a scaling"),
    ],
)
def test_what_cannot_be_used_fails_a_check_with_a_message(book, inputs, cause):
    found = calculate(edit(book, **inputs))
    assert found["checks_ok"] == 0 and cause in found["result_status"] and np.isnan(found["result_cluster"]).all()


def test_once_it_has_converged_an_iteration_measures_nothing(book):
    found = calculate(book).agrees()
    assert found["converged(5)"] == 1 and np.isnan(found["distance(6)"]).all()
    assert found["cluster(6)"][:12].tolist() == found["cluster(5)"][:12].tolist()


def test_no_row_of_the_working_waits_for_the_checks(book):
    """A gate in every cell is slow, and LibreOffice's threads can read it too early."""
    found = as_saved(book)
    sheet = found.locate("cluster(1)").sheet
    by_row = [entry for entry in found.document.map.entries if entry.sheet == sheet and entry.axes.startswith("point")]
    read = {cells.sheet for entry in by_row for cells in references(entry.content, sheet)}
    assert found.locate("point").sheet in read and found.locate("checks_ok").sheet not in read


def test_large_data_gets_this_layout_with_two_columns_an_iteration_and_says_so():
    plan = xlcluster.kmeans(blobs(6000), 3).plan
    assert (plan.settings.layout, plan.settings.distance_columns) == ("dynamic", False)
    assert "terminal.chose_dynamic" in [note.key for note in plan.notes]


def test_a_large_run_that_was_slow_to_settle_has_room_to_settle_again_on_more_rows():
    random = np.random.default_rng(1)
    points = random.normal(size=(6500, 3))
    slow = xlcluster.kmeans(points[:6000], 5, scale="none").plan
    again = xlcluster.kmeans(points, 5, scale="none", start=slow.inputs["input_start"])
    assert 8 < again.iterations <= slow.settings.iterations
    apart = points[:6000] + 30 * random.integers(2, size=(6000, 1))
    assert xlcluster.kmeans(apart, 2, scale="none", layout="dynamic").plan.settings.iterations == 5


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_rows_come_and_go_in_a_large_table_that_has_no_scaled_sheet(engine, tmp_path):
    points = blobs(1200, 4, 3)
    asked_for = xlcluster.kmeans(points, 3, scale="none", layout="dynamic")
    result = xlcluster.kmeans(points, 3, scale="none", iterations=20)
    assert asked_for.plan.settings.scaled and not result.plan.settings.scaled
    path = save(result, tmp_path)
    calculate(path, engine).agrees()
    data = {(row, column): value for row, value in ((0, None), (1210, 20)) for column in range(4)}
    found = calculate(edit(path, input_data=data, input_chart_x="Column 2"), engine).agrees()
    labels = found["result_cluster"]
    fit = KMeans(3, init=found["input_start"], n_init=1, tol=0).fit(np.vstack([points[1:], [20] * 4]))
    assert labels[~np.isnan(labels)].tolist() == (fit.labels_ + 1).tolist()


@pytest.mark.parametrize("rows", [40, 400, 1200])
def test_no_formula_of_the_working_is_much_over_200_characters(rows, tmp_path):
    """For 4 variables and 4 clusters."""
    found = as_saved(xlcluster.kmeans(blobs(rows, 4, 4), 4, layout="dynamic").save(tmp_path / "book.xlsx"))
    assert found.settings.distance_columns == (rows == 40)
    longest = max(found.stored.formulas[found.locate("cluster(1)").sheet].values(), key=len)
    assert len(longest) <= 215, longest


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_the_trace_reaches_more_iterations_than_one_choose_takes(engine, tmp_path):
    path = save(xlcluster.kmeans(POINTS, 2, spare_rows=0, iterations=63), tmp_path)
    found = calculate(edit(path, input_trace_iteration=62), engine).agrees()
    assert "because that centroid was the nearest" in found.words("Trace")
