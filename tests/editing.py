"""Changing cells in a copy of a workbook. Going through openpyxl would take ten times as long."""

import re
from numbers import Real
from xml.etree import ElementTree
from zipfile import ZipFile

from xlcluster.notation.addresses import address, parse_area

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_FORMULA_CELL = re.compile(rb'(?: t="\w+")?>(<f\b[^>]*/>|<f\b[^>]*>[^<]*</f>)(?:<v\b[^>]*/>|<v\b[^>]*>[^<]*</v>)?')


def rewrite(path, target, *, saved_value=b"", typed=None):
    """Every formula gets that XML for its saved value. `typed` has, by a sheet's file in the zip, values by cell."""
    with ZipFile(path) as original, ZipFile(target, "w") as copy:
        for name in original.namelist():
            part = original.read(name)
            if name.startswith("xl/worksheets/sheet"):
                part = _FORMULA_CELL.sub(rb">\1" + saved_value, part)
            if name in (typed or {}):
                part = _type_into(part, typed[name])
            copy.writestr(name, part)
    return target


def _type_into(part, values):
    sheet = ElementTree.fromstring(part.replace(f' xmlns="{_MAIN}"'.encode(), b"", 1))
    rows = sheet.find("sheetData")
    for (row, column), value in values.items():
        _set(_child(_child(rows, "row", str(row + 1)), "c", address(row, column)), value)
    rows[:] = sorted(rows, key=lambda row: int(row.get("r")))
    for row in rows:
        row[:] = sorted(row, key=lambda cell: (len(cell.get("r")), cell.get("r")))
    size = sheet.find("dimension")
    used = parse_area(size.get("ref"))
    bottom, right = map(max, zip(used[2:], *values, strict=True))
    size.set("ref", used._replace(bottom=bottom, right=right).a1())
    sheet.set("xmlns", _MAIN)
    ElementTree.register_namespace("r", "http://schemas.openxmlformats.org/officeDocument/2006/relationships")
    return ElementTree.tostring(sheet)


def _child(parent, tag, place):
    found = parent.find(f"{tag}[@r='{place}']")
    return ElementTree.SubElement(parent, tag, r=place) if found is None else found


def _set(cell, value):
    """As a user types it: None clears the cell, and text that starts with = is a formula."""
    assert cell.find("f[@si][@ref]") is None, "other cells share this cell's formula"
    cell.attrib.pop("t", None)
    cell[:] = []
    if isinstance(value, bool):
        cell.set("t", "b")
    if isinstance(value, Real):
        ElementTree.SubElement(cell, "v").text = f"{float(value):.17g}"
    elif value and value.startswith("="):
        ElementTree.SubElement(cell, "f").text = value[1:]
    elif value:
        cell.set("t", "inlineStr")
        text = ElementTree.SubElement(ElementTree.SubElement(cell, "is"), "t", {"xml:space": "preserve"})
        text.text = value
