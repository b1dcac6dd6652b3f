"""Writing, editing and recalculating workbooks in tests."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from tests.excel_rules import check_workbook
from xlcluster.audit.engines import libreoffice_program, recalculate
from xlcluster.audit.stored import Stored, read_workbook
from xlcluster.audit.verify import compare
from xlcluster.limits import MAX_AUDITED_BYTES

ROOT = Path(__file__).parent.parent
needs_libreoffice = pytest.mark.skipif(
    not libreoffice_program() and not os.environ.get("CI"), reason="LibreOffice is not installed"
)
LIBREOFFICE = pytest.param("libreoffice", marks=needs_libreoffice)
ENGINES = ["formualizer", "formulas", LIBREOFFICE]
# `formulas` takes about 4 ms a cell, so it gets the small workbooks.
FAST_ENGINES = ["formualizer", LIBREOFFICE]


def blobs(rows, variables=2, centres=3, seed=0):
    random = np.random.default_rng(seed)
    middles = random.normal(0, 4, (centres, variables))
    return (middles[random.integers(centres, size=rows)] + random.normal(size=(rows, variables))).round(3)


def save(result, folder, name="book.xlsx"):
    path = result.save(folder / name, force=True)
    check_workbook(path)
    return path


def cells_of(workbook, name):
    ((sheet, cells),) = workbook.defined_names[name].destinations
    return workbook[sheet][cells if ":" in cells else f"{cells}:{cells}"]


def change(path, action):
    """Change a copy in openpyxl, which also drops every saved value."""
    workbook = openpyxl.load_workbook(path)
    action(workbook)
    target = path.with_stem(path.stem + "-edited")
    workbook.save(target)
    return target


def edit(path, **inputs):
    """Type into inputs: one value, a table from the top left, or {(row, column): value}."""

    def action(workbook):
        for name, new in inputs.items():
            cells = cells_of(workbook, name)
            if not isinstance(new, dict):
                table = np.array(new, dtype=object)
                new = dict(np.ndenumerate(table.reshape(len(table) if table.ndim else 1, -1)))
            for (row, column), value in new.items():
                cells[row][column].value = value

    return change(path, action)


@dataclass
class Calculated:
    """A workbook as one engine calculates it, with no saved value to lean on."""

    stored: Stored
    values: dict
    engine: str

    def __getitem__(self, name):
        sheet, (top, left, bottom, right) = self.stored.locate(name)
        values = self.stored.values[sheet] | self.values[sheet]
        cells = [[values.get((row, column)) for column in range(left, right + 1)] for row in range(top, bottom + 1)]
        cells = np.array([[np.nan if cell in ("", None) else cell for cell in row] for row in cells], dtype=object)
        cells = cells.astype(float) if all(isinstance(cell, float) for cell in cells.flat) else cells
        return cells.item() if cells.size == 1 else cells.squeeze()

    def report(self):
        return compare(self.stored, self.values, self.engine)

    def agrees(self):
        """Assert that every formula equals the NumPy reference."""
        report = self.report()
        assert report.differences[:5] == []
        assert report.cells_checked >= sum(map(len, self.stored.formulas.values()))
        return self

    def column(self, sheet, heading, occurrence=0):
        """The cells under a table's heading, down to the first that does not exist."""
        values = self.stored.values[sheet] | self.values[sheet]
        row, column = [cell for cell, value in sorted(values.items()) if value == heading][occurrence]
        found, row = [], row + 2
        while (row, column) in values:
            found.append(values[row, column])
            row += 1
        return found

    def words(self, sheet):
        return " ".join(str(value) for value in (self.stored.values[sheet] | self.values[sheet]).values())


def calculate(path, engine="formualizer"):
    stored = read_workbook(path, MAX_AUDITED_BYTES)
    return Calculated(stored, recalculate(stored, engine), engine)
