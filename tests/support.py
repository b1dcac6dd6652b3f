"""Writing, editing and recalculating workbooks in tests."""

import os
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from tests import comparing, live
from tests.editing import rewrite
from tests.excel_rules import check_workbook
from xlcluster.audit.engines import recalculate
from xlcluster.format.document import Document, open_document
from xlcluster.format.settings import Settings
from xlcluster.format.stored import read_stored
from xlcluster.methods.registry import KINDS
from xlcluster.notation.addresses import around
from xlcluster.plan import Plan

ROOT = Path(__file__).parent.parent
ANY_SIZE = 2**31
POISON = 987.654

needs_libreoffice = pytest.mark.skipif(
    not live.is_installed() and not os.environ.get("CI"), reason="LibreOffice or its Python bridge is not installed"
)
LIBREOFFICE = pytest.param("libreoffice", marks=needs_libreoffice)
ENGINES = ["formualizer", "formulas", LIBREOFFICE]
# `formulas` takes about 4 ms a cell, so it gets the small workbooks.
FAST_ENGINES = ["formualizer", LIBREOFFICE]
# For a case that other engines only repeat: they run among the slow tests.
AGAIN_IN_LIBREOFFICE = ["formualizer", pytest.param("libreoffice", marks=[needs_libreoffice, pytest.mark.slow])]
AGAIN_IN_BOTH = [*AGAIN_IN_LIBREOFFICE, pytest.param("formulas", marks=pytest.mark.slow)]


def slow_but(cases, *quick):
    """The cases of a parameter, all marked as slow but those."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]


def blobs(rows, variables=2, centres=3, seed=0):
    random = np.random.default_rng(seed)
    middles = random.normal(0, 4, (centres, variables))
    return (middles[random.integers(centres, size=rows)] + random.normal(size=(rows, variables))).round(3)


def save(source, folder, name="book.xlsx"):
    """Write a result's workbook, or a plan's, and check it against Excel's rules."""
    from xlcluster.building import save_plan

    path = save_plan(source if isinstance(source, Plan) else source.plan, folder / name, force=True)
    check_workbook(path)
    return path


def stripped(path, folder=None):
    """A copy whose formulas have no saved values."""
    return rewrite(path, (folder or path.parent) / f"{path.stem}-stripped.xlsx")


def poisoned(path):
    """A copy whose every formula has the same wrong saved value."""
    return rewrite(path, path.with_stem(f"{path.stem}-poisoned"), saved_value=f"<v>{POISON}</v>".encode())


def cells_of(workbook, name):
    """The rows of openpyxl cells that a defined name covers."""
    ((sheet, cells),) = workbook.defined_names[name].destinations
    return workbook[sheet][cells if ":" in cells else f"{cells}:{cells}"]


def change(path, action):
    """Change a copy in openpyxl, which also drops every saved value."""
    workbook = openpyxl.load_workbook(path)
    action(workbook)
    target = path.with_stem(path.stem + "-edited")
    workbook.save(target)
    return target


def edit(path, **inputs):
    """Type into named cells: one value, a table from the top left, or {(row, column): value}."""
    stored = read_stored(path, ANY_SIZE)
    typed = defaultdict(dict)
    for name, new in inputs.items():
        sheet, area = stored.locate(name)
        if not isinstance(new, dict):
            table = np.array(new, dtype=object)
            new = dict(np.ndenumerate(table.reshape(len(table) if table.ndim else 1, -1)))
        typed[stored.parts[sheet]] |= {(area.top + row, area.left + column): new[row, column] for row, column in new}
    return rewrite(path, path.with_stem(path.stem + "-edited"), typed=typed)


def type_over(path, sheet, cell, value):
    """Replace one cell, given by its row and column from 0."""
    part = read_stored(path, ANY_SIZE).parts[sheet]
    return rewrite(path, path.with_stem(path.stem + "-edited"), typed={part: {tuple(cell): value}})


@dataclass
class Calculated:
    """A workbook with the values of its formulas. Indexing it by a defined name or a meaning gives those cells."""

    document: Document
    values: dict

    @property
    def stored(self):
        return self.document.stored

    @cached_property
    def settings(self):
        return self.document.settings(KINDS[self.document.settings(Settings).method].settings)

    def __getitem__(self, key):
        where = self.locate(key)
        cells = [np.nan if cell in ("", None) else cell for cell in self.stored.cells(where, self.values)]
        array = np.array(cells, dtype=float if all(isinstance(cell, float) for cell in cells) else object)
        return array.item() if array.size == 1 else array.reshape(where.area.height, where.area.width).squeeze()

    def locate(self, key):
        """The cells of a defined name, or of a meaning such as `distance(2)`."""
        if key in self.stored.names:
            return self.stored.locate(key)
        parts = [cells for entry, cells in self.document.map.now.items() if entry.meaning == key]
        assert parts, f"nothing is named or means {key}"
        return parts[0]._replace(area=around(cells.area for cells in parts))

    def differences(self):
        """Against the saved values, where the file has them, and against the reference for its present inputs."""
        document = self.document
        assert document.map.is_whole
        inputs = document.inputs(self.values)
        tolerance = comparing.Tolerance(inputs.numbers("input_data"))
        with np.errstate(invalid="ignore"):
            expected = KINDS[self.settings.method].reference.expected(self.settings, inputs)
        assert any(entry.meaning in expected for entry in document.map.entries)
        yield from comparing.wrong_cells(document, self.values, tolerance, expected)
        yield from comparing.error_cells(document, self.values)
        if all(cells.keys() <= self.stored.values[sheet].keys() for sheet, cells in self.stored.formulas.items()):
            yield from comparing.stale_cells(document, self.values, tolerance)

    def agrees(self):
        differences = list(islice(self.differences(), 8))
        assert not differences, "\n".join(differences)
        return self

    def sheet(self, name):
        """Every value of a sheet, by row and column from 0."""
        return self.stored.values[name] | self.values.get(name, {})

    def column(self, sheet, title, occurrence=0):
        """The values of a block on that sheet, by its title on the map, row by row."""
        entries = [entry for entry in self.document.map.entries if (entry.sheet, entry.title) == (sheet, title)]
        number = list(dict.fromkeys(entry.number for entry in entries))[occurrence]
        parts = [self.document.map.now[entry] for entry in entries if entry.number == number]
        return self.stored.cells(parts[0]._replace(area=around(cells.area for cells in parts)), self.values)

    def words(self, sheet):
        return " ".join(str(value) for value in self.sheet(sheet).values())


def as_saved(path):
    """With no recalculation: for tests of wording and layout."""
    document = open_document(path, ANY_SIZE)
    return Calculated(document, document.stored.values)


def calculate(path, engine="formualizer"):
    """As that engine calculates it, with no saved value to lean on."""
    document = open_document(path, ANY_SIZE)
    if engine != "libreoffice":
        return Calculated(document, recalculate(document.stored, engine))
    with tempfile.TemporaryDirectory() as folder:
        resaved = Path(folder) / "resaved.xlsx"
        live.edited_live(stripped(path, Path(folder)), [[]], [], saved_as=resaved)
        return Calculated(document, read_stored(resaved, ANY_SIZE).values)
