"""The tree, its cut and its schedule, in both layouts: up to 12 rows matrix by matrix, and above that by a search."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score

import xlcluster
from tests.live import edited_live
from tests.support import (
    AGAIN_IN_LIBREOFFICE,
    LIBREOFFICE,
    as_saved,
    blobs,
    calculate,
    edit,
    needs_libreoffice,
    save,
    slow_but,
    type_over,
)
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.notation.formulas import references

STEPS = 7
SEARCH = 16
NO_DROP_DOWN = 61
LAYOUTS = [STEPS, SEARCH]
SIX = [[9.6, 28], [8.4, 31], [2.4, 42], [18.2, 38], [3.9, 25], [6.4, 41]]


def ratings(rows, seed=0):
    """Full of ties, and of equal rows."""
    return np.random.default_rng(seed).integers(1, 5, (rows, 3)).astype(float)


def with_first_cell(data, value):
    edited = data.copy()
    edited[0, 0] = value
    return edited


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """For each layout, a table and its workbook."""
    folder = tmp_path_factory.mktemp("trees")
    tables = {rows: blobs(rows, 3, seed=rows) for rows in LAYOUTS}
    return {rows: (data, save(xlcluster.hierarchical(data), folder, f"{rows}.xlsx")) for rows, data in tables.items()}


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("rows", LAYOUTS)
@pytest.mark.parametrize("method", LINKAGES)
def test_the_drop_down_and_an_edit_give_scipys_tree(method, rows, engine, written):
    data, path = written[rows]
    found = calculate(edit(path, input_linkage=method, input_data={(0, 0): 9.5}), engine).agrees()
    data = with_first_cell(data, 9.5)
    tree = linkage(data, method)
    assert found["checks_ok"] == 1
    assert found["result_heights"] == pytest.approx(tree[:, 2])
    assert found["result_cophenetic"] == pytest.approx(cophenet(tree, pdist(data))[0])


@pytest.mark.parametrize("method", slow_but(["ward", "median", "average", "complete"], "median", "average"))
def test_a_table_too_large_for_the_drop_down_gives_scipys_tree(method, tmp_path):
    data = blobs(NO_DROP_DOWN, 3)
    path = save(xlcluster.hierarchical(data, 3, linkage=method), tmp_path)
    found = calculate(edit(path, input_data={(0, 0): 9.5})).agrees()
    assert found["result_heights"] == pytest.approx(linkage(with_first_cell(data, 9.5), method)[:, 2])
    assert "input_linkage" not in found.stored.names


@pytest.mark.slow
@pytest.mark.parametrize("rows", [5, 13])
def test_the_formulas_engine_agrees_on_a_table_with_ties(rows, tmp_path):
    path = save(xlcluster.hierarchical(ratings(rows, seed=13), linkage="average", lesson=True), tmp_path)
    assert calculate(path, "formulas").agrees()["checks_ok"] == 1


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("rows", [12, 30])
@pytest.mark.parametrize("method", slow_but(["ward", "median", "single"], "ward", "single"))
def test_ties_are_broken_as_in_numpy_and_reported(method, rows, engine, tmp_path):
    found = calculate(save(xlcluster.hierarchical(ratings(rows), linkage=method), tmp_path), engine).agrees()
    assert "pairs tied" in found.words("Summary")


def test_on_the_steps_the_first_tied_pair_of_the_matrix_merges(tmp_path):
    found = calculate(save(xlcluster.hierarchical([[20], [10], [11], [21], [40]]), tmp_path))
    assert (found["older"][:2].tolist(), found["younger"][:2].tolist()) == ([2, 1], [3, 4])


@pytest.mark.parametrize("method", LINKAGES)
def test_the_order_of_the_rows_changes_no_cluster_even_with_ties(method):
    data = ratings(80)
    order = np.random.default_rng(1).permutation(len(data))
    before, after = (xlcluster.hierarchical(rows, 5, linkage=method, scale="zscore") for rows in (data, data[order]))
    assert after.labels.tolist() == before.labels[order].tolist()
    assert after.heights == pytest.approx(before.heights)


@pytest.mark.parametrize("data", [blobs(STEPS, 3), ratings(30)], ids=["steps", "ties"])
def test_a_name_stays_with_its_rows_when_the_data_is_sorted(data, tmp_path):
    path = edit(save(xlcluster.hierarchical(data, 3), tmp_path), input_clusters=["low", "middle", "high"])
    order = np.argsort(-data[:, 2], kind="stable")
    before = calculate(path).agrees()
    after = calculate(edit(path, input_data=data[order].tolist())).agrees()
    assert after["result_cluster"].tolist() == before["result_cluster"][order].tolist()
    assert {"low", "middle", "high"} <= set(after.sheet("Results").values())


@pytest.mark.parametrize(("rows", "centres"), [(10, 3), (40, 5)])
def test_with_no_cut_given_the_highest_pseudo_f_is_taken_and_stated(rows, centres, tmp_path):
    data = blobs(rows, 4, centres, seed=2)
    tree = linkage(data, "ward")
    most = min(10, rows // 2)
    scores = {k: calinski_harabasz_score(data, fcluster(tree, k, "maxclust")) for k in range(2, most + 1)}
    best = max(scores, key=scores.get)
    found = calculate(save(xlcluster.hierarchical(data, scale="none"), tmp_path)).agrees()
    assert best > 2
    assert adjusted_rand_score(found["result_cluster"], fcluster(tree, best, "maxclust")) == 1
    assert found["pseudo_f"][rows - best - 1] == pytest.approx(scores[best])
    assert f"Clusters: {best}, the cut with the highest pseudo-F for k up to {most}" in found["result_status"]


@pytest.mark.parametrize(
    ("data", "clusters"), [([[1], [2]], 1), ([[3, 3]] * 5, 1), ([[0], [0], [5], [5], [9], [9], [9], [9]], 3)]
)
def test_the_automatic_cut_where_the_pseudo_f_is_not_a_number(data, clusters, tmp_path):
    found = calculate(save(xlcluster.hierarchical(data), tmp_path)).agrees()
    assert (found["checks_ok"], found["result_cluster"].max()) == (1, clusters)


@pytest.mark.parametrize("rows", LAYOUTS)
def test_a_number_of_clusters_wins_over_a_threshold(rows, written):
    data, path = written[rows]
    threshold = float(linkage(data, "ward")[-4, 2])
    by_height = calculate(edit(path, input_threshold=threshold)).agrees()
    by_count = calculate(edit(path, input_threshold=threshold, input_k=2)).agrees()
    assert (by_height["result_cluster"].max(), by_count["result_cluster"].max()) == (4, 2)
    assert "threshold" in by_height["result_status"] and "as wanted" in by_count["result_status"]


@pytest.mark.parametrize("cut", [{"input_threshold": 0.001}, {"input_k": STEPS}])
def test_a_cut_that_merges_nothing_is_not_ok(cut, written):
    found = calculate(edit(written[STEPS][1], **cut)).agrees()
    assert found["checks_ok"] == 0 and found["result_status"].startswith("NO CLUSTERS")


def test_a_workbook_written_with_such_a_cut_says_so_too(tmp_path):
    result = xlcluster.hierarchical(SIX, threshold=0.5)
    assert any("merges nothing" in note for note in result.notes)
    assert calculate(save(result, tmp_path)).agrees()["checks_ok"] == 0


@pytest.mark.parametrize(
    "typed",
    [{"input_k": 2.5}, {"input_k": STEPS + 1}, {"input_k": "two"}, {"input_threshold": -1}, {"input_linkage": "best"}],
    ids=str,
)
def test_a_cut_or_a_linkage_that_cannot_be_used_empties_the_results(typed, written):
    found = calculate(edit(written[STEPS][1], **typed))
    assert found["result_status"].startswith("NO RESULT") and np.isnan(found["result_cluster"]).all()


@pytest.mark.parametrize("engine", ["formualizer", LIBREOFFICE])
@pytest.mark.parametrize(("rows", "key"), [(STEPS, "height(2)"), (SEARCH, "group_distance")])
def test_a_working_cell_typed_over_with_its_own_value_turns_the_status_red(rows, key, engine, written):
    path = written[rows][1]
    saved = as_saved(path)
    sheet, area = saved.locate(key)
    cell = (area.top, area.left)
    assert calculate(type_over(path, sheet, cell, saved.sheet(sheet)[cell]), engine)["checks_ok"] == 0


def test_the_schedule_has_the_columns_of_spss(tmp_path):
    found = calculate(save(xlcluster.hierarchical(SIX, scale="none"), tmp_path)).agrees()

    def column(title):
        return found.column("Merges", title)

    assert list(zip(column("Cluster 1"), column("Cluster 2"), strict=True)) == [(1, 2), (3, 6), (1, 5), (3, 4), (1, 3)]
    assert column("Stage where 1 first appeared") == [0, 0, 1, 2, 3]
    assert column("Stage where 2 first appeared") == [0, 0, 0, 0, 4]
    assert column("Next stage") == [3, 4, 5, 5, 0]
    assert column("Increase in the SSE") == pytest.approx([5.22, 8.5, 30.84, 135.1267, 232.5017], abs=1e-4)
    assert column("SSE after the stage")[-1] == pytest.approx(412.1883, abs=1e-4)
    assert column("R²")[3] == pytest.approx(232.5017 / 412.1883)
    assert column("Change from the stage before")[0] == pytest.approx((8.5 / 5.22) ** 0.5 - 1)


@pytest.fixture(scope="module")
def farms(tmp_path_factory):
    return calculate(save(xlcluster.example("farms"), tmp_path_factory.mktemp("farms"))).agrees()


def test_the_farms_have_the_articles_figures(farms):
    assert farms["result_heights"] == pytest.approx([0.9781, 1.2444, 1.6447, 1.7299, 2.7025, 2.8321, 2.9005], abs=1e-4)
    means = [farms.column("Steps", "Mean of the differences", variable)[0] for variable in range(4)]
    assert means == pytest.approx([1.2406, 1.1771, 1.2070, 1.1842], abs=1e-4)
    assert farms.column("Steps", "Multidimensional mean")[0] == pytest.approx(140.44, abs=0.01)
    assert farms.column("Steps", "The same, in original units", 3) == pytest.approx([568.5, 312.5, 22.3, 49])
    final = farms["reduced_matrix(4)"]
    assert sorted(final[~np.isnan(final)]) == pytest.approx([2.7025, 2.7775, 2.8321, 3.8934, 3.9036, 4.1990], abs=1e-4)


def test_a_lesson_has_five_tabs_and_its_steps_in_the_order_of_the_book(farms):
    assert list(farms.stored.parts) == ["Summary", "Data", "Steps", "Machinery", "Map"]
    keys = ["distance", "height(1)", "new_mean(1)", "distance_to_new(1)", "reduced_matrix(1)", "height(2)"]
    places = [farms.locate(key) for key in keys]
    assert {place.sheet for place in places} == {"Steps"}
    assert [place.area.top for place in places] == sorted(place.area.top for place in places)


def test_every_formula_of_the_merges_is_short_and_stays_on_its_sheet(farms):
    first = farms.locate("distance").area.top
    last = farms.locate("new_mean(7)").area.top
    # Only the copy of the linkage and the centre in original units look elsewhere, and headings read the data sheet.
    lookups = ("blocks.linkage", "blocks.linkage_number", "blocks.original_group_centre")
    entries = [entry for entry in farms.document.map.entries if entry.sheet == "Steps"]
    looking_up = {entry.area.top for entry in entries if entry.phrase in lookups}
    formulas = {cell: text for cell, text in farms.stored.formulas["Steps"].items() if first <= cell[0] <= last}
    assert max(map(len, formulas.values())) <= 75
    own = [text for (row, _), text in formulas.items() if row not in looking_up and not text.startswith("Data!")]
    assert {cells.sheet for text in own for cells in references(text, "Steps")} == {"Steps"}


def test_a_mean_that_is_only_rounding_gives_no_percentages(tmp_path):
    path = save(xlcluster.hierarchical([[1.5, 2], [2, 5], [4, 5]], scale="zscore", lesson=True), tmp_path)
    found = calculate(edit(path, input_data=[[0.1], [0.2], [-0.3]])).agrees()
    assert found.column("Steps", "Percentage of the mean") == ["", 50, "", 125, "", 125]


def test_centres_in_original_units_verify_beside_a_huge_outlier(tmp_path):
    data = with_first_cell(np.random.default_rng(0).normal(size=(11, 3)).round(1), 1e9)
    path = save(xlcluster.hierarchical(data, scale="zscore", lesson=True), tmp_path)
    assert xlcluster.verify(path).differences == []


def test_any_one_merge_of_a_larger_table_can_be_shown(written):
    data, path = written[SEARCH]
    found = calculate(edit(path, input_merge_shown=SEARCH - 2)).agrees()
    heights = linkage(data, "ward")[:, 2]
    assert found.column("Merge by merge", "Merge distance") == pytest.approx([heights[-2]])
    matrix = [cell for cell in found.column("Merge by merge", "Distance to") if isinstance(cell, float)]
    assert matrix == pytest.approx([heights[-1]])


def test_the_dendrogram_marks_each_leaf_with_its_cluster(written):
    found = calculate(edit(written[SEARCH][1], input_k=3))
    entry = next(e for e in found.document.map.entries if e.sheet == "Chart data" and e.axes == "point 1, cluster 1")
    cells = found.stored.cells(found.document.map.now[entry], found.values)
    is_marked = np.array([cell == 0 for cell in cells]).reshape(SEARCH, -1)
    assert (is_marked.sum(axis=1) == 1).all()
    assert (is_marked.argmax(axis=1) + 1).tolist() == found["result_cluster"].tolist()


@needs_libreoffice
@pytest.mark.parametrize(("rows", "method"), [(150, "ward"), pytest.param(220, "average", marks=pytest.mark.slow)])
def test_an_open_libreoffice_follows_recalculate_hard_and_an_edit(rows, method, tmp_path):
    """Its threads have miscalculated long chains of rows, which converting a file does not show."""
    data = blobs(rows, 4)
    path = save(xlcluster.hierarchical(data, 4, linkage=method), tmp_path)
    actions = [["recalculate_hard"], ["type", "input_data", 0, 0, 9.5]]
    ((ok, heights, labels),) = edited_live(path, [actions], ["checks_ok", "result_heights", "result_cluster"])
    data = with_first_cell(data, 9.5)
    assert np.ravel(ok) == 1
    assert np.ravel(heights) == pytest.approx(linkage(data, method)[:, 2])
    assert np.ravel(labels).tolist() == xlcluster.hierarchical(data, 4, linkage=method).labels.tolist()
