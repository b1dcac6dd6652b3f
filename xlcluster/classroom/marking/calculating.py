"""Calculating a model on several sets of values. Only its cells reach an engine, never a student's file."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import formualizer
import numpy as np
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.worksheet.formula import ArrayFormula

from xlcluster.audit.engines import from_formualizer, resave
from xlcluster.classroom.model import Cells, Model, Where
from xlcluster.format.stored import CellError, Value, read_stored
from xlcluster.limits import MAX_UNPACKED_BYTES
from xlcluster.notation.formulas import TOKEN

_MOST_SECONDS = 10  # for one calculation in formualizer
_MOST_LIBREOFFICE_SECONDS = 60
_LARGEST_ARRAY = 2000  # cells
_UNKNOWN = "UNKNOWN()"  # gives #NAME?
# LibreOffice could fetch something for these.
_REACHES_OUT = re.compile(r"WEBSERVICE|DDE\s*\(|INDIRECT|HYPERLINK|://|\\|'#|\|", re.IGNORECASE)
# formualizer has no MMULT, and takes only single numbers in the others.
_OVER_ARRAYS: dict[str, Callable[..., Any]] = {"POWER": np.power, "SQRT": np.sqrt, "ABS": np.abs, "MMULT": np.dot}

_Typed = float | str | None


@dataclass(frozen=True)
class Trial:
    model: Model
    cases: Sequence[Cells]  # each replaces the same cells of the model
    wanted: Collection[Where]


Engine = Callable[[Sequence[Trial]], list[list[Cells]]]  # for each trial and each of its cases, the wanted cells


class Calculator:
    """A model in formualizer."""

    def __init__(self, model: Model) -> None:
        limits = formualizer.EvaluationConfig()
        limits.enable_parallel = False  # on so few cells, threads cost more than they save
        limits.max_eval_time_ms = 1000 * _MOST_SECONDS
        self._workbook = formualizer.Workbook(config=formualizer.WorkbookConfig(eval_config=limits))
        self._workbook.set_temporal_egress("serial")
        self._workbook.set_changelog_enabled(False)
        for name, function in _OVER_ARRAYS.items():
            self._workbook.register_function(name, _taking_cells(function), allow_override_builtin=True)
        for sheet in model.sheets:
            self._workbook.add_sheet(sheet)
        self._set(model.constants)
        for (sheet, row, column), formula in _cell_by_cell(model).items():
            self._workbook.set_formula(sheet, row + 1, column + 1, f"={_within_workbook(formula)}")

    def calculate(self, case: Cells, wanted: Collection[Where]) -> Cells:
        self._set(case)
        self._workbook.evaluate_all()
        read = self._workbook.get_value
        return {
            (sheet, row, column): from_formualizer(read(sheet, row + 1, column + 1)) for sheet, row, column in wanted
        }

    def _set(self, cells: Cells) -> None:
        """A rectangle at a time, since formualizer visits all that depends on each one that is set."""
        for (sheet, top, left), rows in _rectangles(cells).items():
            self._workbook.set_values_batch(sheet, top + 1, left + 1, rows)


def in_formualizer(trials: Sequence[Trial]) -> list[list[Cells]]:
    outcomes = []
    for trial in trials:
        calculator = Calculator(trial.model)
        outcomes.append([calculator.calculate(case, trial.wanted) for case in trial.cases])
    return outcomes


def in_libreoffice(trials: Sequence[Trial]) -> list[list[Cells]]:
    with tempfile.TemporaryDirectory() as folder:
        cases = [(trial, case) for trial in trials for case in trial.cases]
        paths = [_write(trial.model, case, Path(folder, f"{at}.xlsx")) for at, (trial, case) in enumerate(cases)]
        saved = iter(resave(paths, Path(folder, "saved"), seconds=_MOST_LIBREOFFICE_SECONDS))
        return [[_read(next(saved), trial.wanted) for _ in trial.cases] for trial in trials]


def names_other_file(formula: str) -> bool:
    return bool(re.search(r"\[[^\]]+\][^!\[\]()]*!", formula))


def _rectangles(cells: Cells) -> dict[Where, list[list[_Typed]]]:
    """The values in rectangles with no gaps, each by its top left cell."""
    runs: dict[Where, list[_Typed]] = {}
    for sheet, row, column in sorted(cells):
        if (sheet, row, column - 1) not in cells:
            run = runs[sheet, row, column] = []
        run.append(_typed(cells[sheet, row, column]))
    rectangles: dict[Where, list[list[_Typed]]] = {}
    corners: dict[Where, Where] = {}  # of each run's rectangle
    for start, run in runs.items():
        sheet, row, column = start
        above = sheet, row - 1, column
        corners[start] = corners[above] if len(runs.get(above, ())) == len(run) else start
        rectangles.setdefault(corners[start], []).append(run)
    return rectangles


def _cell_by_cell(model: Model) -> dict[Where, str]:
    """With a formula for each cell of an array, since formualizer does not always recalculate what reads a spill."""
    formulas = dict(model.formulas)
    for where, area in model.arrays.items():
        for row, column in area.cells() if 1 < area.height * area.width <= _LARGEST_ARRAY else ():
            place = f"{row - area.top + 1},{column - area.left + 1}"
            formulas[where[0], row, column] = f"INDEX({model.formulas[where]},{place})"
    return formulas


def _within_workbook(formula: str) -> str:
    """A link to another file, or to a table's column, would stop the whole calculation."""
    outside_texts = TOKEN.sub(lambda token: "" if token["text"] else token[0], formula) if "[" in formula else ""
    return _UNKNOWN if "[" in outside_texts else formula


def _typed(value: Value) -> _Typed:
    return str(value) if isinstance(value, CellError) else value


def _taking_cells(function: Callable[..., Any]) -> Callable[..., Any]:
    """What it raises, for text or a negative root, becomes #VALUE!."""

    def numbers(cells: Any) -> Any:
        return [numbers(cell) for cell in cells] if isinstance(cells, list) else float(cells or 0)

    def call(*arguments: Any) -> Any:
        with np.errstate(all="raise", under="ignore"):
            return function(*map(numbers, arguments)).tolist()

    return call


def _write(model: Model, case: Cells, path: Path) -> Path:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.worksheets[0])
    sheets = {name: workbook.create_sheet(name) for name in model.sheets}
    for (sheet, row, column), value in (model.constants | case).items():
        cell = sheets[sheet].cell(row + 1, column + 1)
        if isinstance(value, str):
            cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
            cell.data_type = "s"
        else:
            cell.value = _typed(value)
    for where, formula in model.formulas.items():
        text = f"={_UNKNOWN if _REACHES_OUT.search(formula) else _within_workbook(formula)}"
        area = model.arrays.get(where)
        sheets[where[0]].cell(where[1] + 1, where[2] + 1).value = ArrayFormula(area.a1(), text) if area else text
    workbook.save(path)
    return path


def _read(path: Path, wanted: Collection[Where]) -> Cells:
    values = read_stored(path, MAX_UNPACKED_BYTES).values
    return {(sheet, row, column): values[sheet].get((row, column)) for sheet, row, column in wanted}
