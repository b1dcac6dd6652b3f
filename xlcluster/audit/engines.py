"""Three independent engines. Each gets a copy with no saved values, so it can only calculate."""

from __future__ import annotations

import contextlib
import io
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from xlcluster.audit.stored import CellError, Stored, Value, Values, read_workbook
from xlcluster.grid.addresses import address
from xlcluster.language import InputError
from xlcluster.limits import MAX_AUDITED_BYTES

_SAVED_VALUE = re.compile(rb"(</f>|<f\b[^>]*/>)\s*(?:<v\b[^>]*/>|<v\b[^>]*>[^<]*</v>)")
_RESULT_TYPE = re.compile(rb' t="(?:e|str|b)"(?=[^>]*>\s*<f\b)')
_EXTERNAL_LINK = re.compile(r"\[[^\]]+\][^!\[\]()]*!")
_ERROR_CODES = {"Na": "#N/A", "Div": "#DIV/0!", "Value": "#VALUE!", "Ref": "#REF!", "Name": "#NAME?", "Num": "#NUM!"}
_LIBREOFFICE_SECONDS = 1800


def recalculate(stored: Stored, engine: str) -> Values:
    """The value of every formula, by sheet and cell."""
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "book.xlsx"
        strip_values(stored.path, bare)
        try:
            return ENGINES[engine](bare, stored)
        except InputError:
            raise
        except Exception as error:  # each engine has its own errors for a formula that it cannot take
            raise InputError("audit.engine_failed", engine=engine, reason=str(error)[:200]) from error


def strip_values(source: Path, target: Path | IO[bytes]) -> None:
    with ZipFile(source) as original, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as bare:
        for name in original.namelist():
            part = original.read(name)
            if name.startswith("xl/worksheets/"):
                part = _RESULT_TYPE.sub(b"", _SAVED_VALUE.sub(rb"\1", part))
            bare.writestr(name, part)


def from_formualizer(value: Any) -> Value:
    if isinstance(value, dict):
        return CellError(_ERROR_CODES.get(value.get("kind", ""), "#ERROR!"))
    return _plain(value)


def _plain(value: Any) -> Value:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return float(value) if isinstance(value, Real) else value


def open_in_formualizer(content: bytes, stored: Stored, seconds: int | None = None) -> Any:
    import formualizer

    limits = formualizer.EvaluationConfig()
    limits.max_eval_time_ms = seconds and 1000 * seconds
    sizes = dict.fromkeys(("max_input_bytes", "max_expanded_bytes", "max_part_bytes"), MAX_AUDITED_BYTES)
    config = formualizer.WorkbookConfig(eval_config=limits)
    workbook = formualizer.Workbook.from_bytes(content, config=config, load_limits=sizes)
    workbook.set_temporal_egress("serial")
    workbook.set_changelog_enabled(False)
    # A link to another workbook is never followed, and would stop the whole calculation.
    for sheet, cells in stored.formulas.items():
        for (row, column), formula in cells.items():
            if "[" in formula and _EXTERNAL_LINK.search(formula):
                saved = stored.values[sheet].get((row, column))
                workbook.set_value(sheet, row + 1, column + 1, saved if isinstance(saved, float) else str(saved))
    return workbook


def _formualizer(path: Path, stored: Stored) -> Values:
    workbook = open_in_formualizer(path.read_bytes(), stored)
    workbook.evaluate_all()
    return {
        sheet: {
            (row, column): from_formualizer(workbook.get_value(sheet, row + 1, column + 1)) for row, column in cells
        }
        for sheet, cells in stored.formulas.items()
    }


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

    return {sheet: {cell: value(sheet, *cell) for cell in cells} for sheet, cells in stored.formulas.items()}


def _libreoffice(path: Path, stored: Stored) -> Values:
    saved = resave([path], path.parent / "saved")[0]
    return read_workbook(saved, 4 * MAX_AUDITED_BYTES).values


def libreoffice_program() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def resave(paths: list[Path], folder: Path) -> list[Path]:
    """Open and save files in LibreOffice, which calculates the formulas that have no saved value."""
    program = libreoffice_program()
    if program is None:
        raise InputError("audit.no_libreoffice")
    # A profile of its own keeps this apart from any LibreOffice that is already open.
    with tempfile.TemporaryDirectory() as profile:
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", "xlsx"]
        command = [program, *options, "--outdir", str(folder), *(str(path.resolve()) for path in paths)]
        subprocess.run(command, check=True, capture_output=True, timeout=_LIBREOFFICE_SECONDS)
    return [folder / f"{path.stem}.xlsx" for path in paths]


ENGINES: dict[str, Callable[[Path, Stored], Values]] = {
    "formualizer": _formualizer,
    "formulas": _formulas,
    "libreoffice": _libreoffice,
}
