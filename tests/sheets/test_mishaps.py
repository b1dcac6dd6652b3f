"""What users do to a workbook either leaves it right or turns its status red."""

import numpy as np
import pandas as pd
import pytest

import xlcluster
from tests.live import edited_live, office
from tests.sheets.methods import METHODS, WITH_REVIEW
from tests.support import (
    as_saved,
    blobs,
    calculate,
    needs_libreoffice,
    save,
    slow_but,
    type_over,
)
from xlcluster.notation.addresses import address, around

FRAME = pd.DataFrame(blobs(10, 3, seed=2), list("ABCDEFGHIJ"), list("xyz"))
OTHER_STARTS = ("random", "partition", "rows:1,2,3,4,5")


def spelled(sheet, top, left, bottom, right):
    """As LibreOffice names a range."""
    return f"'{sheet}'.{address(top, left)}:{address(bottom, right)}"


def whole_rows(found, name):
    """The rows of those cells, from the first column on."""
    sheet, area = found.locate(name)
    return spelled(sheet, area.top, 0, area.bottom, area.right)


def results_table(found):
    """Its rows, without their headings."""
    parts = [area for entry, (sheet, area) in found.document.map.now.items() if sheet == "Results" and entry.axes]
    return around(area for area in parts if area.height == found.settings.rows)


def mishaps(found):
    top, left, bottom, _ = found.locate("input_data").area
    results = results_table(found)
    third = f"Data.{address(top + 2, left)}"
    under = f"Data.{address(bottom + 1, left)}"
    return {
        "a data row deleted": [("delete_row", "Data", top + 3)],
        "a working row deleted": [("delete_row", "Iteration 2", found.locate("cluster(2)").area.top + 3)],
        "a result row deleted": [("delete_row", "Results", results.top + 3)],
        "a row inserted above": [("insert_row", "Data", top), ("type", f"Data.{address(top, left)}", 0, 0, 50)],
        "a row inserted within": [("insert_row", "Data", top + 2), ("type", third, 0, 0, 50)],
        "a row inserted below": [("insert_row", "Data", bottom + 1), ("type", under, 0, 0, 50)],
        "a column inserted": [("insert_column", "Data", left + 1)],
        "a cell cut away": [("move", third, 20, top + 2), ("type", third, 0, 0, 9)],
        "a result's row number typed over": [("type", f"Results.{address(results.top, 0)}", 0, 0, 2)],
        "a result typed over": [("type", "result_cluster", 0, 0, 1)],
    }


@needs_libreoffice
@pytest.mark.parametrize("scale", slow_but(["none", "zscore"], "none"))
def test_mishaps_in_an_open_libreoffice_are_never_ok(scale, tmp_path):
    path = save(xlcluster.kmeans(FRAME, 2, start="rows:2,1", scale=scale), tmp_path)
    saved = as_saved(path)
    scripts = mishaps(saved)
    sorting = ("sort", whole_rows(saved, "input_data"), saved.locate("input_data").area.left)
    harmless = [sorting, ("delete_row", "Data", 25)]
    found = edited_live(path, [*scripts.values(), harmless], ["checks_ok"], saved_as=tmp_path / "sorted.xlsx")
    assert dict(zip([*scripts, "sorted"], np.ravel(found), strict=True)) == dict.fromkeys(scripts, 0) | {"sorted": 1}
    assert xlcluster.verify(tmp_path / "sorted.xlsx").differences[:3] == []


@needs_libreoffice
@pytest.mark.parametrize(("method", "rows"), [("kmeans", 6000), ("sequential", 1100), ("choose_k", 30)])
def test_a_row_cut_away_and_typed_anew_is_never_ok_where_formulas_read_the_data_itself(method, rows, tmp_path):
    points = blobs(rows)
    path = save(getattr(xlcluster, method)(points, 3, scale="none"), tmp_path)
    saved = as_saved(path)
    top, left, _, right = saved.locate("input_data").area
    row = spelled("Data", top + 2, left, top + 2, right)
    retyped = ("paste", row, [(points[2] + 0.01).tolist()])
    found = edited_live(path, [[retyped], [("move", row, 20, top + 2), retyped]], ["checks_ok", "result_status"])
    assert not saved.settings.scaled and [ok for ok, _ in found] == [[[1]], [[0]]]
    assert "cut and pasted" in found[1][1][0][0]


@needs_libreoffice
def test_sorting_the_results_keeps_each_row_with_its_cluster(xyz):
    saved = as_saved(xyz)
    table = results_table(saved)
    cluster = next(column for (_, column), value in saved.sheet("Results").items() if value == "Cluster")
    rows = spelled("Results", *table)
    (before, _), (after, ok) = edited_live(xyz, [[], [("sort", rows, cluster)]], [rows, "checks_ok"])
    assert ok == [[1]] and [row[0] for row in after] != [row[0] for row in before]
    assert after == [pytest.approx(row) for row in sorted(before, key=lambda row: row[cluster])]


