import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.stats import zscore

import xlcluster
from tests.live import edited_live
from tests.support import ENGINES, FAST_ENGINES, blobs, calculate, change, edit, needs_libreoffice, save
from xlcluster.reference.hierarchical import LINKAGES
from xlcluster.sheets.build import build


@pytest.fixture
def farms(tmp_path):
    return save(xlcluster.example("farms"), tmp_path)


def near(figures, digits=4):
    return pytest.approx(figures, abs=10**-digits)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_eight_farms(farms, engine):
    found = calculate(farms, engine).agrees()
    overall = [140.44, 61.02, 72.03, 70.58, 113.68, 104.23, 156.63, 81.39]
    assert found.column("First look", "Multidimensional mean") == near(overall, 2)
    assert found.column("First look", "Standard deviation") == near([108.9013, 141.9340, 6.3912, 41.2576])
    labelled = [cell for cell, value in found.stored.values["Differences"].items() if value == "Mean off the diagonal"]
    assert [found.values["Differences"][row, 3] for row, _ in labelled] == near([1.2406, 1.1771, 1.2070, 1.1842])
    assert found["result_heights"] == near([0.9781, 1.2444, 1.6447, 1.7299, 2.7025, 2.8321, 2.9005])
    assert found.column("Merges", "Its members")[:4] == ["Bugry", "Prigorodnoye", "Avloga", "Ruchyi"]
    assert found["result_cluster"].tolist() == [1, 2, 2, 2, 3, 1, 4, 2]
    assert found["result_centroids"][0] == near([568.5, 312.5, 22.3, 49])
    for sheet in ("Clusters", "Merge by merge"):
        shown = {round(value, 4) for value in found.values[sheet].values() if isinstance(value, float)}
        assert shown >= {2.7775, 2.7025, 3.8934, 3.9036, 2.8321, 4.1990}


@pytest.mark.parametrize(
    ("inputs", "clusters"),
    [({"input_threshold": 0}, 8), ({"input_threshold": 1.5}, 6), ({"input_threshold": 9}, 1), ({"input_k": 2}, 2)],
)
def test_the_cut_is_live(farms, inputs, clusters):
    assert calculate(edit(farms, **inputs)).agrees()["result_cluster"].max() == clusters


@pytest.mark.parametrize(
    "inputs", [{"input_threshold": "high"}, {"input_threshold": None}, {"input_k": 2.5}, {"input_k": 9}]
)
def test_a_bad_cut_fails_a_check(farms, inputs):
    found = calculate(edit(farms, **inputs))
    assert found["checks_ok"] == 0 and "threshold" in found["result_status"]


@pytest.mark.parametrize("engine", FAST_ENGINES)
@pytest.mark.parametrize("linkage", LINKAGES)
def test_heights_equal_scipy_before_and_after_an_edit(linkage, engine, tmp_path):
    points = blobs(14, 3)
    path = save(xlcluster.hierarchical(points, linkage=linkage), tmp_path)
    for _ in range(2):
        found = calculate(path, engine).agrees()
        assert found["result_heights"] == pytest.approx(scipy_linkage(zscore(points), linkage)[:, 2], rel=1e-9)
        points[2, 1] = 11
        path = edit(path, input_data={(2, 1): 11}, input_merge_shown=9)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("points", "linkage"), [([[1], [4]], "ward"), ([[0], [1], [2], [2], [3]], "average")])
def test_two_rows_duplicates_and_ties(points, linkage, engine, tmp_path):
    found = calculate(save(xlcluster.hierarchical(points, linkage=linkage), tmp_path), engine).agrees()
    assert found["checks_ok"] == 1 and ("pairs tied" in found.words("Summary")) == (len(points) > 2)


@pytest.mark.parametrize(("sheet", "function"), [("Distances", "SUMXMY2"), ("Search", "MINIFS"), ("Search", "INDEX")])
@pytest.mark.parametrize("kind", [float, str], ids=["a number", "a blank"])
def test_a_cleared_cell_of_the_search_is_never_wrong_and_ok(farms, sheet, function, kind):
    before = calculate(farms)
    cells = [cell for cell, formula in before.stored.formulas[sheet].items() if function in formula]
    cells = [cell for cell in cells if isinstance(before.values[sheet][cell], kind)]
    for row, column in cells[:: len(cells) // 3]:
        cleared = change(farms, lambda book, at=(row + 1, column + 1): setattr(book[sheet].cell(*at), "value", None))
        found = calculate(cleared)
        # A blank on the distances sheet stands for a group that nothing looks up any more.
        if (sheet, kind) == ("Distances", str):
            assert found["result_heights"] == pytest.approx(before["result_heights"])
        else:
            assert found["checks_ok"] == 0


def test_an_inversion_is_reported(tmp_path):
    found = calculate(save(xlcluster.hierarchical([[0, 0], [2, 0], [1, 1.8]], scale="none", threshold=1.9), tmp_path))
    assert found.agrees()["result_heights"] == near([2, 1.8]) and "inversion" in found.words("Summary")
    assert found["result_cluster"].tolist() == [1, 2, 3]


def test_no_branches_cross_even_with_inversions():
    result = xlcluster.hierarchical(np.random.default_rng(0).normal(size=(40, 5)))
    assert (np.diff(result.heights) < 0).any()
    sheet = build(result.recipe.plan, result.recipe.inputs).book.sheets[0]
    line = next(chart for chart, _ in sheet.charts if chart.kind == "tree").series[0]
    x, y = (np.r_[block.array, np.nan].reshape(-1, 5) for block in (line.x, line.y))
    legs = [(x[i, end], y[i, end], y[i, 1]) for i in range(39) for end in (0, 3)]
    assert all(low <= high for _, low, high in legs)
    for left, right, height in zip(x[:, 1], x[:, 2], y[:, 1], strict=True):
        assert not [leg for leg in legs if left < leg[0] < right and leg[1] < height < leg[2]]


def test_300_rows_take_at_most_700000_formulas():
    recipe = xlcluster.hierarchical(blobs(300, 4)).recipe
    blocks = [block for block in build(recipe.plan, recipe.inputs).book.blocks() if block.role == "formula"]
    assert sum(block.values.size - sum(block.first_rows or ()) for block in blocks) <= 700_000


@needs_libreoffice
def test_the_merges_follow_an_edit_in_an_open_libreoffice(tmp_path):
    points = blobs(110, 2)
    path = xlcluster.hierarchical(points, linkage="average").save(tmp_path / "tree.xlsx")
    points[0, 0] = 9
    (heights,) = edited_live(path, [[("type", "input_data", 0, 0, 9)]], ["result_heights"])[0]
    assert np.ravel(heights) == pytest.approx(scipy_linkage(zscore(points), "average")[:, 2], rel=1e-9)
