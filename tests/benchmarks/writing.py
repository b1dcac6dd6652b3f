"""Writing workbooks: against XlsxWriter, against start-up, and as the table grows."""

import sys

import numpy as np
import xlsxwriter

import xlcluster
from tests.benchmarks.timing import command, process, seconds, table
from tests.support import ROOT
from xlcluster.grid.addresses import formulas
from xlcluster.sheets.build import build


def measure(folder):
    out = ["-o", folder / "out.xlsx", "--force"]
    data = table(folder, 5000, 6, 5)
    ours = command("kmeans", data, "-k", 5, "--layout", "steps", "--iterations", 25, *out, repeats=3)
    iris = ROOT / "xlcluster" / "examples" / "iris.csv"
    imports = process(sys.executable, "-c", "import numpy, openpyxl", repeats=7)
    small = command("kmeans", iris, "-k", 3, *out, repeats=7)
    figures = {"iris / importing NumPy and openpyxl (goal <= 3)": small.seconds / imports.seconds}

    for name, rows, options in (
        ("kmeans", 5000, ["--layout", "steps", "--iterations", 5]),
        ("kmeans", 5000, ["--layout", "dynamic", "--iterations", 15]),
        ("sequential", 2000, ["--iterations", 5]),
    ):
        few, many = (command(name, table(folder, n, 4, 4), "-k", 4, *options, *out) for n in (rows, 10 * rows))
        label = f"{name} {options[1] if name == 'kmeans' else ''}".strip() + f", {10 * rows} / {rows} rows"
        figures[f"{label}: time (goal <= 12)"] = many.seconds / few.seconds
        figures[f"{label}: memory (goal <= 12)"] = many.megabytes / few.megabytes

    large = table(folder, 50_000, 4, 5, spread=1)
    points = np.loadtxt(large, delimiter=",", skiprows=1)
    # All that comes before the writing counts: the search, and running its winner to the end.
    search = seconds(lambda: xlcluster.kmeans(points, 5))
    whole = command("kmeans", large, "-k", 5, *out).seconds
    figures["share of the best start, 50000 rows (goal <= 0.5)"] = search / whole

    # Last, because a child's peak memory counts this process's.
    count, theirs = _with_xlsxwriter(xlcluster.kmeans(data, 5, layout="steps", iterations=25).recipe, folder)
    return figures | {
        "formulas in the large workbook, millions": count / 1e6,
        "XlsxWriter / the whole command (goal >= 5)": theirs / ours.seconds,
        "its peak memory, MB (goal < 500)": ours.megabytes,
    }


def _with_xlsxwriter(recipe, folder):
    """Only the writing is timed: the formulas and their values are made beforehand, and nothing is styled."""
    book, sheets = build(recipe.plan, recipe.inputs).book, {}
    for block in book.blocks():
        if block.role == "formula":
            _, sheet, top, left = book.places[block.serial]
            values = block.values.tolist()
            cells = [(top + r, left + c, f"={text}", values[r][c]) for r, c, text in formulas(book.places, block)]
            sheets.setdefault(sheet, []).extend((*cell[:3], cell[3] if cell[3] == cell[3] else "") for cell in cells)

    def write():
        with xlsxwriter.Workbook(folder / "theirs.xlsx") as workbook:
            for name, cells in sheets.items():
                sheet = workbook.add_worksheet(name)
                for row, column, formula, value in cells:
                    sheet.write_formula(row, column, formula, None, value)

    return sum(map(len, sheets.values())), seconds(write)
