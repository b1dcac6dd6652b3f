"""A table, and a way to fill in each method's form, for the tests with and without a browser."""

from pathlib import Path

import numpy as np

from tests.support import as_saved
from xlcluster.language import Language
from xlcluster.methods.registry import METHODS
from xlcluster.page.form import method_fields

MARKUP = "<img src=x onerror=alert(1)>"


def table_text(rows=24, delimiter=","):
    """Three plain clusters in four variables, with names, an identifier and a category."""
    random = np.random.default_rng(3)
    centres = np.array([[10, 200, 5, 40], [30, 900, 9, 10], [55, 400, 1, 70]])
    lines = [["Shop", "ID", "Sales", "Floor area", "Staff", "Rent", "Kind"]]
    for row in range(rows):
        values = centres[row % 3] * random.uniform(0.8, 1.2, 4)
        lines.append([f"Shop {row + 1}", str(1001 + row), *(f"{value:.2f}" for value in values), "abc"[row % 3]])
    return "".join(delimiter.join(line) + "\n" for line in lines)


def required_values(method):
    """A count is 3, and anything else is taken to be a column."""
    required = [field for field in method_fields(METHODS[method], Language("en")) if field.required]
    return {field.name: "3" if field.control == "number" else "Kind" for field in required}


def assert_same_workbook(made, expected):
    """The same settings, formulas and words, and the same numbers but for rounding."""
    ours, theirs = as_saved(Path(made)), as_saved(Path(expected))
    assert ours.settings == theirs.settings
    assert ours.stored.formulas == theirs.stored.formulas
    assert list(ours.values) == list(theirs.values)
    for sheet, cells in theirs.values.items():
        assert ours.values[sheet].keys() == cells.keys(), sheet
        for cell, value in cells.items():
            found = ours.values[sheet][cell]
            is_close = isinstance(value, float | int) and abs(found - value) <= 1e-9 * max(abs(value), 1)
            assert found == value or is_close, (sheet, cell, found, value)
