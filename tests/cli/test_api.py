"""The names that `import xlcluster` gives."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest

import xlcluster
from tests.support import as_saved, blobs, calculate, edit
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.language import Language
from xlcluster.limits import MAX_HIERARCHICAL_ROWS

RELEASED = "InputError Result __version__ choose_k example exercise grade hierarchical kmeans sequential verify"


def test_every_released_name_is_exported():
    names = {}
    exec("from xlcluster import *", names)
    assert set(RELEASED.split()) <= names.keys() & set(dir(xlcluster))
    assert not hasattr(xlcluster, "nothing")


def test_a_method_shows_its_keywords():
    assert {"k", "start", "scale", "columns", "header_rows"} <= inspect.signature(xlcluster.kmeans).parameters.keys()


def test_numpy_integers_are_whole_numbers(tmp_path):
    values = blobs(12)
    two, nine = np.int64(2), np.uint8(9)
    results = [
        xlcluster.kmeans(values, two, seed=nine, iterations=nine, spare_rows=two, columns=np.arange(1, 3)),
        xlcluster.sequential(values, two, iterations=nine),
        xlcluster.hierarchical(values, two),
        xlcluster.hierarchical(values, threshold=nine),
        xlcluster.choose_k(values, two),
    ]
    for result in results:
        assert xlcluster.verify(result.save(tmp_path / "book.xlsx", force=True)).ok


@pytest.mark.parametrize("orient", ["dict", "list", "records"])
def test_a_data_frame_as_a_dict_is_the_same_table(orient):
    frame = pd.DataFrame(blobs(12), columns=["a", "b"])
    result = xlcluster.kmeans(frame.to_dict(orient), 2)
    assert result.variables == ("a", "b") and result.sse == xlcluster.kmeans(frame, 2).sse


def test_a_wide_table_with_many_clusters_fits():
    assert xlcluster.kmeans(np.random.default_rng(0).normal(size=(60, 250)), 50).k == 50


def test_too_many_rows_to_merge_are_sent_to_kmeans():
    with pytest.raises(xlcluster.InputError, match="kmeans"):
        xlcluster.hierarchical(blobs(MAX_HIERARCHICAL_ROWS + 1))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda values: xlcluster.kmeans(values, 8, layout="steps", start="kmeans++"), "--layout dynamic"),
        (lambda values: xlcluster.kmeans(values, 8, layout="dynamic", iterations=30), "rows would fit"),
        (lambda values: xlcluster.sequential(values, 5), "rows would fit"),
        (lambda values: xlcluster.choose_k(values, 5), "rows would fit"),
    ],
)
def test_the_rows_that_a_refusal_names_do_fit(call, advice, monkeypatch):
    monkeypatch.setattr("xlcluster.methods.size.MAX_FORMULAS", 60_000)
    values = blobs(3000, 3)
    with pytest.raises(xlcluster.InputError, match=advice) as refusal:
        call(values)
    rows = int(re.search(r"About (\d+) rows", str(refusal.value))[1])
    assert len(call(values[:rows]).labels) == rows > 100


@pytest.mark.parametrize(
    ("name", "sizes", "scale"),
    [
        ("xyz", [5, 5], "none"),
        ("petals", [50, 50], "none"),
        ("iris", [38, 50, 62], "none"),
        ("shops", [6, 6, 7], "none"),
        ("customers", [2, 5], "none"),
        ("farms", [1, 1, 2, 4], "zscore"),
    ],
)
def test_the_worked_examples_keep_their_results(name, sizes, scale):
    result = xlcluster.example(name)
    assert (sorted(result.sizes), result.scale) == (sizes, scale)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_verifies_and_opens_with_its_lesson(name, tmp_path):
    path = xlcluster.example(name, lesson=True).save(tmp_path / "book.xlsx")
    assert xlcluster.verify(path).ok
    assert Language("en")(f"examples.{name}.lesson") in as_saved(path).words("Summary")


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("bad-start", {"input_start": {(1, 0): 5}}),
        ("unscaled", {"input_scale": "z-scores"}),
        ("row-order", {"input_order": "last to first"}),
        ("farms", {"input_threshold": 2.8}),
    ],
)
def test_what_a_lesson_says_to_try_changes_the_clusters(name, typed, tmp_path):
    result = xlcluster.example(name)
    path = result.save(tmp_path / "book.xlsx")
    (sheet,) = {as_saved(path).locate(cells).sheet for cells in typed}
    place = "beside the dendrogram" if sheet == "Summary" else f"on the {sheet} sheet"
    assert place in Language("en")(f"examples.{name}.lesson")
    after = calculate(edit(path, **typed))
    assert after["checks_ok"] == 1
    assert len(set(zip(result.labels, after["result_cluster"], strict=True))) > min(
        result.k, after["result_cluster"].max()
    )
