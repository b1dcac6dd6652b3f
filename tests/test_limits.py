"""Each limit is stated in its own row of docs/performance.md, and holds at exactly that figure."""

import re

import numpy as np
import pytest

import xlcluster
from tests.support import ROOT, blobs, slow_but
from xlcluster import limits

# The row of the table that states each limit, and its words there.
STATED = {
    "MAX_ROWS": ("Rows", "| {:,};"),
    "MAX_HIERARCHICAL_ROWS": ("Rows", "`hierarchical`, {:,}"),
    "MAX_MATRIX_ROWS": ("Rows", "a matrix of distances, {:,}"),
    "MAX_CATEGORIES": ("Columns that are not clustered", "{:,} categories"),
    "MAX_CARRIED_CELLS": ("Columns that are not clustered", "{:,} cells"),
    "MAX_COMPONENT_VARIABLES": ("Variables", "up to {:,}"),
    "MAX_WEIGHT": ("Weights", "| Up to {:,.0f}"),
    "MAX_VARIABLES": ("Variables", "| {:,}"),
    "MAX_CLUSTERS": ("Clusters", "| {:,};"),
    "MAX_CHOOSE_K": ("Clusters", "`choose-k`, {:,}"),
    "MAX_CLASSES": ("Known classes", "{:,}"),
    "MAX_ITERATIONS": ("Iterations or passes", "{:,}"),
    "MAX_FORMULAS": ("Formulas", "{:,}"),
    "MAX_MAGNITUDE": ("Values", "Up to {:.0e}"),
    "MAX_FILE_BYTES": ("A file to read", "{} MB;"),
    "MAX_UNPACKED_BYTES": ("A file to read", "{} MB unpacked"),
    "MAX_SOURCE_CELLS": ("A file to read", "{:,} cells"),
    "MAX_SILHOUETTE_ROWS": ("Silhouettes", "{:,} rows"),
    "MAX_SILHOUETTE_VARIABLES": ("Silhouettes", "{:,} variables"),
    "MAX_SILHOUETTE_WORK": ("Silhouettes", "{:,} for rows²"),
    "MAX_AUDITED_BYTES": ("A workbook to verify", "{} MB unpacked"),
    "MAX_MERGED_IN_FORMUALIZER": ("A workbook to verify", "over {:,} rows"),
    "MAX_STUDENTS": ("An exercise", "{:,} students"),
    "MAX_EXERCISE_ROWS": ("An exercise", "{:,} rows"),
    "MAX_EXERCISE_VARIABLES": ("An exercise", "{:,} variables"),
    "MAX_HAND_IN_BYTES": ("Hand-ins", "{} MB unpacked"),
    "MAX_ZIPPED_BYTES": ("Hand-ins", "{} MB in all"),
    "MAX_PAGE_FILE_BYTES": ("The page", "{} MB"),
    "MAX_PAGE_CELLS": ("The page", "{:,} cells"),
    "MAX_ZIPPED_FILES": ("Hand-ins", "{:,} files"),
}


def is_stated(name, value):
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| (.+?) (\| .+) \|$", page.partition("## Measurements")[0], re.MULTILINE))
    row, words = STATED[name]
    words = words.format(value >> 20 if name.endswith("BYTES") else value).replace("e+", "e")
    return bool(re.search(rf"(?<![\d,]){re.escape(words)}(?!,?\d)", rows[row]))


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.startswith("MAX_")])
def test_every_limit_is_stated(name):
    assert is_stated(name, getattr(limits, name))


@pytest.mark.parametrize(
    ("name", "value"), [("MAX_CLUSTERS", 40), ("MAX_CLUSTERS", 20), ("MAX_VARIABLES", 25), ("MAX_ROWS", 400)]
)
def test_a_changed_limit_is_not(name, value):
    assert not is_stated(name, value)


def with_classes(count):
    return [["x", "kind"], *([row, f"kind {row % count}"] for row in range(2 * count))]


AT_A_LIMIT = {
    100_000: lambda rows: xlcluster.kmeans(blobs(rows, 1), 2),
    500: lambda rows: xlcluster.hierarchical(blobs(rows)),
    250: lambda variables: xlcluster.kmeans(blobs(5, variables), 2),
    50: lambda k: xlcluster.kmeans(blobs(60), k, start="random"),
    20: lambda k: xlcluster.choose_k(blobs(22, 1), k),
    100: lambda classes: xlcluster.kmeans(with_classes(classes), 2, columns=["x"], class_column="kind"),
    200: lambda count: xlcluster.kmeans(blobs(5), 2, iterations=count),
}


@pytest.mark.parametrize("limit", slow_but(AT_A_LIMIT, 100_000, 250, 50, 100, 200))
def test_the_limit_itself_is_taken_and_one_more_is_refused(limit):
    assert AT_A_LIMIT[limit](limit).converged
    with pytest.raises(xlcluster.InputError, match=f"{limit:,}|{limit}"):
        AT_A_LIMIT[limit](limit + 1)


def test_a_wide_table_with_many_clusters_is_not_refused():
    assert xlcluster.kmeans(blobs(60, 250), 50).converged


def formulas_in(plan):
    from xlcluster.building import build

    return sum(block.filled_cells() for block in build(plan).blocks() if block.kind == "formula")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cluster", "rows", "variables"),
    [(lambda data: xlcluster.choose_k(data, 10), 10_000, 20), (lambda data: xlcluster.sequential(data, 4), 50_000, 4)],
    ids=["choose-k", "sequential"],
)
def test_a_large_table_is_taken_or_the_refusal_says_truly_what_fits(cluster, rows, variables):
    data = blobs(rows, variables, 4)
    try:
        result = cluster(data)
    except xlcluster.InputError as refusal:
        fitting = int(re.sub(r"\D", "", re.search(r"([\d,]+) rows", str(refusal))[1]))
        assert rows / 5 < fitting < rows
        result = cluster(data[:fitting])
    assert result.converged and formulas_in(result.plan) <= limits.MAX_FORMULAS


@pytest.mark.slow
def test_a_refusal_names_the_layout_that_would_fit():
    data = np.tile(blobs(500, 2, 40), (100, 1))
    with pytest.raises(xlcluster.InputError, match="--layout dynamic"):
        xlcluster.kmeans(data, 40, layout="steps")
    assert xlcluster.kmeans(data, 40, layout="dynamic").converged
