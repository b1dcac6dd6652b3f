"""Trees of other things than a whole table of numbers: a sample, a template, words, and a matrix of distances."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

import xlcluster
from tests.distances.test_scripts import in_python, in_r, needs_r, scripts_of
from tests.support import AGAIN_IN_BOTH, AGAIN_IN_LIBREOFFICE, blobs, calculate, edit, save, slow_but
from xlcluster.language import InputError, Language
from xlcluster.limits import MAX_HIERARCHICAL_ROWS
from xlcluster.methods.hierarchical.planning import template
from xlcluster.methods.hierarchical.sheets.groups import LONGEST_MEMBERS

SCIPY_NAMES = {
    "squared": "sqeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "canberra": "canberra",
    "correlation": "correlation",
}


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("size", [8, 20])
def test_the_tree_of_a_sample_is_scipys_and_the_other_rows_join_the_nearest_mean(size, engine, tmp_path):
    data = blobs(70, 3)
    path = save(xlcluster.hierarchical(data, 2, sample=size), tmp_path)
    picked = ~np.isnan(calculate(path).agrees()["input_sample"])
    data[picked.argmax(), 0] = 9.5
    found = calculate(edit(path, input_k=3, input_data=data.tolist()), engine).agrees()
    labels = found["result_cluster"]
    tree = linkage(data[picked], "ward")
    assert (found["checks_ok"], picked.sum()) == (1, size)
    assert found["result_heights"] == pytest.approx(tree[:, 2])
    assert adjusted_rand_score(labels[picked], fcluster(tree, 3, "maxclust")) == 1
    means = [data[picked & (labels == cluster)].mean(axis=0) for cluster in (1, 2, 3)]
    assert labels[~picked].tolist() == (cdist(data[~picked], means).argmin(axis=1) + 1).tolist()
    assert f"sample of {size} rows" in found.words("Summary")


def test_a_sample_follows_its_seed_and_is_the_way_past_the_limit():
    data = blobs(MAX_HIERARCHICAL_ROWS + 1)
    with pytest.raises(InputError, match=f"--sample {MAX_HIERARCHICAL_ROWS}"):
        xlcluster.hierarchical(data)
    first, again, other = (xlcluster.hierarchical(data, sample=30, seed=seed) for seed in (1, 1, 2))
    assert first.heights.tolist() == again.heights.tolist() != other.heights.tolist()
    assert (len(first.labels), len(first.heights)) == (len(data), 29)


@pytest.mark.parametrize("language", ["python", pytest.param("r", marks=[needs_r, pytest.mark.slow])])
def test_the_about_sheets_scripts_build_the_samples_tree(language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = xlcluster.hierarchical(blobs(50, 3), sample=14, linkage="median", scale="zscore")
    python, r = scripts_of(result, tmp_path)
    heights = in_python(python)["tree"][:, 2] if language == "python" else in_r(r, "tree$height")[0]
    assert heights == pytest.approx(result.heights)


def test_a_sample_of_every_row_is_the_whole_table():
    data = blobs(20)
    assert xlcluster.hierarchical(data, sample=25).heights.tolist() == xlcluster.hierarchical(data).heights.tolist()


@pytest.mark.parametrize(
    ("typed", "words"), [({"input_k": 15}, "more clusters"), ({"input_sample": [1, 1, 1]}, "must stand once")]
)
def test_a_samples_workbook_refuses_what_it_cannot_follow(typed, words, tmp_path):
    found = calculate(edit(save(xlcluster.hierarchical(blobs(40), 2, sample=20), tmp_path), **typed))
    assert found["checks_ok"] == 0 and words in found["result_status"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"k": 6, "sample": 5}, "5 rows of the sample"),
        ({"k": 60, "sample": 70}, "with --sample the limit is 50"),
        ({"sample": 5, "distance": "manhattan"}, "needs the Euclidean distance"),
        ({"linkage": "ward", "distance": "manhattan"}, "These linkages fit: average, weighted, complete, single"),
        ({"k": 2, "threshold": 1}, "not both"),
        ({"threshold": float("nan")}, "0 or more"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        xlcluster.hierarchical(blobs(80), **options)


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return save(template(Language("en")), tmp_path_factory.mktemp("template"))


def test_the_template_has_room_for_the_longest_list_of_members(blank):
    """Its rows are no higher for what is pasted later, so a list must not wrap."""
    sheet = openpyxl.load_workbook(blank)["Merges"]
    assert sheet.column_dimensions["B"].width >= LONGEST_MEMBERS
    assert sheet["B20"].data_type == "f" and sheet["B20"].alignment.shrink_to_fit


def pasted(data, rows):
    return {
        (row, column): value for row, line in zip(rows, data.tolist(), strict=True) for column, value in enumerate(line)
    }


def test_the_empty_template_shows_no_error_and_says_what_to_do(blank):
    found = calculate(blank).agrees()
    assert found["result_status"].startswith("Paste your table")


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize(
    ("rows", "variables", "method"),
    [
        ([row for row in range(22) if row not in (0, 9)], 3, "median"),
        (range(60), 10, "ward"),
        pytest.param(range(3), 1, "complete", marks=pytest.mark.slow),
    ],
)
def test_a_filled_template_gives_scipys_tree(rows, variables, method, engine, blank):
    data = blobs(len(rows), variables)
    found = calculate(edit(blank, input_data=pasted(data, rows), input_linkage=method), engine).agrees()
    tree = linkage(zscore(data), method)
    assert found["checks_ok"] == 1
    assert found["result_heights"][: len(tree)] == pytest.approx(tree[:, 2])
    assert np.isnan(found["result_heights"][len(tree) :]).all()
    assert found["result_cophenetic"] == pytest.approx(cophenet(tree, pdist(zscore(data)))[0])
    labels = xlcluster.hierarchical(data, linkage=method, scale="zscore").labels
    assert found["result_cluster"][list(rows)].tolist() == labels.tolist()


def test_a_template_takes_a_threshold_and_needs_two_rows(blank):
    data = np.array([[0.0], [1], [5], [7], [20]])
    typed = {"input_scale": "none", "input_linkage": "single", "input_threshold": 2}
    found = calculate(edit(blank, input_data=pasted(data, range(5)), **typed)).agrees()
    assert found["result_cluster"][:5].tolist() == [1, 1, 2, 2, 3]
    assert "at least two rows" in calculate(edit(blank, input_data={(0, 0): 1}))["result_status"]


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("rows", [6, 15])
@pytest.mark.parametrize("distance", slow_but(SCIPY_NAMES, "manhattan"))
def test_another_distance_gives_scipys_tree_by_average_linkage(distance, rows, engine, tmp_path):
    data = np.abs(blobs(rows, 4)) + 1
    path = save(xlcluster.hierarchical(data, distance=distance, scale="none"), tmp_path)
    data[0, 0] = 9.5
    found = calculate(edit(path, input_data={(0, 0): 9.5}), engine).agrees()
    assert found["checks_ok"] == 1
    assert found["result_heights"] == pytest.approx(linkage(pdist(data, SCIPY_NAMES[distance]), "average")[:, 2])


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
@pytest.mark.parametrize("rows", [6, 13])
def test_a_matrix_is_live_and_is_cut_before_its_largest_rise(rows, engine, tmp_path):
    matrix = squareform(pdist(blobs(rows, seed=3)))
    path = save(xlcluster.hierarchical(matrix, distances=True, lesson=True), tmp_path)
    matrix[1, 0] = matrix[0, 1] = 0.125
    path = edit(path, input_data={(1, 0): 0.125, (0, 1): 0.125}, input_linkage="complete")
    found = calculate(path, engine).agrees()
    tree = linkage(squareform(matrix), "complete")
    rises = {k: tree[1 - k, 2] - tree[-k, 2] for k in range(2, rows // 2 + 1)}
    assert found["result_heights"] == pytest.approx(tree[:, 2])
    assert found["result_cluster"].max() == max(rises, key=rises.get)
    assert "largest rise" in found["result_status"]


@pytest.mark.parametrize("rows", [7, 24])
def test_clusters_of_words_and_numbers_keep_their_numbers_when_sorted(rows, tmp_path):
    random = np.random.default_rng(4)
    frame = pd.DataFrame({"colour": random.choice(["red", "blue", "green"], rows), "size": random.normal(size=rows)})
    order = np.argsort(frame["size"].to_numpy())
    before = xlcluster.hierarchical(frame, 3, distance="gower")
    found = calculate(edit(save(before, tmp_path), input_data=frame.iloc[order].to_numpy().tolist())).agrees()
    assert found["result_cluster"].tolist() == before.labels[order].tolist()
