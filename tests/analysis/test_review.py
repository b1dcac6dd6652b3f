"""Checking someone else's clustering."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import xlcluster
from tests.live import edited_live
from tests.support import AGAIN_IN_BOTH, as_saved, blobs, calculate, edit, needs_libreoffice, save
from xlcluster.cli import main

IRIS = load_iris().data
LINE = {"x": [0, 1, 2, 10, 11, 12, 30, 31], "theirs": list("aaabbbcc")}


def misplaced(points, labels):
    means = pd.DataFrame(points).groupby(labels).mean()
    return means.index[metrics.pairwise_distances_argmin(points, means)] != labels


def sse(points, labels):
    frame = pd.DataFrame(points)
    return float(((frame - frame.groupby(labels).transform("mean")) ** 2).to_numpy().sum())


def test_the_species_of_iris_are_no_k_means_solution(tmp_path):
    species = load_iris().target
    result = xlcluster.review(IRIS, species)
    found = calculate(save(result, tmp_path)).agrees()
    best = KMeans(3, n_init=20, random_state=0).fit(IRIS)
    rows = np.flatnonzero(misplaced(IRIS, species)) + 1
    assert found["result_cluster"].tolist() == (species + 1).tolist() == result.labels.tolist()
    assert found["result_sse"] == pytest.approx(sse(IRIS, species)) == result.sse
    assert found["result_best_sse"] == pytest.approx(best.inertia_) == result.best_sse
    assert found["result_agreement"] == pytest.approx(metrics.adjusted_rand_score(species, best.labels_))
    assert found["result_silhouette"] == pytest.approx(metrics.silhouette_score(IRIS, species))
    assert found["result_misplaced"] == len(rows) == result.misplaced.sum() == 11
    assert found["result_misplaced_rows"][:11].tolist() == rows.tolist()
    assert found["result_cross_table"].tolist() == [[50, 0, 0], [0, 48, 2], [0, 14, 36]]
    assert found["result_status"].startswith("K-MEANS WOULD NOT STOP") and found["checks_ok"] == 1
    assert result.cluster_names == ["Label 0", "Label 1", "Label 2"]


@pytest.mark.parametrize(
    ("lang", "alarm"), [("en", "WOULD NOT STOP"), pytest.param("pt", "NÃO PARARIA", marks=pytest.mark.slow)]
)
def test_corrupted_labels_from_the_command_line(lang, alarm, tmp_path, capsys):
    points = blobs(1100, 2, 3, seed=4)
    labels = xlcluster.kmeans(points, 3).labels
    labels[:60] = labels[:60] % 3 + 1
    source, book = tmp_path / "theirs.csv", tmp_path / "review.xlsx"
    pd.DataFrame(points, columns=["x", "y"]).assign(segment=labels).to_csv(source, index=False)
    assert main(["review", str(source), "--labels", "segment", "-o", str(book), "--lang", lang]) == 0
    assert alarm in capsys.readouterr().out
    found = as_saved(book)
    assert found["result_misplaced"] == misplaced(points, labels).sum() >= 60
    assert found["result_silhouette"] == pytest.approx(metrics.silhouette_score(points, labels), abs=0.05)


@pytest.mark.slow
def test_a_large_review_is_verified(tmp_path):
    assert xlcluster.verify(save(xlcluster.review(blobs(1100), np.arange(1100) % 3), tmp_path)).ok


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_the_labels_are_live(engine, tmp_path):
    book = save(xlcluster.review(LINE, "theirs", lesson=True, iterations=2), tmp_path)
    assert as_saved(book)["result_status"].startswith("OK")
    found = calculate(edit(book, input_labels={(1, 0): "B"}), engine).agrees()
    assert found["result_cluster"].tolist() == [1, 2, 1, 2, 2, 2, 3, 3]
    assert found["result_misplaced"] == 1 and found["result_misplaced_rows"][0] == 2
    assert not found["result_status"].startswith("OK")


def test_a_stable_but_poor_clustering_is_not_endorsed(tmp_path):
    table = {"x": [0, 2, 20, 22, 40, 42], "theirs": [1, 2, 3, 3, 3, 3]}
    found = calculate(save(xlcluster.review(table, "theirs"), tmp_path)).agrees()
    assert found["result_misplaced"] == 0 and found["result_status"].startswith("NOT THE BEST")
    assert (found["result_sse"], found["result_best_sse"]) == (404, pytest.approx(6))


def test_a_row_whose_own_centroid_ties_is_in_its_place(tmp_path):
    table = {"x": [-0.1, 0.1, 0.2, 0.4, 0.6], "theirs": [1, 1, 2, 2, 2]}
    assert calculate(save(xlcluster.review(table, "theirs"), tmp_path)).agrees()["result_misplaced"] == 0


@pytest.mark.parametrize(
    ("typed", "status"),
    [({(0, 0): "d"}, "not in the list"), ({(0, 0): None}, "is empty"), ({(6, 0): "b", (7, 0): "b"}, "has no row")],
)
def test_unusable_labels_leave_no_result(typed, status, tmp_path):
    found = calculate(edit(save(xlcluster.review(LINE, "theirs"), tmp_path), input_labels=typed))
    assert status in found["result_status"] and np.isnan(found["result_misplaced"])


def test_labels_stay_text_and_are_no_patterns(tmp_path):
    table = LINE | {"theirs": ["*", "*", "*", "=1+1", "=1+1", "=1+1", "1", "1.0"]}
    found = calculate(save(xlcluster.review(table, "theirs"), tmp_path)).agrees()
    assert found["result_cluster"].tolist() == [1, 1, 1, 2, 2, 2, 3, 3]
    assert found.column("Results", "Cluster name")[::3] == ["*", "=1+1", "Label 1"]


def test_rows_with_no_label_or_no_value_are_left_out(tmp_path):
    table = {"x": [0, None, 2, 10, 11, 12, 30], "y": range(0, 14, 2), "theirs": [1, 1, 1, 2, None, 2, 2]}
    for labels, options in (("theirs", {}), (table["theirs"], {"columns": "x,y"})):
        result = xlcluster.review(table, labels, **options)
        assert result.source_rows == (1, 3, 4, 6, 7) and "no label: 1" in " ".join(result.notes)
    book = save(xlcluster.review(table, "theirs"), tmp_path)
    assert xlcluster.verify(book, source=table).ok
    report = xlcluster.verify(edit(book, input_labels={(1, 0): 2}), source=table)
    assert [difference.kind for difference in report.differences] == ["source"]


def test_labels_from_another_scaling_are_recognised():
    points = blobs(80, 2, 4) * [1, 50]
    result = xlcluster.review(points, xlcluster.kmeans(points, 4, scale="none").labels)
    assert result.misplaced.any() and "With --scale none, the misplaced rows would be only 0" in " ".join(result.notes)


def test_our_best_run_is_never_worse_than_theirs(monkeypatch):
    # Here the search finds only a poor start.
    monkeypatch.setattr("xlcluster.reference.search.promising_rows", lambda *_: np.array([[0, 1, 2]]))
    result = xlcluster.review({"x": [0, 2, 20, 22, 40, 42], "theirs": list("aabbcc")}, "theirs")
    assert (result.best_sse, result.agreement) == (6, 1)


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        ("other", {}, "no column “other”"),
        ([1] * 8, {}, "has 1"),
        ([1, 2], {}, "each of the 8 rows"),
        (None, {}, "must name a column"),
        ("theirs", {"class_column": "theirs"}, "--describe-by"),
    ],
)
def test_refusals(labels, options, words):
    with pytest.raises(xlcluster.InputError, match=words):
        xlcluster.review(LINE, labels, **options)


@pytest.mark.slow
@needs_libreoffice
def test_a_long_list_in_an_open_libreoffice(tmp_path):
    points = blobs(400, 2, 3, seed=4)
    labels = xlcluster.kmeans(points, 3).labels
    book = save(xlcluster.review(points, labels), tmp_path)
    labels[[5, 399]] = labels[[5, 399]] % 3 + 1
    typing = [("type", "input_labels", row, 0, int(labels[row])) for row in (5, 399)]
    names = ["result_misplaced_rows", "checks_ok"]
    for rows, ok in edited_live(book, [typing, [*typing, ("recalculate_hard",)]], names):
        listed = [row for row in np.ravel(np.array(rows, dtype=object)) if row != ""]
        assert listed == (np.flatnonzero(misplaced(points, labels)) + 1).tolist() and np.ravel(ok)[0] == 1
