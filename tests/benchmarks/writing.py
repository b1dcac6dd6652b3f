"""Writing workbooks: against XlsxWriter, against start-up, and as the table grows."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import xlsxwriter

import xlcluster
from tests.benchmarks.timing import Figure, command, process, seconds, table
from xlcluster.building import build
from xlcluster.grid.resolving import formulas

GROWING = {
    "step by step": ("kmeans", 5000, ["--layout", "steps", "--iterations", 5]),
    "dynamic": ("kmeans", 5000, ["--layout", "dynamic", "--iterations", 15]),
    "sequential": ("sequential", 2000, ["--iterations", 5]),
}


def measure(folder):
    out = ["-o", folder / "out.xlsx", "--force"]
    iris = Path(xlcluster.__file__).parent / "examples" / "iris.csv"
    imports = process(sys.executable, "-c", "import numpy, openpyxl", repeats=7)
    small = command("kmeans", iris, "-k", 3, *out, repeats=7)
    yield Figure("iris / importing NumPy and openpyxl", small.seconds / imports.seconds, at_most=3)

    data = table(folder, 5000, 6, 5)
    ours = command("kmeans", data, "-k", 5, "--layout", "steps", "--iterations", 25, *out, repeats=3)
    for name, (method, rows, options) in GROWING.items():
        few, many = (
            command(method, table(folder, count, 4, 4), "-k", 4, *options, *out) for count in (rows, 10 * rows)
        )
        label = f"{name}, {10 * rows} / {rows} rows"
        yield Figure(f"{label}: time", many.seconds / few.seconds, at_most=12)
        yield Figure(f"{label}: memory", many.megabytes / few.megabytes, at_most=12)

    large = table(folder, 50_000, 4, 5, spread=1)
    points = np.loadtxt(large, delimiter=",", skiprows=1)
    # All that comes before the writing counts: the search, and running its winner to the end.
    search = seconds(lambda: xlcluster.kmeans(points, 5))
    whole = command("kmeans", large, "-k", 5, *out).seconds
    yield Figure("share of the best start, 50000 rows", search / whole, at_most=0.5)

    # Last, because a child's peak memory counts this process's.
    sheets = _formula_cells(xlcluster.kmeans(data, 5, layout="steps", iterations=25).plan)
    theirs = seconds(lambda: _with_xlsxwriter(sheets, folder / "theirs.xlsx"))
    yield Figure("formulas in the large workbook, millions", sum(map(len, sheets.values())) / 1e6)
    yield Figure("XlsxWriter / the whole command", theirs / ours.seconds, at_least=8)
    yield Figure("its peak memory, MB", ours.megabytes, at_most=500)


def _formula_cells(plan):
    """For each sheet: every formula's row, column, text and value."""
    book = build(plan)
    sheets = defaultdict(list)
    for block in book.blocks():
        if block.kind != "formula":
            continue
        _, sheet, top, left = book.places[block.serial]
        values = block.values.tolist()
        for row, column, text in formulas(book.places, block):
            value = values[row][column]
            sheets[sheet].append((top + row, left + column, f"={text}", value if value == value else ""))
    return sheets


def _with_xlsxwriter(sheets, path):
    """Only the writing: the formulas and their values are made beforehand, and nothing is styled."""
    with xlsxwriter.Workbook(path) as workbook:
        for name, cells in sheets.items():
            sheet = workbook.add_worksheet(name)
            for row, column, formula, value in cells:
                sheet.write_formula(row, column, formula, None, value)
