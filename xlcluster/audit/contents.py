"""Whether each cell still holds the formula or the number that it was written with."""

from __future__ import annotations

from xlcluster.audit.agreement import agree
from xlcluster.audit.findings import Findings, Region, mapped_regions, unmapped_region
from xlcluster.format import version1
from xlcluster.format.document import Document
from xlcluster.format.stored import Stored
from xlcluster.notation.addresses import Cell, Range
from xlcluster.notation.formulas import canonical


def check_mapped(document: Document, findings: Findings) -> int:
    """Against the map. Returns how many cells were compared."""
    formulas = sum(_check_formulas(document, region, findings) for region in mapped_regions(document, "formula"))
    numbers = sum(_check_numbers(document.stored, region, findings) for region in mapped_regions(document, "constant"))
    # Each entry's own pointer was followed too.
    return formulas + numbers + len(document.map.entries)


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


def _check_numbers(stored: Stored, region: Region, findings: Findings) -> int:
    numbers = region.entry.numbers().tolist()
    formulas = stored.formulas[region.sheet]
    values = stored.values[region.sheet]
    cells = list(region.cells())
    for row, column in cells:
        number = numbers[row - region.area.top][column - region.area.left]
        expected = number if number == number else None
        found = f"={formulas[row, column]}" if (row, column) in formulas else values.get((row, column))
        if not agree(expected, found):
            findings.add("typed_over", region, (row, column), expected, found)
    return len(cells)


def _add(stored: Stored, region: Region, cell: Cell, expected: str, findings: Findings) -> None:
    formula = stored.formulas[region.sheet].get(cell)
    if formula is None:
        findings.add("typed_over", region, cell, expected, stored.values[region.sheet].get(cell))
    else:
        findings.add("formula", region, cell, expected, f"={formula}")
