"""The Python on the about sheet runs as it stands, and gives the workbook's answer."""

import numpy as np
import pandas as pd
import pytest

import xlcluster
from tests.live import edited_live
from tests.sheets.methods import METHODS
from tests.sheets.test_template import small_template
from tests.support import as_saved, blobs, needs_libreoffice, save, slow_but

FILE_NAME = "this-workbook.xlsx"


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_script(path):
    """The script's variables."""
    lines = [value for (_, column), value in sorted(as_saved(path).sheet("About").items()) if column == 0]
    scope = {}
    exec("\n".join(lines[lines.index("Python") + 1 : lines.index("R")]), scope)
    return scope


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("steps", {}),
        ("steps", {"start": "rows:4,2,9"}),
        ("steps", {"start": "partition", "scale": "zscore"}),
        ("steps", {"missing": "mean", "scale": "zscore"}),
        ("dynamic", {"scale": "range"}),
        ("two-columns", {}),
    ],
    ids=str,
)
def test_kmeans(method, options, tmp_path):
    frame = pd.DataFrame(blobs(30), columns=["x", "y"])
    if "missing" in options:
        frame.loc[3, "x"] = np.nan
    result = METHODS[method](frame, 3, **options)
    assert (run_script(save(result, tmp_path, FILE_NAME))["fit"].labels_ + 1).tolist() == result.labels.tolist()


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_sequential(scale, tmp_path):
    result = xlcluster.sequential(blobs(30) * [1, 20], 3, scale=scale)
    assert run_script(save(result, tmp_path, FILE_NAME))["fit"].labels.tolist() == result.labels.tolist()


def test_hierarchical(tmp_path):
    result = xlcluster.hierarchical(blobs(30), linkage="ward")
    assert run_script(save(result, tmp_path, FILE_NAME))["tree"][:, 2] == pytest.approx(result.heights)


def test_choose_k(tmp_path):
    result = xlcluster.choose_k(blobs(30), 4)
    assert run_script(save(result, tmp_path, FILE_NAME))["fit"].inertia_ == pytest.approx(result.sse_by_k[-1])


@needs_libreoffice
@pytest.mark.parametrize("scale", slow_but(["z-scores", "none"], "z-scores"))
def test_a_filled_template(scale, tmp_path):
    filling = [
        ("paste", "input_data", blobs(30, 3, 4) * [1, 5, 30]),
        ("paste", "input_clusters", [["a"], ["b"], ["c"]]),
        ("type", "input_scale", 0, 0, scale),
    ]
    blank = save(small_template(), tmp_path)
    [(labels,)] = edited_live(blank, [filling], ["result_cluster"], saved_as=tmp_path / FILE_NAME)
    assert (run_script(tmp_path / FILE_NAME)["fit"].labels_ + 1).tolist() == [label for (label,) in labels[:30]]
