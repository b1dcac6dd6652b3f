"""What a workbook file holds: each cell's formula and saved value, the defined names and the plan."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import fromstring

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from xlcluster.grid.addresses import Area, sheet_name
from xlcluster.language import InputError
from xlcluster.planning.size import is_within_limits
from xlcluster.reading import check_archive
from xlcluster.sheets.plan import FORMAT_PROPERTY, FORMAT_VERSION, Plan

Cell = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class CellError:
    code: str

    def __str__(self) -> str:
        return self.code


Value = float | str | bool | CellError | None
Values = dict[str, dict[Cell, Value]]


@dataclass
class Stored:
    path: Path
    formulas: dict[str, dict[Cell, str]] = field(default_factory=dict)  # without the =
    values: Values = field(default_factory=dict)  # typed, or saved with a formula
    names: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)

    def plan(self) -> Plan:
        version = self.properties.get(FORMAT_PROPERTY, "")
        if version.isdecimal() and int(version) > FORMAT_VERSION:
            raise InputError("audit.newer_format", path=self.path, version=version)
        try:
            plan = Plan.from_properties(self.properties)
        except ValueError:
            raise InputError("audit.not_ours", path=self.path) from None
        if not version or not is_within_limits(plan):
            raise InputError("audit.not_ours", path=self.path)
        return plan

    def locate(self, name: str) -> tuple[str, Area] | None:
        """The sheet and cells of a defined name, unless they were deleted."""
        sheet, _, cells = self.names.get(name, "").rpartition("!")
        sheet = sheet_name(sheet)
        try:
            left, top, right, bottom = (int(bound or 0) - 1 for bound in range_boundaries(cells))
        except ValueError:
            return None
        return (sheet, Area(top, left, bottom, right)) if sheet in self.values and min(top, left) >= 0 else None


class _Parser(WorkSheetParser):
    """openpyxl reads either formulas or values. This keeps both, in one pass and with no object per cell."""

    def parse_cell(self, element: Any) -> Any:
        words = None
        if (inline := element.find(INLINE_STRING)) is not None:
            # openpyxl would build rich-text objects for it, which takes most of a small file's time.
            words = _text(inline)
            element.remove(inline)
        cell: Any = super().parse_cell(element)
        if words is not None:
            cell["value"] = words
        if element.find(FORMULA_TAG) is not None:
            formula: Any = self.parse_formula(element)  # type: ignore[no-untyped-call]
            cell["formula"] = str(getattr(formula, "text", formula)).removeprefix("=")
        return cell


def read_workbook(path: Path, max_unpacked: int, must_be_ours: bool = False) -> Stored:
    """Nothing in the file is run or fetched: only its own XML is parsed."""
    if not path.is_file():
        raise InputError("audit.no_file", path=path)
    try:
        check_archive(path, max_unpacked)
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _parse(ExcelReader(file, read_only=True, keep_links=False), Stored(path), must_be_ours)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail in zipfile, zlib, the XML parser or openpyxl
        raise InputError("audit.unreadable", path=path) from error


def _parse(reader: Any, stored: Stored, must_be_ours: bool) -> Stored:
    reader.read_manifest()
    reader.read_workbook()
    reader.read_custom()
    stored.properties = {item.name: str(item.value) for item in reader.wb.custom_doc_props}
    if must_be_ours:
        stored.plan()  # refuses a stranger's file before its cells are read
    strings = _shared_strings(reader)
    stored.names = {
        name.name: name.attr_text for name in reader.parser.defined_names.definedName if name.localSheetId is None
    }
    for sheet, link in reader.parser.find_sheets():
        formulas = stored.formulas[sheet.name] = {}
        values = stored.values[sheet.name] = {}
        with reader.archive.open(link.target) as source:
            for _, cells in _Parser(source, strings, data_only=True).parse():
                for cell in cells:
                    where = cell["row"] - 1, cell["column"] - 1
                    if "formula" in cell:
                        formulas[where] = cell["formula"]
                    if cell["value"] is not None or cell["data_type"] == "str":
                        values[where] = _value(cell["value"], cell["data_type"])
    return stored


def _shared_strings(reader: Any) -> list[str]:
    """openpyxl's own list undoes only some escapes, after which the rest cannot be told from plain text."""
    part = reader.package.find(SHARED_STRINGS)
    items: Any = fromstring(reader.archive.read(part.PartName[1:])) if part else []
    return list(map(_text, items))


def _text(item: Any) -> str:
    return "".join(text.text or "" for path in ("{*}t", "{*}r/{*}t") for text in item.findall(path))


def _value(value: Any, kind: str) -> Value:
    if kind == "e":
        return CellError(value)
    if kind == "n":
        return float(value)
    return value if isinstance(value, bool) else unescape(str(value or ""))
