"""Every formula of every kind of workbook, recalculated with no saved values, equals the NumPy reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlcluster
from tests.support import ENGINES, FAST_ENGINES, blobs, calculate, change, edit, save

RATINGS = np.random.default_rng(3).integers(1, 6, (24, 3)).astype(float)
GAPS = [["name", "a", "b", "kind"], *([f"r{i}", *row, "xy*"[i % 3]] for i, row in enumerate(blobs(9).tolist()))]
GAPS[2][1] = GAPS[5][2] = None
METHODS = {
    "steps": lambda data, k, **more: xlcluster.kmeans(data, k, layout="steps", **more),
    "dynamic": lambda data, k, **more: xlcluster.kmeans(data, k, spare_rows=2, iterations=7, **more),
    "sequential": xlcluster.sequential,
    "hierarchical": xlcluster.hierarchical,
    "choose-k": lambda data, k, **more: xlcluster.choose_k(data, max(k, 2), **more),
}
HARD_DATA = {
    "tie-heavy ratings": (RATINGS, 4),
    "duplicate rows": (np.repeat([[0.1, 0.7], [0.3, 0.2], [5.1, 0.1]], 3, axis=0), 3),
    "constant column": (np.column_stack([blobs(10), np.full(10, 12345678000199.1)]), 3),
    "millionths": (RATINGS * 1e-6, 3),
    "billions": (RATINGS * 1e9, 3),
    "shifted": (RATINGS + 1e6, 3),
    "huge outlier": (np.vstack([blobs(12), [1e12, 0]]), 4),
    "one variable": (blobs(8, 1), 2),
    "one cluster": (blobs(5), 1),
    "many clusters": (blobs(20), 7),
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("method", METHODS)
def test_before_and_after_an_edit(method, engine, tmp_path):
    result = METHODS[method](GAPS, 2, scale="zscore", missing="mean", class_column="kind", lang="pt")
    path = save(result, tmp_path)
    # The worked examples already take each method, unedited, through `formulas`.
    before = calculate(path, "formualizer" if engine == "formulas" and method != "steps" else engine).agrees()
    new_point = {} if method == "choose-k" else {"input_new": [[1, 2]]}
    after = calculate(edit(path, input_data={(0, 0): 9.5, (3, 1): -7}, **new_point), engine).agrees()
    name = "result_sse_by_k" if method == "choose-k" else "result_sse"
    assert before["checks_ok"] == after["checks_ok"] == 1
    assert before[name] == pytest.approx(result.sse) and after[name] != pytest.approx(result.sse)


@pytest.mark.parametrize("case", HARD_DATA)
@pytest.mark.parametrize("method", METHODS)
def test_hard_data(method, case, tmp_path):
    result = METHODS[method](*HARD_DATA[case])
    found = calculate(save(result, tmp_path)).agrees()
    labels = found[f"result_cluster_k_{result.k}" if method == "choose-k" else "result_cluster"]
    assert found["checks_ok"] == 1 and labels[: len(result.labels)].tolist() == result.labels.tolist()


@pytest.mark.parametrize("case", HARD_DATA)
@pytest.mark.parametrize("engine", ENGINES[1:])
def test_hard_data_in_the_slower_engines(engine, case, tmp_path):
    data, k = HARD_DATA[case]
    others = list(METHODS)[1:]
    for method in ["steps"] if engine == "formulas" else ["steps", others[list(HARD_DATA).index(case) % len(others)]]:
        result = METHODS[method](data[-9:] if engine == "formulas" else data, k)
        assert calculate(save(result, tmp_path), engine).agrees()["checks_ok"] == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_the_comparison_fails_for_a_broken_formula(engine, tmp_path):
    def swap_min_for_max(workbook):
        cell = next(cell for cell in workbook["Iteration 1"][5] if str(cell.value).startswith("=MIN("))
        cell.value = cell.value.replace("MIN", "MAX")

    path = save(xlcluster.kmeans(blobs(5), 2, iterations=2), tmp_path)
    kinds = [found.kind for found in calculate(change(path, swap_min_for_max), engine).report().differences]
    assert kinds[0] == "formula" and "value" in kinds


@pytest.mark.parametrize("engine", FAST_ENGINES)
@pytest.mark.parametrize(
    ("method", "rows", "variables", "k"),
    [
        ("steps", 60, 2, 50),
        ("dynamic", 20, 150, 3),
        ("dynamic", 1200, 2, 9),
        ("sequential", 600, 2, 6),
        ("hierarchical", 105, 2, 4),
    ],
)
def test_large_shapes(method, rows, variables, k, engine, tmp_path):
    """Past 100 rows LibreOffice calculates columns in threads, and past 1,000 charts are sampled."""
    more = {"iterations": 3} if method == "sequential" else {}
    calculate(save(METHODS[method](blobs(rows, variables, k), k, **more), tmp_path), engine).agrees()


@pytest.mark.parametrize("method", ["steps", "dynamic", "sequential"])
def test_the_widest_formulas_fit_excel(method, tmp_path):
    k, iterations = (50, 1) if method == "dynamic" else (2, 1)
    build = xlcluster.sequential if method == "sequential" else xlcluster.kmeans
    more = {} if method == "sequential" else {"layout": method}
    assert save(build(blobs(51, 250), k, iterations=iterations, lang="pt-PT", **more), tmp_path).exists()


def test_the_longest_run_fits_excel(tmp_path):
    assert save(xlcluster.sequential(blobs(4, 1), 2, iterations=200, lang="pt"), tmp_path).exists()


@given(
    method=st.sampled_from(list(METHODS)),
    seed=st.integers(0, 10**6),
    rows=st.integers(4, 16),
    variables=st.integers(1, 5),
    k=st.integers(1, 3),
    scale=st.sampled_from(["none", "zscore", "range"]),
    lang=st.sampled_from(["en", "pt", "pt-PT"]),
)
def test_any_table_and_any_edit(method, seed, rows, variables, k, scale, lang, tmp_path):
    path = save(METHODS[method](blobs(rows, variables, seed=seed), k, scale=scale, lang=lang), tmp_path)
    ratings = np.random.default_rng(seed).integers(1, 5, (rows, variables)).tolist()
    calculate(edit(path, input_data=ratings)).agrees()
