"""Giving new rows the clusters of a finished workbook, which is never refitted.

model.py                           what a workbook's settings and inputs fix
scored.py                          reading new rows, and their clusters
planning.py, reference.py, sheets.py   the small workbook that does the same in formulas
"""

from dataclasses import dataclass

from xlcluster.format.settings import Settings

# What a cell means carries over from the workbook's source. How its file was laid out does too, if this file agrees.
MEANING_OPTIONS = ("levels", "missing", "missing_code")
LAYOUT_OPTIONS = ("sheet", "header_rows", "transpose", "encoding", "decimal")
READING_OPTIONS = ("columns", "range", *LAYOUT_OPTIONS, *MEANING_OPTIONS)


@dataclass(frozen=True, kw_only=True)
class ScoringSettings(Settings):
    """Its data is the whole new table, so `variables` counts every column of that."""

    method: str = "assign"
    scored_columns: tuple[int, ...] = ()  # the clustered variables' columns, counted from 0
