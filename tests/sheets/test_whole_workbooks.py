"""Every kind of workbook, recalculated with no saved values, gives those values again and equals the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlcluster
from tests.sheets.methods import METHODS, WITH_REVIEW, labels_in
from tests.support import (
    AGAIN_IN_BOTH,
    ENGINES,
    FAST_ENGINES,
    POISON,
    as_saved,
    blobs,
    calculate,
    edit,
    poisoned,
    save,
    slow_but,
    type_over,
)
from xlcluster.methods import registry

RATINGS = np.random.default_rng(3).integers(1, 6, (24, 3)).astype(float)
GAPS = [["name", "a", "b", "kind"], *([f"r{i}", *row, "xy*"[i % 3]] for i, row in enumerate(blobs(7).tolist()))]
GAPS[2][1] = GAPS[5][2] = None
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


def test_these_tests_know_every_method():
    known = {cluster(blobs(6), 2).plan.settings.method for cluster in WITH_REVIEW.values()}
    assert known == registry.METHODS.keys()


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
@pytest.mark.parametrize("method", METHODS)
def test_before_and_after_an_edit(method, engine, tmp_path):
    result = METHODS[method](GAPS, 2, scale="zscore", missing="mean", class_column="kind", lang="pt")
    path = save(result, tmp_path)
    # The worked examples already take each method, unedited, through `formulas`.
    before = calculate(path, "formualizer" if engine == "formulas" else engine).agrees()
    new_point = {} if method == "choose-k" else {"input_new": [[1, 2]]}
    after = calculate(edit(path, input_data={(0, 0): 9.5, (3, 1): -7}, **new_point), engine).agrees()
    name = "result_sse_by_k" if method == "choose-k" else "result_sse"
    assert before["checks_ok"] == after["checks_ok"] == 1
    assert before[name] == pytest.approx(result.sse) and after[name] != pytest.approx(result.sse)


@pytest.mark.parametrize("case", HARD_DATA)
@pytest.mark.parametrize("method", slow_but(WITH_REVIEW, "steps", "two-columns"))
def test_hard_data(method, case, tmp_path):
    result = WITH_REVIEW[method](*HARD_DATA[case], scale="none")
    found = calculate(save(result, tmp_path)).agrees()
    assert found["checks_ok"] == 1 and labels_in(found, result) == result.labels.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("case", HARD_DATA)
@pytest.mark.parametrize("engine", ENGINES[1:])
def test_hard_data_in_the_slower_engines(engine, case, tmp_path):
    data, k = HARD_DATA[case]
    others = list(METHODS)[1:]
    if engine == "formulas":
        results = [METHODS["steps"](data[-9:], k, scale="none", lesson=True, iterations=3)]
    else:
        in_turn = others[list(HARD_DATA).index(case) % len(others)]
        results = [METHODS[method](data, k, scale="none") for method in ("steps", in_turn)]
    for result in results:
        assert calculate(save(result, tmp_path), engine).agrees()["checks_ok"] == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_the_comparison_fails_for_a_broken_formula(engine, tmp_path):
    path = save(xlcluster.kmeans(blobs(5), 2, iterations=2, lesson=True), tmp_path)
    saved = as_saved(path)
    sheet, (top, left, *_) = saved.locate("nearest(1)")
    largest = "=" + saved.stored.formulas[sheet][top, left].replace("MIN", "MAX")
    with pytest.raises(AssertionError, match=r"nearest\(1\)"):
        calculate(type_over(path, sheet, (top, left), largest), engine).agrees()


@pytest.mark.parametrize("engine", FAST_ENGINES)
def test_the_comparison_fails_for_wrong_saved_values_which_no_engine_uses(engine, tmp_path):
    result = xlcluster.kmeans(blobs(5), 2, iterations=2, lesson=True)
    path = poisoned(save(result, tmp_path))
    found = calculate(path, engine)
    assert as_saved(path)["result_sse"] == POISON and found["result_sse"] == pytest.approx(result.sse)
    with pytest.raises(AssertionError, match=f"not {POISON}"):
        found.agrees()


@pytest.mark.slow
@pytest.mark.parametrize("engine", FAST_ENGINES)
@pytest.mark.parametrize(
    ("method", "rows", "variables", "k"),
    [
        ("steps", 60, 2, 50),
        ("dynamic", 20, 150, 3),
        ("dynamic", 250, 2, 3),
        ("dynamic", 1200, 2, 9),
        ("sequential", 600, 2, 6),
        ("hierarchical", 105, 2, 4),
    ],
)
def test_large_shapes(method, rows, variables, k, engine, tmp_path):
    """Past 100 rows LibreOffice calculates columns in threads, and past 1,000 charts are sampled."""
    more = {"iterations": 3} if method in ("sequential", "steps") else {}
    calculate(save(METHODS[method](blobs(rows, variables, k), k, **more), tmp_path), engine).agrees()


@pytest.mark.slow
@pytest.mark.parametrize(("method", "k"), [("steps", 2), ("dynamic", 50), ("two-columns", 50), ("sequential", 2)])
def test_the_widest_formulas_fit_excel(method, k, tmp_path):
    assert save(METHODS[method](blobs(51, 250), k, iterations=1, lang="pt-PT"), tmp_path).exists()


@pytest.mark.slow
def test_the_longest_run_fits_excel(tmp_path):
    assert save(xlcluster.sequential(blobs(4, 1), 2, iterations=200, lang="pt"), tmp_path).exists()


@given(
    method=st.sampled_from(list(WITH_REVIEW)),
    seed=st.integers(0, 10**6),
    rows=st.integers(4, 16),
    variables=st.integers(1, 5),
    k=st.integers(1, 3),
    scale=st.sampled_from(["auto", "none", "zscore", "range"]),
    lesson=st.booleans(),
    lang=st.sampled_from(["en", "pt", "pt-PT"]),
)
def test_any_table_and_any_edit(method, seed, rows, variables, k, scale, lesson, lang, tmp_path):
    result = WITH_REVIEW[method](blobs(rows, variables, seed=seed), k, scale=scale, lesson=lesson, lang=lang)
    path = save(result, tmp_path)
    calculate(path).agrees()
    ratings = np.random.default_rng(seed).integers(1, 5, (rows, variables)).tolist()
    calculate(edit(path, input_data=ratings)).agrees()
