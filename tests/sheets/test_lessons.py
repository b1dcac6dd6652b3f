"""A lesson fits a projector, and its formulas are as plain as the textbook's."""

import re

import pytest

import xlcluster
from tests.distances.tables import HOMES, PATIENTS, ROADS
from tests.sheets.methods import METHODS
from tests.support import as_saved, blobs, calculate, edit, save, slow_but
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.notation.formulas import TOKEN, references

STEPS = {
    "centroid": r"AVERAGEIF\(",
    "distance": r"^SUMXMY2\(",
    "nearest": r"^MIN\(",
    "cluster": r"^IF\(\$?\w+<=",
    "sse": r"^SUM\(",
    "converged": r"AND\(\S+:INDEX\(",
}


def formulas_of(found, key):
    sheet, area = found.locate(key)
    return [found.stored.formulas[sheet][cell] for cell in area.cells()]


def test_an_iteration_sheet_has_the_textbook_formulas(xyz):
    found = as_saved(xyz)
    for step, pattern in STEPS.items():
        assert all(re.search(pattern, formula) for formula in formulas_of(found, f"{step}(1)")), step
    assert re.search(r"\)\^2\+\(\w+-\w+\)\^2", " ".join(found.stored.formulas["Iteration 1"].values()))
    smallest = found.locate("nearest(1)")
    compared = references(formulas_of(found, "cluster(1)")[0], smallest.sheet)
    assert any(smallest.area.holds(cells.area.top, cells.area.left) for cells in compared)


@pytest.mark.parametrize(
    ("rows", "variables", "k", "options"),
    [
        (10, 3, 2, {"start": "partition"}),
        (10, 3, 3, {"start": "rows:1,2,3", "lang": "pt"}),
        (150, 4, 3, {"scale": "zscore", "lang": "pt-PT", "iterations": 11}),
        (12, 3, 3, {"scale": "zscore", "log": "all", "lang": "pt"}),
        pytest.param(2600, 8, 8, {"lang": "pt", "iterations": 2}, marks=pytest.mark.slow),
    ],
)
def test_a_steps_formula_is_short_and_stays_on_its_sheet(rows, variables, k, options, tmp_path):
    """Or it reads the iteration before, or a name. The first centroids may be copies of the start."""
    path = xlcluster.kmeans(abs(blobs(rows, variables)), k, layout="steps", **options).save(tmp_path / "book.xlsx")
    found = as_saved(path)
    sheets = [found.locate(f"sse({number})").sheet for number in range(1, found.settings.iterations + 1)]
    for number, sheet in enumerate(sheets, 1):
        for step in STEPS:
            formula = max(formulas_of(found, f"{step}({number})"), key=len)
            assert len(formula) + len("=") <= 75, formula
            if (step, number, found.settings.start) == ("centroid", 1, "centroids"):
                assert re.fullmatch(r"\w+![A-Z]+\d+", formula.replace("'", ""))
            else:
                read = {cells.sheet for cells in references(formula, sheet)}
                assert read <= set(sheets[max(number - 2, 0) : number]), formula


@pytest.mark.parametrize(("name", "lang"), [("medoids", "en"), ("survey", "pt")])
def test_a_step_of_k_medoids_is_short_and_stays_on_its_sheet(name, lang, tmp_path):
    found = as_saved(save(xlcluster.example(name, lang), tmp_path))
    for step in ("distance", "nearest", "cluster", "total_distance", "new_medoid", "cost", "converged"):
        sheet = found.locate(f"{step}(2)").sheet
        for formula in formulas_of(found, f"{step}(2)"):
            assert len(formula) + len("=") <= 75, formula
            assert {cells.sheet for cells in references(formula, sheet)} == {sheet}, formula


