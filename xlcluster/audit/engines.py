"""Three independent engines. Each gets a copy with no saved values, so it can only calculate."""

from __future__ import annotations

import contextlib
import io
import re
import tempfile
from collections.abc import Callable, Collection
from functools import partial
from numbers import Real
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from xlcluster.audit.libreoffice import libreoffice_program as libreoffice_program
from xlcluster.audit.libreoffice import resave as resave
from xlcluster.format.document import map_sheet
from xlcluster.format.stored import CellError, Stored, Value, Values, read_stored
from xlcluster.language import InputError
from xlcluster.limits import MAX_AUDITED_BYTES, MAX_FORMULAS
from xlcluster.notation.addresses import address
from xlcluster.notation.formulas import references

_SAVED_VALUE = re.compile(rb"(</f>|<f\b[^>]*/>)\s*(?:<v\b[^>]*/>|<v\b[^>]*>[^<]*</v>)")
_RESULT_TYPE = re.compile(rb' t="(?:e|str|b)"(?=[^>]*>\s*<f\b)')
_ROWS = re.compile(rb"<sheetData>.*</sheetData>", re.DOTALL)
# Formulas that mean the same, for formualizer. Each has a word that is quick to look for, the pattern and its change.
_RESPELLINGS = (
    # Its ABS takes only one number.
    ("ABS(", re.compile(rb"ABS\(([^()<:]*:[^()<]*)\)"), rb"(((\1)^2)^0.5)"),
    # Its SUMIF along a row is five times as slow. This is the silhouettes', whose criterion is a cluster's number.
    (
        "+SUMIF(",
        re.compile(rb"\+SUMIF\((\$[A-Z]+\$(\d+):\$[A-Z]+\$\2),(\$[A-Z]+\$\d+),([$:\w]+)\)"),
        rb"+SUMPRODUCT((\1=\3)*1,\4)",
    ),
)
_EXTERNAL_LINK = re.compile(r"\[[^\]]+\][^!\[\]()]*!")
_FORMULA_COUNT = re.compile(r"SUMPRODUCT\((?:_xlfn\.)?ISFORMULA\(((?:'(?:[^']|'')*'|[^'()])+)\)\*1\)")
_ERROR_CODES = {"Na": "#N/A", "Div": "#DIV/0!", "Value": "#VALUE!", "Ref": "#REF!", "Name": "#NAME?", "Num": "#NUM!"}


def recalculate(stored: Stored, engine: str) -> Values:
    """The value of every formula, by sheet and cell. The map is left out, since no result depends on it."""
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "book.xlsx"
        try:
            strip_values(stored.path, bare, emptied=_map_parts(stored))
            return ENGINES[engine](bare, stored)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # each engine has its own errors for a formula that it cannot take
            raise InputError("audit.engine_failed", engine=engine, reason=str(error)[:200]) from error


def strip_values(source: Path, target: Path | IO[bytes], *, emptied: Collection[str] = ()) -> None:
    """Copy a workbook without its formulas' saved values. The sheets in the `emptied` parts lose every cell."""
    with ZipFile(source) as original, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as bare:
        for name in original.namelist():
            part = original.read(name)
            if name in emptied:
                part = _ROWS.sub(b"<sheetData/>", part)
            elif name.startswith("xl/worksheets/"):
                part = _RESULT_TYPE.sub(b"", _SAVED_VALUE.sub(rb"\1", part))
            bare.writestr(name, part)


def _open_in_formualizer(path: Path, stored: Stored) -> Any:
    """Its rows and columns count from 1."""
    import formualizer

    sizes = dict.fromkeys(("max_input_bytes", "max_expanded_bytes", "max_part_bytes"), MAX_AUDITED_BYTES)
    workbook = formualizer.Workbook.from_bytes(_respelled_for_formualizer(path, stored), load_limits=sizes)
    workbook.set_temporal_egress("serial")
    workbook.set_changelog_enabled(False)
    # A link to another workbook is never followed, and would stop the whole calculation.
    for sheet, cells in stored.formulas.items():
        for (row, column), formula in cells.items():
            if "[" in formula and _EXTERNAL_LINK.search(formula):
                saved = stored.values[sheet].get((row, column))
                workbook.set_value(sheet, row + 1, column + 1, saved if isinstance(saved, float) else str(saved))
    return workbook


