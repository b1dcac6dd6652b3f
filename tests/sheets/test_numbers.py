"""Numbers that are huge, or far from 0, give the right answer both as saved and as recalculated."""

import numpy as np
import pytest

import xlcluster
from tests.sheets.methods import METHODS, labels_in
from tests.support import AGAIN_IN_LIBREOFFICE, blobs, calculate, edit, save, slow_but

TIMESTAMPS = [[1.7e18, 1], [1.7e18, 2], [1.7e18, 900], [1.7e18, 901], [1.700000001e18, 1], [1.700000001e18, 2]]
CASES = {
    "timestamps": (TIMESTAMPS, [2, 2, 2], 1.5),
    "offset": ([[1e14], [1e14 + 1], [1e14 + 9], [1e14 + 10]], [2, 2], 1),
    "huge": ([[1e90], [2e90], [9e90]], [1, 2], 5e179),
}


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("method", slow_but(METHODS, "steps", "hierarchical"))
@pytest.mark.parametrize("case", CASES)
def test_sizes_and_sse(case, method, engine, tmp_path):
    values, sizes, sse = CASES[case]
    columns = ["stamp_ns", "x"][-len(values[0]) :]
    result = METHODS[method]([columns, *values], len(sizes), columns=columns, scale="none")
    found = calculate(save(result, tmp_path), engine).agrees()
    assert found["checks_ok"] == 1 and labels_in(found, result) == result.labels.tolist()
    if method == "choose-k":
        assert np.ravel(found["result_sse_by_k"])[-1] == pytest.approx(sse)
    else:
        assert sorted(result.sizes) == sizes
        assert [result.sse, found["result_sse"]] == pytest.approx([sse, sse])


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_an_untouched_tree_of_one_variable_far_from_0_verifies(engine, tmp_path):
    values = np.random.default_rng(1).normal(100_000, 3, (30, 1)).round(2)
    path = save(xlcluster.hierarchical(values, scale="zscore"), tmp_path)
    assert calculate(path, engine).agrees()["checks_ok"] == 1
    assert xlcluster.verify(path, engine=engine).ok


def test_far_off_values_pasted_where_nothing_can_move_them_fail_a_check(tmp_path):
    path = save(xlcluster.kmeans(blobs(4, 1), 2), tmp_path)
    found = calculate(edit(path, input_data=CASES["offset"][0]))
    assert found["checks_ok"] == 0 and "rounding could decide" in found["result_status"]