@needs_libreoffice
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("steps", {}),
        *(pytest.param("steps", {"start": start}, marks=pytest.mark.slow) for start in OTHER_STARTS),
        ("kmedoids", {}),
        ("dynamic", {}),
        ("hierarchical", {}),
        ("choose-k", {}),
    ],
    ids=str,
)
def test_sorting_whole_rows_never_moves_a_name_to_other_rows(method, options, tmp_path):
    frame = pd.DataFrame(blobs(25, 2, 5, seed=4), [f"shopper {row}" for row in range(25)], ["income", "score"])
    path = save(METHODS[method](frame, 5, **options), tmp_path)
    saved = as_saved(path)
    score = saved.locate("input_data").area.right
    scripts = [[], *([("sort", whole_rows(saved, "input_data"), score, is_rising)] for is_rising in (True, False))]
    clusters = "result_cluster_k_5" if method == "choose-k" else "result_cluster"
    found = edited_live(path, scripts, ["input_names", clusters, "checks_ok"])
    orders = {tuple(np.ravel(names)) for names, _, _ in found}
    memberships = [sorted(zip(names, labels, strict=True)) for names, labels, _ in found]
    assert len(orders) == 3 and [ok for *_, ok in found] == [[[1]]] * 3
    assert memberships[0] == memberships[1] == memberships[2]


@needs_libreoffice
@pytest.mark.parametrize("lesson", slow_but([False, True], True))
@pytest.mark.parametrize("method", slow_but(METHODS, "steps", "hierarchical"))
def test_a_formula_typed_over_with_its_own_value_turns_the_status_red(method, lesson, tmp_path):
    """In every block that has a meaning or a result's name, of every round."""
    more = {"iterations": 3} if method in ("steps", "dynamic", "two-columns", "sequential") else {}
    path = save(METHODS[method](FRAME[:6], 2, scale="zscore", lesson=lesson, **more), tmp_path)
    saved = as_saved(path)
    do = office()
    do("open", path)
    unnoticed = []
    tried = 0
    for entry, (sheet, area) in saved.document.map.now.items():
        cell = area.bottom, area.left
        is_wanted = entry.meaning or (entry.name.startswith("result_") and entry.name != "result_status")
        if is_wanted and cell in saved.stored.formulas[sheet]:
            tried += 1
            do("type", spelled(sheet, *cell, *cell), 0, 0, saved.stored.values[sheet][cell] or 0)
            if do("read", "checks_ok") != [[0]] or do("read", "result_status")[0][0].startswith("OK"):
                unnoticed.append(entry.meaning or entry.name)
            do("undo")
            assert do("read", "checks_ok") == [[1]]
    do("close")
    assert tried > 10 and unnoticed == []


@pytest.mark.parametrize("block", ["distance(2)", "result_sse"])
def test_a_typed_number_turns_the_status_red_in_formulas_too(block, tmp_path):
    path = save(xlcluster.kmeans(blobs(4, 1), 2, iterations=2, lesson=True), tmp_path)
    saved = as_saved(path)
    sheet, (top, left, *_) = saved.locate(block)
    found = calculate(type_over(path, sheet, (top, left), saved.stored.values[sheet][top, left]), "formulas")
    assert found["checks_ok"] == 0 and "typed over" in found["result_status"]


@pytest.mark.parametrize("block", ["distance(2)", "nearest(2)", "centroid(2)"])
@pytest.mark.parametrize("value", [None, "text"])
def test_a_working_cell_that_is_cleared_or_holds_text_is_never_ok(block, value, xyz):
    sheet, (top, left, *_) = as_saved(xyz).locate(block)
    assert calculate(type_over(xyz, sheet, (top, left), value))["checks_ok"] == 0


@needs_libreoffice
@pytest.mark.parametrize("method", slow_but(WITH_REVIEW, "dynamic", "two-columns"))
def test_recalculate_hard_straight_after_opening(method, tmp_path):
    """With a few hundred rows LibreOffice calculates in threads, which merely converting a file does not show."""
    more = {"spare_rows": None, "iterations": None, "layout": "dynamic"} if method in ("dynamic", "two-columns") else {}
    result = WITH_REVIEW[method](blobs(200 if method in ("hierarchical", "kmedoids") else 300, 4, seed=1), 3, **more)
    name = "result_sse_by_k" if method == "choose-k" else "result_sse"
    [(ok, sse)] = edited_live(result.save(tmp_path / "book.xlsx"), [[("recalculate_hard",)]], ["checks_ok", name])
    assert ok == [[1]]
    assert np.ravel(sse) == pytest.approx(result.sse_by_k if method == "choose-k" else result.sse)
