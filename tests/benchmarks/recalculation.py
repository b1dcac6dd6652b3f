"""Recalculation in LibreOffice, net of its start-up, against the textbook's one-cell formula."""

import numpy as np
import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.formula import ArrayFormula

import xlcluster
from tests.benchmarks.timing import Figure, libreoffice, table


def start_up(folder):
    openpyxl.Workbook().save(folder / "empty.xlsx")
    return libreoffice(folder / "empty.xlsx", repeats=4)


def measure(folder):
    idle = start_up(folder)
    costs = {}
    for rows in (2000, 20_000):
        result = xlcluster.kmeans(table(folder, rows, 2, 3, spread=8), 3, layout="dynamic", iterations=9)
        assert result.converged
        costs[rows] = libreoffice(result.save(folder / "ours.xlsx", force=True), repeats=3) - idle
    points = np.loadtxt(table(folder, 2000, 2, 3, spread=8), delimiter=",", skiprows=1)
    textbook = libreoffice(_textbook(points, folder), repeats=1) - idle
    yield Figure("the textbook formula / the dynamic layout, 2000 rows", textbook / costs[2000], at_least=20)
    yield Figure("20000 / 2000 rows", costs[20_000] / costs[2000], at_most=12)


def _textbook(points, folder):
    """Nine columns in which every cell averages every cluster again."""
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append([1, 2, 3, len(points)])
    for row, point in enumerate(points.tolist(), 2):
        sheet.append([*point, row % 3 + 1])
        for column in range(4, 13):
            labels = f"OFFSET({get_column_letter(column - 1)}$2,0,0,$D$1,1)"
            distances = "+".join(
                f"ABS(${x}{row}-AVERAGEIF({labels},$A$1:$C$1,OFFSET(${x}$2,0,0,$D$1,1)))^2" for x in "AB"
            )
            cell = f"{get_column_letter(column)}{row}"
            sheet[cell] = ArrayFormula(cell, f"=INDEX($A$1:$C$1,1,MATCH(MIN({distances}),{distances},0))")
    workbook.save(folder / "textbook.xlsx")
    return folder / "textbook.xlsx"
