"""What Excel documents that it refuses, repairs or draws wrongly. LibreOffice forgives most of it."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from xlcluster.audit.stored import CellError, read_workbook

# Functions that all three engines agree on. Only MINIFS is newer than Excel 2007.
FUNCTIONS = """ABS AND AVERAGE AVERAGEIF CHOOSE COLUMNS COUNT COUNTA COUNTIF DEVSQ IF IFERROR INDEX INT ISNUMBER LEFT
LEN MATCH MAX MIN NA OR ROW ROWS SMALL SQRT STDEVP SUM SUMIF SUMPRODUCT SUMSQ SUMXMY2 TRIM _xlfn.MINIFS"""
TEXT = re.compile(r'"(?:[^"]|"")*"')
SHEET = re.compile(r"'(?:[^']|'')+'!")


def check_workbook(path):
    stored = read_workbook(path, 2**31)
    for name in stored.values:
        assert 0 < len(name) <= 31 and not re.search(r"[\[\]:*?/\\]|^'|'$", name) and name.lower() != "history"
    assert len({name.lower() for name in stored.values}) == len(stored.values)
    for name in stored.names:
        assert re.fullmatch(r"[a-z]{5,}_\w+", name) and stored.locate(name), name
    for formula in {re.sub(r"\d", "1", formula) for cells in stored.formulas.values() for formula in cells.values()}:
        check_formula(formula.replace("SUMXMY1", "SUMXMY2"))
    with ZipFile(path) as archive:
        parts = {name: _parse(archive.read(name)) for name in archive.namelist()}
    assert not parts["xl/workbook.xml"].findall(".//sheet[@state='hidden']")
    for number, sheet in enumerate(stored.values, 1):
        _check_sheet(parts[f"xl/worksheets/sheet{number}.xml"], stored, sheet)
    for name, root in parts.items():
        if name.startswith("xl/charts/"):
            _check_chart(root, stored)
    _check_errors(stored)


def check_formula(formula):
    assert len(formula) < 8192, formula[:80]
    assert all(len(text) <= 257 for text in TEXT.findall(formula))
    bare = SHEET.sub("", TEXT.sub("", formula))
    assert not re.search(r"[;\x00-\x1f{]", bare), formula
    assert set(re.findall(r"([\w.]+)\(", bare)) <= set(FUNCTIONS.split()), formula
    arguments = []
    for mark in re.findall(r"[(),]", bare):
        if mark == "(":
            arguments.append(1)
        elif mark == ",":
            arguments[-1] += 1
        else:
            assert arguments.pop() <= 255
        assert len(arguments) <= 64
    assert not arguments, formula


def _parse(content):
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _check_sheet(root, stored, sheet):
    cells = [coordinate_to_tuple(cell.get("r")) for cell in root.iter("c")]
    assert cells == sorted(set(cells)), f"{sheet}: cells overlap or are out of order"
    assert cells[-1][0] <= 1_048_576 and max(column for _, column in cells) <= 16_384
    assert all(len(text.text or "") <= 32_767 for text in root.iter("t"))
    assert all(len(source.text) <= 257 for source in root.iter("formula1"))
    assert root.find("sheetPr/pageSetUpPr").get("fitToPage") == "1"
    for rule in root.iter("formula"):
        assert "!" not in TEXT.sub("", rule.text), "a highlight may only name its own sheet"
    covered, written = set(), set(cells)
    for merge in root.iter("mergeCell"):
        left, top, right, bottom = range_boundaries(merge.get("ref"))
        inside = {(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)}
        assert not inside & covered and inside & written <= {(top, left)}, f"{sheet}: {merge.get('ref')}"
        covered |= inside
    if stored.properties.get("xlcluster.role") not in ("student", "practice"):
        assert stored.formulas[sheet].keys() <= stored.values[sheet].keys(), f"{sheet}: a formula has no saved value"


def _check_chart(root, stored):
    series = list(root.iter("ser"))
    assert 0 < len(series) <= 255
    for axis in (*root.iter("valAx"), *root.iter("catAx")):
        assert axis.find("delete").get("val") == "0"
    for element in (*root.iter("title"), *root.iter("legend")):
        assert element.find("overlay").get("val") == "0"
    assert next(root.iter("varyColors")).get("val") == "0"
    assert all(chart.find("scatterStyle") is not None for chart in root.iter("scatterChart"))
    for one in series:
        assert one.find("smooth").get("val") == "0"
        for axis in ("xVal", "yVal", "val"):
            if (reference := one.find(f"{axis}/numRef")) is not None:
                _check_plotted(reference, stored, may_be_missing=axis != "xVal")
    assert all(reference.find("strCache/pt") is not None for reference in root.iter("strRef"))


def _check_plotted(reference, stored, may_be_missing):
    stored.names["plotted"] = reference.find("f").text
    sheet, (top, left, bottom, right) = stored.locate("plotted")
    values = [stored.values[sheet].get((r, c)) for r in range(top, bottom + 1) for c in range(left, right + 1)]
    allowed = (None, CellError("#N/A")) if may_be_missing else (None,)
    assert all(isinstance(value, float) or value in allowed for value in values), stored.names["plotted"]
    cached = {int(point.get("idx")): float(point.find("v").text) for point in reference.iter("pt")}
    assert cached == {index: value for index, value in enumerate(values) if isinstance(value, float)}


def _check_errors(stored):
    helpers = stored.locate("sheet_chart_data")
    for sheet, values in stored.values.items():
        errors = {value.code for value in values.values() if isinstance(value, CellError)}
        assert errors <= ({"#N/A"} if helpers and sheet == helpers[0] else set()), sheet
