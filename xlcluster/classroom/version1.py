"""The task cells of a key in format 1, which has no map. Its formulas never change again, so they tell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from xlcluster.classroom.model import Where
from xlcluster.format import version1
from xlcluster.format.settings import PREFIX
from xlcluster.format.stored import Stored

_LINKAGES_OF_MEANS = ("centroid", "ward")
_CELL = r"\$?[A-Z]+\$?\d+"
# For each kind of sheet, how the formulas of each step begin.
_STEPS = {
    "scaled": {"statistics": r"AVERAGE\(|IF\(.*STDEVP\("},
    "iteration": {
        "centroids": r"IF\(COUNTIF\(.*AVERAGEIF\(",
        "distances": r"SUMXMY2\(",
        "nearest": r"MIN\(",
        "assign": rf"IF\({_CELL}<={_CELL},1,",
        "converge": r"SUM\(|IF\(AND\(",
    },
    "pass": {
        "pass_distances": r"SQRT\(SUMXMY2\(",
        "pass_join": rf"IF\({_CELL}>0,|IF\(OR\(CHOOSE\(",
        "pass_update": rf"{_CELL}\+\(",
        "pass_converge": r"IF\(AND\(",
    },
    "differences": {"differences": r"ABS\("},
    "distances": {"distance_matrix": r"SQRT\(", "linkage": r"IF\([^(),]+=1,"},
    "search": {"heights": r"MIN\("},
    "tree": {"group_mean": r"INDEX\([^()]+\)\+\(INDEX\("},
}


def task_cells(stored: Stored) -> Iterator[tuple[Where, str, int]]:
    """Each with its step, and a number that it shares with that step's other cells on its sheet."""
    tabs = list(stored.values)
    for name, cells in version1.sheets(stored).items():
        kind = name.removeprefix(version1.SHEET_PREFIX).rstrip("_0123456789")
        is_given = kind == "tree" and stored.properties.get(PREFIX + "linkage") not in _LINKAGES_OF_MEANS
        if cells is None or is_given:
            continue
        formulas = stored.formulas[cells.sheet]
        for order, (step, opening) in enumerate(_STEPS.get(kind, {}).items()):
            found = {cell for cell, formula in formulas.items() if re.match(opening, formula)}
            if step == "pass_update":
                # The line above the first row holds the starting sizes and centroids.
                found |= {(row - 1, column) for row, column in found}
            yield from (((cells.sheet, *cell), step, 10 * tabs.index(cells.sheet) + order) for cell in sorted(found))
