"""What Excel documents that it refuses, repairs or draws wrongly. LibreOffice forgives most of it."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from tests.formula_rules import check_formula
from xlcluster.format.stored import CellError, read_stored
from xlcluster.notation.addresses import parse_area, parse_range

_SAME_DIGITS = str.maketrans("0123456789", "1" * 10)
_READS_AS_REFERENCE = re.compile(r"[a-z]{1,3}\d+|(r\d*)?(c\d*)?|[rc]\d+.*", re.IGNORECASE)


def check_workbook(path):
    stored = read_stored(path, 2**31)
    _check_names(stored)
    range_names = {name for name, cells in stored.names.items() if ":" in cells}
    # Formulas that differ only in their digits obey the same rules.
    kinds = {text.translate(_SAME_DIGITS): text for cells in stored.formulas.values() for text in cells.values()}
    for formula in kinds.values():
        check_formula(formula, range_names)
    parts = xml_parts(path)
    assert not parts["xl/workbook.xml"].findall(".//sheet[@state='hidden']")
    for sheet, part in stored.parts.items():
        _check_sheet(parts[part], stored, sheet)
    charts = [root for name, root in parts.items() if name.startswith("xl/charts/")]
    for chart in charts:
        _check_chart(chart, stored)
    _check_errors(stored, charts)


def xml_parts(path):
    """Each file of the zip as an element tree, with no namespaces in its tags."""
    with ZipFile(path) as archive:
        return {
            name: ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(name)))
            for name in archive.namelist()
        }


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def plotted_ranges(charts):
    return [parse_range(reference.find("f").text) for chart in charts for reference in chart.iter("numRef")]


def _check_names(stored):
    for name in stored.values:
        assert 0 < len(name) <= 31 and name.lower() != "history", name
        assert not re.search(r"[\[\]:*?/\\]|^'|'$", name), name
    assert len({name.lower() for name in stored.values}) == len(stored.values)
    for name in stored.names:
        assert re.fullmatch(r"[^\W\d]\w*", name) and not _READS_AS_REFERENCE.fullmatch(name), name
        assert stored.locate(name), name


def _check_sheet(root, stored, sheet):
    rows = [int(row.get("r")) for row in root.iter("row")]
    assert rows == sorted(set(rows)) and rows[-1] <= 1_048_576, f"{sheet}: rows are out of order"
    for row in root.iter("row"):
        cells = [(len(cell.get("r")), cell.get("r")) for cell in row]
        assert cells == sorted(set(cells)), f"{sheet}: cells overlap or are out of order in row {row.get('r')}"
    assert parse_area(root.find("dimension").get("ref")).right < 16_384
    assert all(utf16_length(value) <= 32_767 for value in stored.values[sheet].values() if isinstance(value, str))
    assert all(len(source.text) <= 257 for source in root.iter("formula1"))
    assert root.find("sheetPr/pageSetUpPr").get("fitToPage") == "1"
    for rule in root.iter("formula"):
        assert "!" not in re.sub('"[^"]*"', "", rule.text), "a highlight may only name its own sheet"
    _check_merges(root, stored, sheet)
    if stored.properties.get("xlcluster.role") not in ("student", "practice"):
        assert stored.formulas[sheet].keys() <= stored.values[sheet].keys(), f"{sheet}: a formula has no saved value"


def _check_merges(root, stored, sheet):
    covered = set()
    for merge in root.iter("mergeCell"):
        first, *rest = cells = list(parse_area(merge.get("ref")).cells())
        assert covered.isdisjoint(cells), f"{sheet}: {merge.get('ref')} overlaps another merge"
        hidden = [cell for cell in rest if cell in stored.values[sheet] or cell in stored.formulas[sheet]]
        assert not hidden, f"{sheet}: {merge.get('ref')} hides a cell"
        covered.update(cells)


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
        if one.find("marker/symbol").get("val") in ("star", "plus", "x"):
            assert one.find("marker/spPr/{*}noFill") is not None, "Excel draws a filled stroke marker as a square"
        for axis in ("xVal", "yVal", "val"):
            if (reference := one.find(f"{axis}/numRef")) is not None:
                _check_plotted(reference, stored, may_be_missing=axis != "xVal")
    assert all(reference.find("strCache/pt") is not None for reference in root.iter("strRef"))


def _check_plotted(reference, stored, may_be_missing):
    """Excel plots text as 0, and numbers the points when an X is text."""
    cells = parse_range(reference.find("f").text)
    values = stored.cells(cells)
    allowed = (None, CellError("#N/A")) if may_be_missing else (None,)
    assert all(isinstance(value, float) or value in allowed for value in values), str(cells)
    cached = {int(point.get("idx")): float(point.find("v").text) for point in reference.iter("pt")}
    assert cached == {index: value for index, value in enumerate(values) if isinstance(value, float)}, str(cells)


def _check_errors(stored, charts):
    """The only error that shows is the #N/A that hides a point from a chart."""
    helper_sheets = {cells.sheet for cells in plotted_ranges(charts)}
    for sheet, values in stored.values.items():
        errors = {value.code for value in values.values() if isinstance(value, CellError)}
        assert errors <= ({"#N/A"} if sheet in helper_sheets else set()), sheet
