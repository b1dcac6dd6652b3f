"""Whether the recalculated values are NumPy's, and the saved ones are the recalculated ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.audit.agreement import Slack, agree, is_blank
from xlcluster.audit.findings import Findings, Region
from xlcluster.format.stored import Stored, Value, Values
from xlcluster.limits import FAR
from xlcluster.measures.arrays import Floats
from xlcluster.notation.addresses import Cell

# Blocks that undo the scaling.
_UNSCALED = ("blocks.original_mean", "blocks.original_group_centre")
# It ranks the values that are not 0, and a value at the mean is 0 in one program and rounding dust in another.
# It only sizes the allowance for ties, so its saved value is no result.
_UNSTEADY = "blocks.small_value"


@dataclass(kw_only=True)
class ValueChecks:
    stored: Stored
    calculated: Values
    slack: Slack
    findings: Findings
    is_green: bool  # a workbook whose own checks fail withholds its results, and that is no further fault

    def check_working(self, region: Region, array: Floats) -> None:
        """Spare iterations and clusters are left blank, or out of reach."""
        self._compare(region, array, excused=("", None, FAR))

    def check_result(self, region: Region, array: Floats) -> None:
        margin = self.slack.of_unscaling if region.entry.name == "result_centroids" else 0.0
        self._compare(region, array, excused=() if self.is_green else ("", None), margin=margin)

    def check_saved(self, block: Sequence[Region]) -> None:
        """The regions are the parts of one block."""
        if block[0].entry.phrase != _UNSTEADY:
            self._check_saved(block[0].sheet, [(region, cell) for region in block for cell in region.cells()])

    def check_saved_by_column(self, region: Region) -> None:
        """With no map to tell the blocks, each column's numbers are taken to be alike."""
        columns = defaultdict(list)
        for cell in self.stored.formulas[region.sheet]:
            if region.area.holds(*cell):
                columns[cell[1]].append((region, cell))
        for cells in columns.values():
            self._check_saved(region.sheet, cells)

    def _compare(self, region: Region, array: Floats, excused: Sequence[Value], margin: float = 0.0) -> None:
        table = _as_table(array, is_row=region.entry.axes.startswith("-"))
        top, left = region.entry.origin
        part = table[top : top + region.area.height, left : left + region.area.width]
        expected = np.where(region.entry.filled.mask(*part.shape), part, np.nan).astype(float)
        rows, columns = np.nonzero(~np.isnan(expected))
        cells = zip((rows + region.area.top).tolist(), (columns + region.area.left).tolist(), strict=True)
        calculated = self.calculated.get(region.sheet, {})
        typed = self.stored.values[region.sheet]
        slack = None
        for cell, number in zip(cells, expected[rows, columns].tolist(), strict=True):
            found = calculated[cell] if cell in calculated else typed.get(cell)
            if found == number or found in excused or agree(number, found):
                continue
            slack = slack or self.slack.among(table.astype(float).ravel().tolist())
            if not agree(number, found, slack + margin):
                self.findings.add("value", region, cell, number, found)

    def _check_saved(self, sheet: str, cells: Sequence[tuple[Region, Cell]]) -> None:
        saved = self.stored.values[sheet]
        calculated = self.calculated.get(sheet, {})
        slack = None
        for region, cell in cells:
            if cell not in saved or cell not in calculated:
                continue
            fresh = calculated[cell]
            if fresh == saved[cell] or agree(fresh, saved[cell]) or (is_blank(fresh) and not self.is_green):
                continue
            if isinstance(fresh, str) and fresh.strip() == saved[cell]:
                continue  # LibreOffice trims a saved text that it has not recalculated
            slack = slack or self.slack.among(_values(calculated, cells))
            margin = self.slack.of_unscaling if region.entry.phrase in _UNSCALED else 0.0
            if not agree(fresh, saved[cell], slack + margin):
                self.findings.add("stale", region, cell, fresh, saved[cell])


def _values(calculated: dict[Cell, Value], cells: Iterable[tuple[Region, Cell]]) -> Iterable[Value]:
    return (calculated.get(cell) for _, cell in cells)


def _as_table(array: Floats, *, is_row: bool) -> Floats:
    if array.ndim == 2:
        return array
    return array.reshape(1, -1) if is_row else array.reshape(-1, 1)
