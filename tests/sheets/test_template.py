"""The blank workbook that a table is pasted into."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler

from tests.live import edited_live, office
from tests.support import (
    FAST_ENGINES,
    blobs,
    calculate,
    cells_of,
    edit,
    needs_libreoffice,
    save,
)
from xlcluster.examples.template import template
from xlcluster.format.inputs import Inputs
from xlcluster.language import Language

TABLE = [["Shop", "Visits", "Spend"], ["A", 5.1, 2], ["B", 4.9, 3], ["C", 6, 9], ["D", 6.5, 8]]


def small_template():
    """The same workbook with less room, which is much quicker to edit and calculate."""
    plan = template(Language("en"))
    inputs = Inputs({**plan.inputs, "input_data": plan.inputs["input_data"][:45]})
    return replace(plan, settings=replace(plan.settings, rows=45, iterations=8), inputs=inputs)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return save(small_template(), tmp_path_factory.mktemp("template"))


def expected_clusters(values, count):
    """Z-scores, then k-means from the rows that are farthest from the mean and from each other."""
    points = StandardScaler().fit_transform(values)
    chosen = [((points - points.mean(axis=0)) ** 2).sum(axis=1).argmax()]
    while len(chosen) < count:
        chosen.append(((points[:, None] - points[chosen]) ** 2).sum(axis=2).min(axis=1).argmax())
    return (KMeans(count, init=points[chosen], n_init=1, tol=0).fit(points).labels_ + 1).tolist()


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_an_empty_template_shows_guidance_and_no_errors(small, engine):
    found = calculate(small, engine).agrees()
    assert found["result_status"].startswith("Paste your table") and found["checks_ok"] == 0


@pytest.mark.parametrize(
    ("corner", "table", "status"),
    [
        ("input_name_heading", TABLE, "OK"),
        ("input_variables", [row[1:] for row in TABLE], "OK"),
        ("input_name_heading", [["Id", "x"], [7, 1.5], [8, 2], [11, 9]], "OK"),
        ("input_name_heading", TABLE[1:], "headings"),
        ("input_variables", [row[1:] for row in TABLE[1:]], "headings"),
        ("input_name_heading", [row[1:] for row in TABLE], "column"),
        ("input_variables", TABLE, "text"),
        ("input_names", TABLE, "text"),
    ],
    ids=["whole", "no names", "ids", "no headings", "numbers only", "one left", "one right", "one down"],
)
def test_a_table_pasted_in_the_wrong_place_loses_nothing_silently(small, corner, table, status):
    found = calculate(edit(small, input_clusters=["a", "b"], **{corner: table}))
    assert status in found["result_status"] and found["checks_ok"] == (status == "OK")


def test_no_cell_for_pasting_turns_numbers_into_text(small):
    workbook = openpyxl.load_workbook(small)
    for name in ("input_name_heading", "input_variables", "input_names", "input_data"):
        assert "@" not in {cell.number_format for row in cells_of(workbook, name) for cell in row}, name


@pytest.mark.parametrize(("rows", "variables", "k"), [(5, 1, 2), (40, 3, 4)])
def test_a_table_pasted_into_the_template(small, rows, variables, k):
    values = blobs(rows, variables, k, seed=rows) * np.arange(1, variables + 1)
    found = calculate(edit(small, input_data=values.tolist(), input_clusters=list("ABCD"[:k]))).agrees()
    assert found["result_cluster"][:rows].tolist() == expected_clusters(values, k)


@pytest.mark.slow
@needs_libreoffice
def test_the_whole_template_filled_to_the_brim_in_an_open_libreoffice(tmp_path):
    values = blobs(500, 10, 8, seed=500) * np.arange(1, 11)
    pasting = [("paste", "input_data", values), ("paste", "input_clusters", [[name] for name in "ABCDEFGH"])]
    path = save(template(Language("en")), tmp_path)
    [(labels, ok)] = edited_live(path, [pasting], ["result_cluster", "checks_ok"])
    assert ok == [[1]] and np.ravel(labels).tolist() == expected_clusters(values, 8)


@pytest.mark.slow
@needs_libreoffice
def test_silhouettes_follow_pasted_names_and_survive_a_hard_recalculation(tmp_path):
    values = blobs(20, 2, 3)
    do = office()
    do("open", save(template(Language("en")), tmp_path))
    do("paste", "input_data", values)
    do("paste", "input_clusters", [["A"], ["B"], ["C"]])
    do("recalculate")
    found = [do("read", "result_silhouette")]
    do("recalculate_hard")
    found.append(do("read", "result_silhouette"))
    do("close")
    expected = silhouette_score(StandardScaler().fit_transform(values), expected_clusters(values, 3))
    assert np.ravel(found).tolist() == pytest.approx([expected, expected])