@pytest.mark.parametrize(
    ("table", "options"),
    [(HOMES, {"distance": "gower"}), (PATIENTS, {"distance": "jaccard"}), (blobs(9), {"scale": "zscore"})],
    ids=["mixed", "yes or no", "scaled"],
)
def test_a_lesson_of_k_medoids_prepares_its_rows_under_their_distances(table, options, tmp_path):
    found = calculate(save(xlcluster.kmedoids(table, 2, lesson=True, **options), tmp_path)).agrees()
    tabs = [tab for tab in found.stored.values if not tab.startswith("Iteration")]
    assert tabs == ["Summary", "Data", "Distances", "Machinery", "Map"]
    for formula in formulas_of(found, "distance"):
        assert {cells.sheet for cells in references(formula, "Distances")} == {"Distances"}


def test_a_lesson_on_a_given_matrix_follows_an_edit(tmp_path):
    path = save(xlcluster.kmedoids(ROADS, 2, lesson=True, start="rows:1,6"), tmp_path)
    found = calculate(edit(path, input_data={(1, 0): 3, (0, 1): 3})).agrees()
    assert found["distance(1)"][1, 0] == 3 and found["checks_ok"] == 1


@pytest.mark.parametrize("method", ["hierarchical", "kmedoids", "steps"])
@pytest.mark.parametrize("lesson", [True, False])
def test_a_failure_says_where_the_settings_are(method, lesson, tmp_path):
    path = save(METHODS[method](blobs(8), 2, lesson=lesson, scale="zscore"), tmp_path)
    found = calculate(edit(path, input_scale="another"))
    place = {"Settings": "on the Settings sheet", "Summary": "lower on this sheet"}[found.locate("input_scale").sheet]
    assert place in found["result_status"]


@pytest.mark.parametrize(("name", "sheet"), [("xyz", "Iteration 1"), ("medoids", "Iteration 1"), ("farms", "Steps")])
def test_a_lesson_explains_the_names_in_its_formulas(name, sheet, tmp_path):
    assert "Leeway and margin" in as_saved(save(xlcluster.example(name), tmp_path)).words(sheet)


def test_the_names_in_a_formula_are_in_the_readers_language(tmp_path):
    def names(lang):
        formula = formulas_of(as_saved(save(xlcluster.example("xyz", lang), tmp_path)), "cluster(1)")[0]
        return {token["name"] for token in TOKEN.finditer(formula) if token["name"]}

    assert "margin" in names("en") and "margem" in names("pt") and names("en").isdisjoint(names("pt"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", slow_but([8, 45], 8))
def test_a_lesson_has_at_most_five_tabs_besides_its_rounds(method, rows, tmp_path):
    table = [["x", "y", "kind"], *([*row, "ab"[at % 2]] for at, row in enumerate(blobs(rows).tolist()))]
    result = METHODS[method](table, 3, lesson=True, scale="zscore", class_column="kind")
    path = save(result, tmp_path)
    tabs = list(calculate(path).agrees().stored.values)
    besides = [tab for tab in tabs if not re.fullmatch(r"Iterations|(Iteration|Pass|k =) \d+", tab)]
    assert len(besides) <= 5, besides
    assert xlcluster.verify(path).ok


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_small_example_is_a_lesson_that_says_what_to_try(name, tmp_path):
    result = xlcluster.example(name)
    assert result.plan.settings.lesson == (len(result.labels) < 30)
    if result.plan.settings.lesson:
        assert "Try" in as_saved(save(result, tmp_path)).words("Summary")


@pytest.mark.parametrize(
    ("name", "inputs", "before", "after"),
    [
        ("bad-start", {"input_start": {(1, 0): 5}}, "12121212", "11112222"),
        ("unscaled", {"input_scale": "z-scores"}, "12211212", "11112222"),
        ("row-order", {"input_order": "last to first"}, "1112222", "1221222"),
    ],
)
def test_a_lesson_changes_with_one_input(name, inputs, before, after, tmp_path):
    path = save(xlcluster.example(name), tmp_path)
    for book, labels in ((path, before), (edit(path, **inputs), after)):
        found = calculate(book).agrees()
        assert found["result_cluster"].tolist() == list(map(int, labels))
        assert ("almost alone" in found.words("Summary")) == (name == "unscaled" and book == path)
