import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

import xlcluster
from tests.excel_rules import check_workbook
from tests.support import ENGINES, FAST_ENGINES, LIBREOFFICE, ROOT, blobs, calculate, edit, save
from xlcluster.audit.stored import CellError

POINTS = blobs(12)


@pytest.fixture
def book(tmp_path):
    return save(xlcluster.kmeans(POINTS, 3, start="rows:1,2,5", spare_rows=4, iterations=6), tmp_path)


@pytest.fixture
def template(tmp_path):
    (tmp_path / "template.xlsx").write_bytes((ROOT / "templates" / "kmeans-en.xlsx").read_bytes())
    return tmp_path / "template.xlsx"


def fitted(points, start):
    return KMeans(len(start), init=start, n_init=1, tol=0).fit(points).labels_


def farthest_first(points, count):
    chosen = [((points - points.mean(axis=0)) ** 2).sum(axis=1).argmax()]
    while len(chosen) < count:
        chosen.append(((points[:, None] - points[chosen]) ** 2).sum(axis=2).min(axis=1).argmax())
    return points[chosen]


@pytest.mark.parametrize("engine", ENGINES)
def test_rows_and_clusters_come_and_go(book, engine):
    data = {(3, 0): None, (3, 1): None, (13, 0): 20, (13, 1): 21, (14, 0): 22, (14, 1): 19}
    inputs = {"input_clusters": {(1, 0): None, (5, 0): "far*"}, "input_start": {(5, 0): 15, (5, 1): 15}}
    found = calculate(edit(book, input_data=data, input_chart_x="Column 2", input_chart_iteration=1, **inputs), engine)
    points = np.vstack([np.delete(POINTS, 3, axis=0), [[20, 21], [22, 19]]])
    labels = found.agrees()["result_cluster"]
    assert np.flatnonzero(np.isnan(labels)).tolist() == [3, 12, 15]
    expected = np.array([1, 3, 6])[fitted(points, [POINTS[0], POINTS[4], [15, 15]])]
    assert labels[~np.isnan(labels)].tolist() == expected.tolist() and "far*" in found.words("Summary")


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"input_data": {(13, 0): 1}}, "partly filled"),
        ({"input_data": {(13, 0): "x", (13, 1): "y"}}, "text"),
        ({"outside_data": {(300, 1): 1}}, "no room"),
        ({"outside_data": {(2, 5): 1}}, "no room"),
        ({"input_start": {(0, 1): None}}, "starting centroid"),
        ({"input_clusters": [None, " ", None]}, "name at least one"),
        ({"input_scale": "other"}, "pick a scaling"),
    ],
)
def test_what_cannot_be_used_fails_a_check_with_a_message(book, inputs, cause):
    found = calculate(edit(book, **inputs))
    assert found["checks_ok"] == 0 and cause in found["result_status"] and np.isnan(found["result_cluster"]).all()


def test_large_data_gets_this_layout_and_says_so():
    recipe = xlcluster.kmeans(blobs(6000), 3).recipe
    assert recipe.plan.method == "dynamic" and "terminal.chose_dynamic" in [
        note.key for note in recipe.provenance.notes
    ]


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_an_empty_template_shows_guidance_and_no_errors(template, engine):
    check_workbook(template)
    found = calculate(template, engine).agrees()
    assert found["result_status"].startswith("Paste your table") and found["checks_ok"] == 0
    shown = [value for sheet, cells in found.values.items() if sheet != "Chart data" for value in cells.values()]
    assert not any(isinstance(value, CellError) for value in shown)


@pytest.mark.parametrize(
    ("inputs", "status"),
    [
        ({"input_variables": [[1.5, 2]]}, "headings"),
        ({"input_names": [5.1, 4.9, 6]}, "Name column"),
        ({"input_names": [7, 8, 11]}, "OK"),
    ],
)
def test_a_table_pasted_in_the_wrong_place_loses_nothing_silently(template, inputs, status):
    pasted = edit(template, input_data=POINTS[:3].tolist(), input_clusters=["a", "b"], **inputs)
    assert status in calculate(pasted).agrees()["result_status"]


@pytest.mark.parametrize(
    ("rows", "variables", "k", "engine"),
    [
        (5, 1, 2, "formualizer"),
        (40, 3, 4, "formualizer"),
        pytest.param(500, 10, 8, "libreoffice", marks=LIBREOFFICE.marks),
    ],
)
def test_a_table_pasted_into_the_template(template, rows, variables, k, engine):
    values = blobs(rows, variables, k, seed=rows) * np.arange(1, variables + 1)
    pasted = edit(template, input_data=values.tolist(), input_clusters=list("ABCDEFGH"[:k]), input_scale="z-scores")
    found, points = calculate(pasted, engine).agrees(), StandardScaler().fit_transform(values)
    assert found["result_cluster"][:rows].tolist() == (fitted(points, farthest_first(points, k)) + 1).tolist()