def _respelled_for_formualizer(path: Path, stored: Stored) -> bytes:
    formulas = [formula for cells in stored.formulas.values() for formula in cells.values()]
    needed = [
        (pattern, new)
        for word, pattern, new in _RESPELLINGS
        if any(word in formula and pattern.search(formula.encode()) for formula in formulas)
    ]
    if not needed:
        return path.read_bytes()
    content = io.BytesIO()
    with ZipFile(path) as original, ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as changed:
        for name in original.namelist():
            part = original.read(name)
            for pattern, new in needed if "worksheets" in name else ():
                part = pattern.sub(new, part)
            changed.writestr(name, part)
    return content.getvalue()


def from_formualizer(value: Any) -> Value:
    if type(value) is float or type(value) is str:
        return value
    if isinstance(value, dict):
        return CellError(_ERROR_CODES.get(value.get("kind", ""), "#ERROR!"))
    return _plain(value)


def _plain(value: Any) -> Value:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return float(value) if isinstance(value, Real) else value


def _map_parts(stored: Stored) -> list[str]:
    sheet = map_sheet(stored)
    return [stored.parts[sheet]] if sheet else []


def _each_formula(stored: Stored, value: Callable[[str, int, int], Value]) -> Values:
    left_out = map_sheet(stored)
    return {
        sheet: {cell: value(sheet, *cell) for cell in cells}
        for sheet, cells in stored.formulas.items()
        if sheet != left_out
    }


def _formualizer(path: Path, stored: Stored) -> Values:
    workbook = _open_in_formualizer(path, stored)
    _count_formulas(workbook, stored)
    workbook.evaluate_all()
    return _each_formula(
        stored, lambda sheet, row, column: from_formualizer(workbook.get_value(sheet, row + 1, column + 1))
    )


def _count_formulas(workbook: Any, stored: Stored) -> None:
    """formualizer's ISFORMULA is always false, so it is told the counts that a spreadsheet would find."""

    def counted(sheet: str, call: re.Match[str]) -> str:
        cells = next(references(call[1], sheet), None)
        if cells is None or cells.sheet not in stored.formulas or cells.area.height * cells.area.width > MAX_FORMULAS:
            return call[0]
        return str(sum(map(stored.formulas[cells.sheet].__contains__, cells.area.cells())))

    for sheet, cells in stored.formulas.items():
        for (row, column), formula in cells.items():
            if "ISFORMULA" in formula and sheet != map_sheet(stored):
                known = _FORMULA_COUNT.sub(partial(counted, sheet), formula)
                workbook.set_formula(sheet, row + 1, column + 1, f"={known}")


def _formulas(path: Path, stored: Stored) -> Values:
    try:
        import formulas
    except ImportError:
        raise InputError("audit.no_formulas") from None

    # Its progress bars would mix with the report.
    with contextlib.redirect_stderr(io.StringIO()):
        solution = formulas.ExcelModel().loads(str(path)).finish().calculate()
    found = {str(key).upper(): cells for key, cells in solution.items()}

    def value(sheet: str, row: int, column: int) -> Value:
        quoted = sheet.replace("'", "''")
        cells = found.get(f"'[{path.name}]{quoted}'!{address(row, column)}".upper())
        if cells is None:
            return None
        result = cells.value[0, 0]
        return CellError(str(result)) if isinstance(result, formulas.XlError) else _plain(result)

    return _each_formula(stored, value)


def _libreoffice(path: Path, stored: Stored) -> Values:
    (saved,) = resave([path], path.parent / "saved")
    values = read_stored(saved, 4 * MAX_AUDITED_BYTES).values
    return _each_formula(stored, lambda sheet, row, column: values[sheet].get((row, column)))


ENGINES: dict[str, Callable[[Path, Stored], Values]] = {
    "formualizer": _formualizer,
    "formulas": _formulas,
    "libreoffice": _libreoffice,
}
