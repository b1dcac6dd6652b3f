"""The files in cases/ are made up, each in the shape of a kind of public download."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from tests.reading.helpers import notes, refused
from xlcluster.reading import ReadOptions, read_table

CASES = Path(__file__).parent / "cases"
AGREEMENT = "Discordo totalmente,Discordo,Neutro,Concordo,Concordo totalmente"


def read_case(name, **options):
    return read_table(CASES / name, ReadOptions(**options))


def least_sse(values):
    """Of every way to put the rows in three clusters."""
    members = np.array(list(product(range(3), repeat=len(values))))[:, None, :] == np.arange(3)[:, None]
    centred = values - values.mean(axis=0)
    between = ((members @ centred) ** 2).sum(axis=2) / np.maximum(members.sum(axis=2), 1)
    return (centred**2).sum() - between.sum(axis=1).max()


@pytest.mark.parametrize(
    ("name", "options", "shape", "sse"),
    [
        ("numbered-headings.csv", {}, (6, 5), 55.5),
        ("merged-header.xlsx", {}, (6, 4), 167),
        ("survey-header-rows.csv", {"columns": "Q1_1..Q1_3"}, (6, 3), 70.5),
        ("survey-header-rows.csv", {"columns": "Q1_1,Q1_2,Q1_3"}, (6, 3), 70.5),
        ("subtotals.csv", {}, (6, 2), 11952.6667),
        ("key-clustered.csv", {}, (9, 2), 42.6667),
        ("dash-zero.csv", {}, (6, 3), 2975),
        ("mostly-missing.csv", {}, (5, 3), 71250),
        ("mostly-missing.csv", {"missing": "drop"}, (5, 3), 71250),
        ("mostly-missing.csv", {"missing": "mean"}, (5, 3), 71250),
        ("stray-cell.xlsx", {}, (8, 2), 11.8333),
        ("variables-in-rows.csv", {"transpose": True}, (6, 2), 2.5),
    ],
)
def test_the_best_three_clusters(name, options, shape, sse):
    values = read_case(name, **options).values
    assert values.shape == shape
    assert least_sse(values) == pytest.approx(sse, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "rows", "variable", "total"),
    [
        ("year-row.xlsx", {}, 8, "Wellbeing score Value 2019", 5.67),
        ("dash-zero.csv", {}, 6, "Trigo", 1805),
        ("mostly-missing.csv", {}, 5, "Inwoners", 52800),
        ("colon-flags.tsv", {}, 5, "2015", 415),
        ("spss-null.csv", {}, 5, "age", 251),
        ("double-tab.txt", {}, 6, "Column 1", 44.26),
        ("likert-labels.csv", {}, 6, "Food", 18),
        ("likert-words.xlsx", {"levels": AGREEMENT}, 6, "gosto", 18),
    ],
)
def test_the_sum_of_a_variable(name, options, rows, variable, total):
    table = read_case(name, **options)
    assert len(table.values) == rows
    assert table.values[:, table.variables.index(variable)].sum() == pytest.approx(total)


def test_merged_years_are_in_the_names():
    assert read_case("merged-header.xlsx").variables == ("2022 Beans", "2022 Corn", "2023 Beans", "2023 Corn")


def test_subtotals_are_named():
    said = notes(read_case("subtotals.csv"))["total_rows"]
    assert "2 (“Вся страна”), 3 (“Северный округ”), 7 (“Южный округ”)" in said


@pytest.mark.parametrize(
    ("name", "key", "fragments"),
    [
        ("spaces-win.csv", "only_answers", ["No column is numeric", "“Hours online”"]),
        ("false-quote.csv", "only_answers", ["No column is numeric", "“Onde compra?”"]),
        ("likert-words.xlsx", "only_answers", ["--levels", *(f"“{answer}”" for answer in AGREEMENT.split(","))]),
        ("text-among-thousands.xlsx", "lost_marks", ["C4", "C8"]),
        ("distance-matrix.csv", "distance_matrix", []),
        ("distance-triangle.csv", "distance_matrix", []),
    ],
)
def test_refusals(name, key, fragments):
    with refused(key, *fragments):
        read_case(name)
