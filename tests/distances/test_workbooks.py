"""Every distance in a workbook, against SciPy; and what a workbook does with cells that it cannot use."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

import xlcluster
from tests.distances.tables import HOMES, KINDS, PATIENTS, ROADS, edits_for, gower, table_for, true_distances
from tests.live import edited_live
from tests.support import AGAIN_IN_BOTH, as_saved, blobs, calculate, edit, needs_libreoffice, save, slow_but, type_over
from xlcluster.measures.distances import DISTANCES


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    written = {}

    def book(kind):
        if kind not in written:
            data, options = table_for(kind)
            written[kind] = save(xlcluster.kmedoids(data, 2, **options), tmp_path_factory.mktemp(kind))
        return written[kind]

    return book


def test_every_distance_is_tested():
    assert set(KINDS) == {*DISTANCES, "given"}


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
@pytest.mark.parametrize("kind", KINDS)
def test_kmedoids_follows_an_edit(kind, engine, books, tmp_path):
    # `formulas` is slow, so it gets the lesson, except for the distances that have sheets of their own.
    is_lesson = engine == "formulas" and kind not in ("manhattan", "gower")
    data, options = table_for(kind)
    path = (
        save(xlcluster.kmedoids(data, 2, lesson=True, iterations=3, **options), tmp_path) if is_lesson else books(kind)
    )
    found = calculate(edit(path, input_data=edits_for(kind)), engine).agrees()
    true = true_distances(kind, found["input_data"])
    assert not np.allclose(true, true_distances(kind, as_saved(books(kind))["input_data"]))
    assert found["whole_matrix" if kind == "given" else "distance"] == pytest.approx(true, abs=1e-12)
    medoids = found["result_medoids"].astype(int) - 1
    assert found["result_cost"] == pytest.approx(true[:, medoids].min(axis=1).sum())
    silhouette = silhouette_score(true, found["result_cluster"], metric="precomputed")
    assert is_lesson or found["result_silhouette"] == pytest.approx(silhouette)
    assert kind == "given" or found["pair_distance"] == pytest.approx(true[0, 1])
    assert found["checks_ok"] == 1


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
@pytest.mark.parametrize("kind", slow_but(KINDS[2:], "manhattan", "gower", "given"))
def test_hierarchical_follows_an_edit(kind, engine, tmp_path):
    data, options = table_for(kind)
    path = save(xlcluster.hierarchical(data, 2, linkage="single", lesson=engine == "formulas", **options), tmp_path)
    found = calculate(edit(path, input_data=edits_for(kind)), engine).agrees()
    true = squareform(true_distances(kind, found["input_data"]), checks=False)
    assert found["result_heights"] == pytest.approx(linkage(true, "single")[:, 2], abs=1e-12)


@pytest.mark.parametrize("kind", slow_but(KINDS, "canberra", "jaccard", "gower", "given"))
def test_verify_passes_with_its_source_and_finds_a_typed_distance(kind, books):
    path = books(kind)
    assert xlcluster.verify(path, source=table_for(kind)[0]).ok
    sheet, area = as_saved(path).locate("whole_matrix" if kind == "given" else "distance")
    report = xlcluster.verify(type_over(path, sheet, (area.top + 2, area.left), 0.123))
    assert not report.ok and sheet in {difference.sheet for difference in report.differences}


def test_verify_names_a_word_that_is_not_the_sources(books):
    (difference,) = xlcluster.verify(edit(books("gower"), input_data={(0, 1): "solar"}), source=HOMES).differences
    assert (difference.kind, difference.expected, difference.found) == ("source", "gas", "solar")


def test_the_working_of_a_pair_has_the_counts(books):
    found = calculate(edit(books("jaccard"), input_pair_a=2, input_pair_b=3)).agrees()
    titles = ["a: both yes", "b: only the first", "c: only the second", "d: both no"]
    assert [sum(found.column("Distances", title)) for title in titles] == [1, 3, 1, 0]
    assert found["pair_distance"] == pytest.approx(4 / 5)
    assert calculate(edit(books("jaccard"), input_pair_a=99)).agrees()["checks_ok"] == 1


@pytest.mark.parametrize("rows", [7, 35], ids=["one formula", "a term for each variable"])
def test_gower_takes_weights_from_the_option_and_from_its_cells(rows, tmp_path):
    body = [
        [f"{name}{at}", rooms, heat, price + at, garden]
        for at, (name, rooms, heat, price, garden) in enumerate(HOMES[1:] * 5)
    ]
    result = xlcluster.kmedoids([HOMES[0], *body[:rows]], 2, distance="gower", weights="garden=3,price=0")
    path = save(result, tmp_path)
    cells = [row[1:] for row in body[:rows]]
    assert as_saved(path)["distance"] == pytest.approx(gower(cells, [1, 1, 0, 3]))
    found = calculate(edit(path, input_weights=[2, 0.5, 1, 0])).agrees()
    assert found["distance"] == pytest.approx(gower(cells, [2, 0.5, 1, 0]))


def test_a_column_of_codes_can_be_named_as_categories(tmp_path):
    path = save(xlcluster.kmedoids(HOMES, 2, distance="gower", categories=["rooms"]), tmp_path)
    found = calculate(path).agrees()
    assert found["distance"] == pytest.approx(gower([[str(rooms), *rest] for _, rooms, *rest in HOMES[1:]]))
    assert xlcluster.verify(path, source=HOMES).ok


def test_a_weight_counts_a_variable_twice():
    numbers = blobs(12)
    for distance in ("euclidean", "manhattan"):
        weighted = xlcluster.kmedoids(numbers, 2, distance=distance, scale="none", weights={"1": 2})
        repeated = xlcluster.kmedoids(numbers[:, [0, 0, 1]], 2, distance=distance, scale="none")
        assert weighted.cost == pytest.approx(repeated.cost)


@pytest.mark.parametrize("kind", ["canberra", "correlation"])
def test_no_variable_is_moved_where_that_changes_the_distance(kind, tmp_path):
    numbers = np.column_stack([blobs(6, 3) + [0, 1e6 if kind == "canberra" else 0, 0], np.full(6, 5.0)])
    found = calculate(save(xlcluster.hierarchical(numbers, 2, distance=kind, scale="none"), tmp_path)).agrees()
    assert found["result_heights"] == pytest.approx(linkage(pdist(numbers, kind), "average")[:, 2], abs=1e-12)


def test_words_stay_words_and_nothing_needs_a_mean(books):
    found = as_saved(books("gower"))
    assert found["input_data"].tolist() == [row[1:] for row in HOMES[1:]]
    assert as_saved(books("jaccard"))["input_data"].tolist() == [row[1:] for row in PATIENTS[1:]]
    assert found.column("Clusters", "Commonest") == ["gas", "no", "solar", "yes"]
    assert found["profile_mean"] == pytest.approx(np.array([[2.75, 140.125], [6, 1310 / 3]]))
    for kind in ("gower", "jaccard", "given"):
        found = as_saved(books(kind))
        words = " ".join(found.words(sheet) for sheet in found.values if sheet != "Map").lower()
        assert not {"result_sse", "result_centroids", "input_new"} & found.stored.names.keys()
        assert not any(word in words for word in ("centroid", "sum of squares", "scaling:"))


def test_a_matrix_may_be_typed_whole_or_as_the_other_triangle(books):
    upper = np.where(np.tri(6, k=-1), None, ROADS)
    for cells in (ROADS, upper):
        assert calculate(edit(books("given"), input_data=cells)).agrees()["result_cost"] == 74


@pytest.mark.parametrize(
    ("kind", "cells", "words"),
    [
        ("jaccard", {"input_data": {(1, 1): "maybe"}}, "neither yes nor no"),
        ("jaccard", {"input_data": {(1, 1): None}}, "cleared"),
        ("gower", {"input_data": {(1, 0): "three"}}, "text instead of a number"),
        ("gower", {"input_data": {(1, 1): " "}}, "cleared"),
        ("gower", {"input_weights": [0, 0, 0, 0]}, "each weight"),
        ("correlation", {"input_data": [[2, 2, 2, 2]]}, "no correlation"),
        ("given", {"input_data": {(0, 1): 13}}, "differs between the two sides"),
        ("given", {"input_data": {(1, 0): None}}, "is missing"),
        ("given", {"input_data": {(1, 0): -1}}, "negative"),
        ("given", {"input_data": {(1, 1): 4}}, "diagonal is not 0"),
        ("given", {"input_start": [1, 1]}, "starting row"),
    ],
    ids=str,
)
def test_a_cell_that_cannot_be_used_stops_the_results(kind, cells, words, books):
    path = edit(books(kind), **cells)
    found = calculate(path)
    assert words in found["result_status"] and np.isnan(found["result_cluster"]).all()
    assert "input" in {difference.kind for difference in xlcluster.verify(path).differences}


@pytest.mark.parametrize("lang", slow_but(["pt", "pt-PT"], "pt"))
@pytest.mark.parametrize("kind", slow_but(["correlation", "matching", "gower", "given"], "matching"))
def test_in_portuguese(kind, lang, tmp_path):
    data, options = table_for(kind)
    found = calculate(save(xlcluster.kmedoids(data, 2, lang=lang, **options), tmp_path)).agrees()
    words = " ".join(found.words(sheet) for sheet in found.values if sheet not in ("Sobre", "Mapa"))
    assert "medoide" in words and "centroide" not in words and " the " not in words and "INDEX" not in words


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize("distance", ["manhattan", "gower"])
def test_400_rows_in_an_open_libreoffice(distance, tmp_path):
    numbers = blobs(400, 3, 4)
    table = [["x", "y", "z", "kind"], *([*row, "abc"[at % 3]] for at, row in enumerate(numbers.tolist()))]
    result = xlcluster.kmedoids(table, 4, distance=distance)
    rounds = [[("recalculate_hard",)], [("type", "input_data", 3, 0, 30.0)]]
    hard, edited = edited_live(result.save(tmp_path / "a.xlsx"), rounds, ["checks_ok", "result_cost"])
    assert hard == [[[1]], [[pytest.approx(result.cost)]]]
    assert edited[0] == [[1]] and edited[1] != hard[1]
