"""Reading format 1, which has settings and defined names but no map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from string import digits

from xlcluster.format.settings import PREFIX
from xlcluster.format.stored import Stored
from xlcluster.notation.addresses import Cell, Range
from xlcluster.notation.formulas import canonical
from xlcluster.notation.patterns import Pattern, parse_pattern

# Its drop-downs hold these words, and nothing in the file says what they stand for.
CHOICES = {
    "input_scale": {
        "none": "none",
        "z-scores": "zscore",
        "range 0 to 1": "range",
        "nenhuma": "none",
        "escore z": "zscore",
        "valor z": "zscore",
        "amplitude 0 a 1": "range",
    },
    "input_order": {
        "first to last": "forwards",
        "last to first": "backwards",
        "da primeira à última": "forwards",
        "da última à primeira": "backwards",
    },
}
SHEET_PREFIX = "sheet_"  # each such name is the rectangle around one sheet's inputs and formulas

_WITHOUT_DIGITS = str.maketrans("", "", digits)
_FLAGS = ("scaled", "fills_gaps", "named_rows", "source_rows", "template")
_KEPT = ("method", "language", "rows", "variables", "clusters", "classes", "iterations", "start", "linkage", "role")


def upgraded(properties: Mapping[str, str]) -> dict[str, str]:
    """Its settings as the present format spells them."""
    old = {name.removeprefix(PREFIX): text for name, text in properties.items()}
    new = {name: old[name] for name in (*_KEPT, "variant") if name in old}
    new |= {name: "true" for name in _FLAGS if name in old}
    new["iterations_by_k"] = f"[{','.join(old.get('iterations_by_k', '').split())}]"
    new["silhouette_rows"] = old.get("rows", "0")
    new["cluster_order"] = "rows"
    if old.get("method") in ("steps", "dynamic"):
        new |= {"method": "kmeans", "layout": old["method"], "spare_room": str(old["method"] == "dynamic").lower()}
    return {PREFIX + name: text for name, text in new.items()}


def results_by_other_rules(stored: Stored) -> set[str]:
    """It counted errors by each cluster's majority class, and without silhouettes it chose k by another score."""
    return {"result_errors"} | (set() if "result_silhouette_by_k" in stored.names else {"result_k"})


def sheets(stored: Stored) -> dict[str, Range | None]:
    return {name: stored.locate(name) for name in stored.names if name.startswith(SHEET_PREFIX)}


def odd_cells(stored: Stored, where: Range) -> Iterator[tuple[Cell, str]]:
    """Cells that break a column of like formulas, each with the formula that its neighbours suggest."""
    formulas = stored.formulas[where.sheet]
    # For each column, a pattern that has held so far and its first row. Parsing every formula would be slow.
    runs: dict[int, tuple[Pattern, int]] = {}
    for (row, column), above in formulas.items():
        below = formulas.get((row + 2, column))
        if below is None or not (where.area.holds(row, column) and where.area.holds(row + 2, column)):
            continue
        if above.translate(_WITHOUT_DIGITS) != below.translate(_WITHOUT_DIGITS):
            continue
        found = formulas.get((row + 1, column), "")
        if column not in runs or _filled_down(runs[column], row) != above:
            runs[column] = parse_pattern(above, where.sheet), row
        expected = _filled_down(runs[column], row + 1)
        if expected in (found, above):
            continue
        is_like_below = canonical(_filled_down(runs[column], row + 2), where.sheet) == canonical(below, where.sheet)
        if is_like_below and canonical(expected, where.sheet) != canonical(found, where.sheet):
            yield (row + 1, column), expected


def _filled_down(run: tuple[Pattern, int], row: int) -> str:
    pattern, top = run
    return pattern.at(row - top, 0)
