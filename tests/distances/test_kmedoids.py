"""K-medoids: its start, its rules, and its exercise."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_iris

import xlcluster
from tests.classroom.students import Desk, mark, set_exercise
from tests.distances.tables import HOMES, PATIENTS, ROADS
from tests.live import edited_live
from tests.support import AGAIN_IN_BOTH, blobs, calculate, edit, needs_libreoffice, save, slow_but
from xlcluster import InputError
from xlcluster.methods.kmedoids import pam


def test_iris_has_the_medoids_of_pam():
    result = xlcluster.kmedoids(load_iris().data, 3, scale="none")
    assert result.medoids.tolist() == [8, 79, 113] and result.cost == pytest.approx(98.131155)
    assert result.centroids.tolist() == load_iris().data[[7, 78, 112]].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_the_default_start_finds_the_least_total_of_a_small_table(seed):
    numbers = np.random.default_rng(seed).normal(size=(14, 3))
    matrix = squareform(pdist(numbers, "cityblock"))
    least = min(matrix[:, rows].min(axis=1).sum() for rows in combinations(range(14), 4))
    assert xlcluster.kmedoids(numbers, 4, distance="manhattan", scale="none").cost == pytest.approx(least)


@pytest.mark.parametrize("clusters", [1, 2, 5])
def test_no_single_swap_improves_on_pam(clusters):
    matrix = squareform(pdist(blobs(25, 2, 4)))
    medoids = pam.swapped(matrix, np.arange(clusters)).tolist()
    others = ([*medoids[:at], row, *medoids[at + 1 :]] for at in range(clusters) for row in range(25))
    assert min(pam.cost_of(matrix, rows) for rows in others) == pytest.approx(pam.cost_of(matrix, medoids))


def test_the_lessons_do_what_they_say(tmp_path):
    path = save(xlcluster.example("medoids"), tmp_path)
    before = calculate(path).agrees()
    assert [before[f"cost({number})"] for number in (1, 2, 3)] == [55, 30, 25]
    after = calculate(edit(path, input_data={(9, 0): 20})).agrees()
    assert after["result_cost"] == 31 and after["result_medoids"].tolist() == before["result_medoids"].tolist()

    survey = xlcluster.example("survey")
    found = calculate(edit(save(survey, tmp_path), input_weights={(4, 0): 5})).agrees()
    assert found["checks_ok"] == 1 and found["result_cluster"].tolist() != survey.labels.tolist()


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_a_medoid_that_repeats_another_keeps_an_empty_cluster(engine, tmp_path):
    result = xlcluster.kmedoids([[5.0, 5], [5, 5], [5, 5], [4, 5], [6, 5]], 2, start="rows:1,2", scale="none")
    found = calculate(save(result, tmp_path), engine).agrees()
    assert found["result_medoids"].tolist() == [1, 2] and found["size"].tolist() == [5, 0]
    assert "A cluster is empty" in found.words("Summary")


def test_a_medoid_of_a_matrix_stays_in_its_cluster(tmp_path):
    """The first two are 0 apart, and yet unlike."""
    matrix = squareform([0, 9, 9, 1, 1, 1, 9, 9, 9, 5])
    result = xlcluster.kmedoids(matrix, 2, start="rows:1,2", distances=True)
    found = calculate(save(result, tmp_path)).agrees()
    assert found["cluster(1)"].tolist() == [1, 2, 2, 2, 1] and found["checks_ok"] == 1


def test_too_few_iterations_give_no_result(tmp_path):
    result = xlcluster.kmedoids(ROADS, 2, start="rows:1,2", iterations=1)
    found = calculate(save(result, tmp_path)).agrees()
    assert not result.converged and found["result_status"].startswith("NOT CONVERGED")


@pytest.mark.parametrize("clusters", slow_but([1, 6], 1))
def test_one_cluster_or_one_for_each_row(clusters, tmp_path):
    result = xlcluster.kmedoids(ROADS, clusters)
    assert calculate(save(result, tmp_path)).agrees()["result_cost"] == (0 if clusters == 6 else ROADS.sum(0).min())


@pytest.mark.slow
@needs_libreoffice
def test_sorting_the_data_keeps_the_medoids(tmp_path):
    result = xlcluster.kmedoids(HOMES, 2, distance="gower")
    names = ["input_names", "result_medoids", "result_cost"]
    ((order, medoids, cost),) = edited_live(save(result, tmp_path), [[("sort", "Data.B5:G11", 4)]], names)
    assert [name for (name,) in order] != list("abcdefg") and cost == [[pytest.approx(result.cost)]]
    assert [order[int(row) - 1][0] for (row,) in medoids] == [HOMES[row][0] for row in result.medoids]


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (blobs(501), {}, "up to 500 rows"),
        (blobs(9), {"start": "partition"}, "best, random or rows"),
        (blobs(9), {"start": "rows:1,1"}, "rows:1,1"),
        (blobs(9), {"distance": "cosine"}, "chebyshev"),
        (blobs(9), {"distance": "correlation"}, "at least 3 variables"),
        ([[1.5, 2, 4], [3, 3, 3], [5, 1, 0], [2, 9, 4]], {"distance": "correlation", "scale": "none"}, "Row 2 has"),
        (blobs(9), {"distance": "canberra", "weights": "1=2"}, "--weights does not apply"),
        (blobs(9), {"distance": "gower", "distances": True}, "either --distance"),
        (HOMES, {"categories": "rooms"}, "goes with --distance gower"),
        (HOMES, {"distance": "gower", "categories": "floors"}, "floors"),
        (HOMES, {"distance": "gower", "scale": "zscore"}, "--scale does not apply"),
        (HOMES, {"distance": "gower", "log": "price"}, "--log does not apply"),
        ([*HOMES, ["h", 3, "", 9, "no"]], {"distance": "gower", "missing": "mean"}, "--missing mean does not"),
        (PATIENTS, {"distance": "jaccard", "weights": "fever=2"}, "--weights does not apply"),
        (ROADS, {"scale": "range"}, "--scale does not apply"),
        ([["name", "a", "b"], ["p", "yes", "no"], ["q", "Yes", "No"]], {"distance": "matching"}, "distinct rows is 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, options, words):
    with pytest.raises(InputError, match=words):
        xlcluster.kmedoids(data, 2, **options)


def do_exercise(path, distance, anchor="cr"):
    """As a student types and drags it."""
    desk = Desk(path)
    data = desk.named("input_data")
    matrix = desk.one("distance")
    count = matrix.area.height
    for column in range(count):
        pair = (f"{data.prefix}{data.line()}", f"{data.prefix}{data.line(column, 'cr')}")
        form = "SUMPRODUCT(ABS({}-{}))" if distance == "manhattan" else "SQRT(SUMXMY2({},{}))"
        desk.drag(matrix.part(column=column), form.format(*pair))
    whole = f"{matrix.prefix}{matrix.at(0, 0, 'cr')}:{matrix.at(count - 1, count - 1, 'cr')}"
    for number in range(1, int(desk.properties["xlcluster.iterations"]) + 1):
        words = ("medoid", "distance", "nearest", "cluster", "total_distance", "new_medoid", "cost", "converged")
        medoids, distances, nearest, labels, totals, new, cost, converged = (desk.one(f"{w}({number})") for w in words)
        ids, rows, least = (desk.one(f"blocks.{key}", totals.sheet) for key in ("cluster", "row", "least_total"))
        desk.drag(distances, f"INDEX({matrix.prefix}{matrix.line(fix='c')},{medoids.at(fix='r')})")
        desk.drag(nearest, f"MIN({distances.line()})")
        desk.drag(labels, f"MATCH({nearest.at()},{distances.line()},0)")
        total = f"SUMIF({labels.column(fix=anchor)},{ids.at(fix='r')},INDEX({whole},0,{rows.at(fix='c')}))"
        desk.drag(totals, f'IF({labels.at(fix="c")}={ids.at(fix="r")},{total},"")')
        desk.drag(least, f"MIN({totals.column(fix='')})")
        desk.drag(new, f"MATCH({least.at()},{totals.column(fix='')},0)")
        desk.drag(cost, f"SUM({nearest.column()})")
        desk.drag(converged, f"IF(AND({new.at()}={medoids.at()},{new.at(0, 1)}={medoids.at(0, 1)}),1,0)")

    points = desk.values(data).astype(float)
    start = ",".join(f"{row:.0f}" for row in desk.values(desk.named("input_start")).ravel())
    result = xlcluster.kmedoids(points, 2, start=f"rows:{start}", distance=distance, scale="none")
    true = squareform(pdist(points, "cityblock" if distance == "manhattan" else distance))
    members = np.flatnonzero(result.labels == 1)
    by_total = members[true[np.ix_(members, members)].sum(axis=1).argsort()]
    desk.answer(true[:, result.medoids - 1].min(axis=1).argmax() + 1, by_total[:2][-1] + 1)
    return desk


@pytest.mark.parametrize("distance", slow_but(["euclidean", "manhattan"], "manhattan"))
def test_the_exercise_is_marked(distance, tmp_path):
    path = set_exercise(tmp_path / "class", "kmedoids", distance=distance)["Ana"]
    right = mark(do_exercise(path, distance), tmp_path)
    assert (right.total, right.mistakes) == (100, [])
    slipped = mark(do_exercise(path, distance, anchor="c"), tmp_path)
    assert 40 < slipped.total < 95 and slipped.steps["Distances between rows"] == 100
    (idle,) = xlcluster.grade(path.parent.parent, path)
    assert idle.total == 0


def test_practice_calls_right_work_right(tmp_path):
    path = set_exercise(tmp_path / "class", "kmedoids", practice=True)["Ana"]
    found = calculate(do_exercise(path, "euclidean").save(tmp_path / "done.xlsx"))
    words = " ".join(found.words(sheet) for sheet in ("Distances", "Iteration 1", "Iteration 2", "Questions"))
    assert words.count("Right") == 14 and "Check again" not in words


@pytest.mark.parametrize(
    ("method", "data", "distance", "words"),
    [
        ("kmedoids", HOMES, "gower", "table of numbers"),
        ("kmedoids", ROADS, None, "table of numbers"),
        ("kmedoids", blobs(30, 3), "canberra", "manhattan"),
        ("hierarchical", blobs(30), "manhattan", "--distance"),
    ],
    ids=["categories", "matrix", "distance", "method"],
)
def test_exercises_that_cannot_be_set(method, data, distance, words, tmp_path):
    with pytest.raises(InputError, match=words):
        xlcluster.exercise(method, data, ["Ana"], tmp_path / "class", distance=distance)
