"""Edits in an open LibreOffice, to tables that are long enough for its threads to share their columns."""

import numpy as np
import pytest

import xlcluster
from tests.live import edited_live
from tests.support import as_saved, blobs, needs_libreoffice, poisoned, save, slow_but

CASES = {
    "silhouettes": lambda: xlcluster.kmeans(blobs(300, 3, 4), 4, layout="steps", iterations=6),
    "spare clusters": lambda: xlcluster.kmeans(blobs(300, 3, 4), 4, layout="dynamic", scale="zscore"),
    "two columns": lambda: xlcluster.kmeans(blobs(1200, 3, 4), 4, layout="dynamic"),
    "each k": lambda: xlcluster.choose_k(blobs(600, 3, 4), 4),
}


@needs_libreoffice
@pytest.mark.parametrize("name", slow_but(CASES, "spare clusters"))
@pytest.mark.parametrize("is_poisoned", [True, False], ids=["poisoned", "as saved"])
def test_an_edit_with_no_recalculation_reaches_every_result(name, is_poisoned, tmp_path):
    """Only what is read is calculated, as when a user turns to a sheet."""
    result = CASES[name]()
    path = save(result, tmp_path)
    before = as_saved(path)["input_data"]
    other_cluster = np.flatnonzero(result.labels != result.labels[0])[0]
    edits = [("type", "input_data", 0, column, value) for column, value in enumerate(before[other_cluster].tolist())]
    if is_poisoned:
        path = poisoned(path)
        edits.insert(0, ("recalculate_hard",))
    edited_live(path, [edits], ["checks_ok"], saved_as=tmp_path / "edited.xlsx")
    found = as_saved(tmp_path / "edited.xlsx").agrees()
    labels = found["result_cluster_k_4" if name == "each k" else "result_cluster"]
    assert found["checks_ok"] == 1 and labels[0] == labels[other_cluster]
