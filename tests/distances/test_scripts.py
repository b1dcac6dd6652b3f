"""The Python and the R on the about sheet run as they stand, and give the workbook's answer."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import xlcluster
from tests.distances.tables import KINDS, table_for
from tests.support import as_saved, blobs, save, slow_but
from xlcluster.methods.hierarchical.linkages import LINKAGES

FILE_NAME = "this-workbook.xlsx"
needs_r = pytest.mark.skipif(not shutil.which("Rscript") and not os.environ.get("CI"), reason="R is not installed")
OPTIONS = [
    {"scale": "zscore-sample", "distance": "manhattan", "weights": "2=3"},
    {"scale": "range", "distance": "canberra", "log": "1"},
    {"scale": "zscore", "distance": "correlation"},
]


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scripts_of(result, tmp_path):
    """The Python, and the R."""
    cells = as_saved(save(result, tmp_path, FILE_NAME)).sheet("About")
    lines = [value for (_, column), value in sorted(cells.items()) if column == 0 and value != "xlcluster"]
    return "\n".join(lines[lines.index("Python") + 1 : lines.index("R")]), "\n".join(lines[lines.index("R") + 1 :])


def in_python(script):
    scope = {}
    exec(script, scope)
    return scope


def in_r(script, *expressions):
    """Each expression's numbers."""
    printing = "".join(f'\ncat(format(c({each}), digits = 15), "\\n")' for each in expressions)
    done = subprocess.run(["Rscript", "-"], input=script + printing, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [np.array(line.split(), dtype=float) for line in done.stdout.splitlines()]


def run_of(case):
    data, options = table_for(case) if isinstance(case, str) else (np.abs(blobs(15, 4)), case)
    return xlcluster.kmedoids(data, 2, **options | ({"weights": "garden=2"} if case == "gower" else {}))


def distances_in(path):
    found = as_saved(path)
    return squareform(found["whole_matrix" if found.settings.distance == "given" else "distance"], checks=False)


@pytest.mark.parametrize("case", slow_but([*KINDS, *OPTIONS], "canberra", "jaccard", "gower", "given"), ids=str)
def test_kmedoids_in_python(case, tmp_path):
    result = run_of(case)
    scope = in_python(scripts_of(result, tmp_path)[0])
    assert scope["D"] == pytest.approx(distances_in(tmp_path / FILE_NAME), abs=1e-12)
    assert scope["cost"] == pytest.approx(result.cost)


@pytest.mark.slow
@needs_r
@pytest.mark.parametrize("case", [*KINDS, *OPTIONS], ids=str)
def test_kmedoids_in_r(case, tmp_path):
    result = run_of(case)
    own_start = 'cluster::pam(D, 2)$objective[["swap"]] * attr(D, "Size")'
    distances, cost, of_pam = in_r(scripts_of(result, tmp_path)[1], "D", "cost", own_start)
    assert distances == pytest.approx(distances_in(tmp_path / FILE_NAME), abs=1e-12)
    assert cost == pytest.approx(result.cost) and result.cost <= of_pam * (1 + 1e-9)


def trees():
    for name in LINKAGES:
        yield pytest.param(blobs(15, 3), {"linkage": name, "scale": "zscore-sample"}, id=name)
    yield pytest.param(blobs(70, 3), {"linkage": "median"}, id="no drop-down")
    yield pytest.param(blobs(90, 3), {"sample": 20}, id="sample")
    for kind in ("manhattan", "jaccard", "gower", "given"):
        data, options = table_for(kind)
        yield pytest.param(data, options | {"linkage": "single"}, id=kind)


@pytest.mark.slow
@needs_r
@pytest.mark.parametrize(("data", "options"), list(trees()))
def test_hierarchical_in_both(data, options, tmp_path):
    result = xlcluster.hierarchical(data, 2, **options)
    python, r = scripts_of(result, tmp_path)
    assert in_python(python)["tree"][:, 2] == pytest.approx(result.heights)
    assert in_r(r, "tree$height")[0] == pytest.approx(result.heights)


@pytest.mark.slow
@needs_r
@pytest.mark.parametrize("options", [{"scale": "zscore-sample"}, {"log": "all", "weights": "1=2"}], ids=str)
def test_kmeans_in_r(options, tmp_path):
    result = xlcluster.kmeans(np.abs(blobs(30, 3)), 3, **options)
    assert in_r(scripts_of(result, tmp_path)[1], "fit$cluster")[0].tolist() == result.labels.tolist()
