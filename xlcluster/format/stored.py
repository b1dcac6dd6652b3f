"""What any .xlsx file holds: each cell's formula and saved value, the defined names and the properties.

openpyxl's public reader gives either formulas or values, and makes several objects for each cell. This takes both
in one pass. Nothing in the file is run or fetched.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import digits
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from xlcluster.language import InputError
from xlcluster.notation.addresses import Area, Cell, Range, parse_area, parse_range
from xlcluster.notation.patterns import Pattern, parse_pattern
from xlcluster.reading import check_archive

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ROW, _FORMULA, _VALUE, _INLINE, _TEXT, _RUN = (_MAIN + tag for tag in ("row", "f", "v", "is", "t", "r"))
_MOST_PROPERTY_BYTES = 2**22
_ROWS_SPELLED_SINGLY = 8
_MOST_SPELLED_AHEAD = 128


@dataclass(frozen=True)
class CellError:
    code: str

    def __str__(self) -> str:
        return self.code


Value = float | str | bool | CellError | None
Values = dict[str, dict[Cell, Value]]  # by sheet and cell


@dataclass
class Stored:
    path: Path
    formulas: dict[str, dict[Cell, str]] = field(default_factory=dict)  # without the =
    values: Values = field(default_factory=dict)  # typed, or saved with a formula
    arrays: dict[str, dict[Cell, Area]] = field(default_factory=dict)  # what each array formula fills, by its cell
    names: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)  # each sheet's file within the zip

    def locate(self, name: str) -> Range | None:
        """The cells of a defined name, unless they were deleted."""
        cells = parse_range(self.names.get(name, ""))
        return cells if cells and cells.sheet in self.values else None

    def cells(self, where: Range, calculated: Values | None = None) -> list[Value]:
        """Row by row. A formula gives its calculated value, or else its saved one."""
        saved = self.values[where.sheet]
        fresh = (calculated or {}).get(where.sheet, {})
        return [fresh[cell] if cell in fresh else saved.get(cell) for cell in where.area.cells()]


def read_stored(
    path: Path,
    max_unpacked: int,
    screen: Callable[[Mapping[str, str]], object] | None = None,
    only: tuple[str, ...] = (),
) -> Stored:
    """`screen` gets the properties first, and may refuse the file before its cells are read.

    With `only`, a sheet is left empty unless it holds a defined name that begins with one of those.
    """
    if not path.is_file():
        raise InputError("audit.no_file", path=path)
    try:
        check_archive(path, max_unpacked)
        with ZipFile(path) as archive:
            stored = Stored(path, properties=_properties(archive))
            if screen:
                screen(stored.properties)
            _read_parts(archive, stored, only)
            return stored
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail in zipfile, zlib or the XML parser
        raise InputError("audit.unreadable", path=path) from error


def read_properties(path: Path) -> dict[str, str]:
    """Only the document's properties. A file that is no workbook has none."""
    try:
        with ZipFile(path) as archive:
            return _properties(archive)
    except Exception:  # as above
        return {}


def _properties(archive: ZipFile) -> dict[str, str]:
    part = "docProps/custom.xml"
    if part not in archive.namelist():
        return {}
    with archive.open(part) as source:
        listed = fromstring(source.read(_MOST_PROPERTY_BYTES))
    return {item.attrib["name"]: "".join(value.text or "" for value in item) for item in listed}


def _read_parts(archive: ZipFile, stored: Stored, only: tuple[str, ...]) -> None:
    workbook = fromstring(archive.read("xl/workbook.xml"))
    targets = {}
    strings: list[str] = []
    for link in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        target = posixpath.normpath(posixpath.join("xl", link.attrib["Target"])).lstrip("/")
        targets[link.attrib["Id"]] = target
        if link.attrib["Type"].endswith("/sharedStrings"):
            strings = [_text(item) for item in fromstring(archive.read(target))]
    for name in workbook.iter(_MAIN + "definedName"):
        if "localSheetId" not in name.attrib:
            stored.names[name.attrib["name"]] = name.text or ""
    named = [parse_range(cells) for name, cells in stored.names.items() if name.startswith(only)]
    wanted = {cells.sheet for cells in named if cells}
    for sheet in workbook.iter(_MAIN + "sheet"):
        title = sheet.attrib["name"]
        stored.parts[title] = targets[next(link for key, link in sheet.items() if key.endswith("}id"))]
        if only and title not in wanted:
            stored.formulas[title], stored.values[title], stored.arrays[title] = {}, {}, {}
            continue
        with archive.open(stored.parts[title]) as source:
            _read_sheet(source, title, strings, stored)


def _read_sheet(source: IO[bytes], title: str, strings: list[str], stored: Stored) -> None:
    formulas = stored.formulas[title] = {}
    values = stored.values[title] = {}
    arrays = stored.arrays[title] = {}
    shared: dict[str, _Shared] = {}
    row = -1
    for _, line in iterparse(source):
        if line.tag != _ROW:
            continue
        row = int(line.get("r", row + 2)) - 1
        column = -1
        for cell in line:
            # An address is optional: a cell without one follows the one before.
            address = cell.get("r")
            column = column_index_from_string(address.rstrip(digits)) - 1 if address else column + 1
            for part in cell:
                if part.tag == _FORMULA:
                    formulas[row, column] = _formula(part, (row, column), title, shared)
                    if part.get("t") == "array" and (area := parse_area(part.get("ref", ""))):
                        arrays[row, column] = area
                elif part.tag == _INLINE:
                    values[row, column] = _text(part)
                elif part.tag == _VALUE and (part.text or cell.get("t") == "str"):
                    values[row, column] = _value(part.text or "", cell.get("t", "n"), strings)
        line.clear()


class _Shared:
    """A formula that was filled over several cells, and is stored only in the first."""

    def __init__(self, pattern: Pattern, first: Cell) -> None:
        self._pattern = pattern
        self._first = first
        self._ahead: dict[Cell, str] = {}

    def at(self, row: int, column: int) -> str:
        down = row - self._first[0]
        across = column - self._first[1]
        if across or down < _ROWS_SPELLED_SINGLY:
            return self._pattern.at(down, across)
        # A long column is much quicker to spell in batches.
        if (row, column) not in self._ahead:
            batch = self._pattern.formulas(0, down, down + min(down, _MOST_SPELLED_AHEAD))
            self._ahead = {(at, column): formula for at, formula in enumerate(batch, row)}
        return self._ahead[row, column]


def _formula(element: Element, cell: Cell, sheet: str, shared: dict[str, _Shared]) -> str:
    if element.get("t") != "shared":
        return element.text or ""
    number = element.attrib["si"]
    if element.text:
        shared[number] = _Shared(parse_pattern(element.text, sheet), cell)
    return shared[number].at(*cell) if number in shared else "#REF!"


def _text(item: Element) -> str:
    """Plain or in several styles, and without any phonetic guide."""
    if len(item) == 1 and item[0].tag == _TEXT and "_x" not in (plain := item[0].text or ""):
        return plain
    runs = (part.findtext(_TEXT) if part.tag == _RUN else part.text for part in item if part.tag in (_TEXT, _RUN))
    return str(unescape("".join(filter(None, runs))))


def _value(text: str, kind: str, strings: list[str]) -> Value:
    if kind == "n":
        return float(text)
    if kind == "s":
        return strings[int(text)]
    if kind == "b":
        return text == "1"
    return CellError(text) if kind == "e" else str(unescape(text))
