"""Whether each cell still holds the formula or the number that it was written with."""

from __future__ import annotations

from xlcluster.audit.agreement import agree
from xlcluster.audit.findings import Findings, Region, mapped_regions, unmapped_region
from xlcluster.format import version1
from xlcluster.format.document import Document
from xlcluster.format.stored import Stored, Value
from xlcluster.notation.addresses import Cell, Range
from xlcluster.notation.formulas import canonical


def check_mapped(document: Document, findings: Findings) -> int:
    """Against the map. Returns how many cells were compared."""
    checks = {"formula": _check_formulas, "constant": _check_numbers, "keys": _check_keys}
    count = len(document.map.entries)  # each entry's own pointer was followed
    for kind, check in checks.items():
        count += sum(check(document, region, findings) for region in mapped_regions(document, kind))
    return count


def check_unmapped(stored: Stored, cells: Range, findings: Findings) -> int:
    """With no map, a formula can be compared only with those above and below it."""
    region = unmapped_region(findings.say("audit.like_neighbours"), cells)
    for cell, expected in version1.odd_cells(stored, cells):
        _add(stored, region, cell, f"={expected}", findings)
    return sum(cells.area.holds(*cell) for cell in stored.formulas[cells.sheet])


def check_calculated(stored: Stored, result: Region, findings: Findings) -> None:
    """Whatever the map says, a result is never typed."""
    for cell in result.cells():
        if cell not in stored.formulas[result.sheet]:
            _add(stored, result, cell, findings.say("audit.some_formula"), findings)


def _check_formulas(document: Document, region: Region, findings: Findings) -> int:
    pattern = document.map.pattern(region.entry)
    sheet, area = region.sheet, region.area
    written = document.stored.formulas[sheet]
    shape = region.entry.filled
    count = 0
    for column in range(area.width):
        for start, stop in shape.spans(column, 0, area.height):
            count += stop - start
            for row, expected in enumerate(pattern.formulas(column, start, stop), area.top + start):
                cell = row, area.left + column
                found = written.get(cell)
                if found != expected and (found is None or canonical(found, sheet) != canonical(expected, sheet)):
                    _add(document.stored, region, cell, f"={expected}", findings)
    return count


def _check_numbers(document: Document, region: Region, findings: Findings) -> int:
    numbers = region.entry.numbers().tolist()
    cells = list(region.cells())
    for row, column in cells:
        number = numbers[row - region.area.top][column - region.area.left]
        expected = number if number == number else None
        found = _typed(document.stored, region.sheet, (row, column))
        if not agree(expected, found):
            findings.add("typed_over", region, (row, column), expected, found)
    return len(cells)


def _check_keys(document: Document, region: Region, findings: Findings) -> int:
    """Row numbers that the user may sort: each must be there once."""
    unseen: set[Value] = set(map(float, range(1, region.area.height + 1)))
    strays = {}
    for cell in region.cells():
        found = _typed(document.stored, region.sheet, cell)
        if found in unseen:
            unseen.remove(found)
        else:
            strays[cell] = found
    for (cell, found), expected in zip(strays.items(), sorted(unseen, key=str), strict=False):
        findings.add("typed_over", region, cell, expected, found)
    return region.area.height


def _typed(stored: Stored, sheet: str, cell: Cell) -> Value:
    formula = stored.formulas[sheet].get(cell)
    return stored.values[sheet].get(cell) if formula is None else f"={formula}"


def _add(stored: Stored, region: Region, cell: Cell, expected: str, findings: Findings) -> None:
    kind = "formula" if cell in stored.formulas[region.sheet] else "typed_over"
    findings.add(kind, region, cell, expected, _typed(stored, region.sheet, cell))
