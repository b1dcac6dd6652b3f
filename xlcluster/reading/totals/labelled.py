"""Rows and columns that call themselves totals."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from xlcluster.reading.cells.forms import Form, Mask
from xlcluster.reading.cells.grid import Grid, Values
from xlcluster.reading.cells.vocabulary import MAIN_SUMMARY, SUM_STEMS, SUMMARY, TOTAL
from xlcluster.reading.cells.wording import folded
from xlcluster.reading.totals.rounding import ROUNDING

_LABEL_COLUMNS = 3
_SAMPLE_ROWS = 500


def closing_summaries(body: Grid) -> list[int]:
    """Goes by the label alone, before numbers are read, because `Total` may stand in a numeric column."""
    end = len(body)
    while end > 1 and SUMMARY.fullmatch(folded(body.label(end - 1))):
        end -= 1
    if end + 1 < len(body) and _is_main(body.label(end + 1)) and not _is_main(body.label(end)):
        end += 1  # a lone Max above the total is someone's name
    closing = {body.label(row) for row in range(end, len(body))}
    # Max, SD and DP are also a person, a state and a code, so they count only beside a mean or a total.
    if not any(map(_is_main, closing)):
        return []
    # A label that also occurs higher up is a category, such as an average rating.
    if any(not TOTAL.match(folded(label)) and (body.cells[:end] == label).any() for label in closing):
        return []
    return list(range(end, len(body)))


def labelled_rows(body: Grid) -> list[int]:
    """Those with a label such as `Total` or `North Total`."""
    rows: set[int] = set()
    for column in np.flatnonzero((body.forms == Form.TEXT).any(axis=0))[:_LABEL_COLUMNS]:
        cells = body.cells[:, column].tolist()
        text = "\n".join(cells).lower()
        if not any(stem in text for stem in SUM_STEMS):
            continue
        if labels := {cell for cell in set(cells) if TOTAL.match(cell.lower()) or cell.endswith((" Total", " total"))}:
            rows.update(row for row, cell in enumerate(cells) if cell in labels)
    return sorted(rows)


def labelled_totals(labelled: list[int], values: Values) -> list[int]:
    """The labelled rows that sum, in at least half the columns, the rows up to the next such label, or all rows."""
    if not labelled:
        return []
    parts = np.nan_to_num(values)
    parts[labelled] = 0
    running = np.vstack([np.zeros(parts.shape[1]), parts.cumsum(axis=0)])
    edges = [0, *labelled, len(values)]
    totals = []
    for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
        sums = (running[row] - running[before], running[after] - running[row], running[-1])
        if any(2 * _agree(values[row], total).sum() >= values.shape[1] for total in sums):
            totals.append(row)
    return totals


def total_columns(headings: Sequence[Sequence[str]], values: Values) -> dict[int, list[int]]:
    """Each column that is headed as a total and is the sum of its neighbours, with those neighbours.

    Each heading is given as the parts that it was joined from.
    """
    labelled = [column for column, parts in enumerate(headings) if any(TOTAL.match(folded(part)) for part in parts)]
    sample = np.nan_to_num(values[:: len(values) // _SAMPLE_ROWS + 1])
    totals: dict[int, list[int]] = {}
    for column in labelled:
        others = [other for other in range(len(headings)) if other != column and other not in totals]
        leftwards = [other for other in reversed(others) if other < column]
        rightwards = [other for other in others if other > column]
        stated = sample[:, [column]]
        most = 0.8 * np.count_nonzero(stated)
        for side in (leftwards, rightwards, others):
            sums = sample[:, side].cumsum(axis=1)[:, 1:]
            matches = _agree(stated, sums).sum(axis=0)
            if matches.max(initial=0) > most:
                most = matches.max()
                # Of the sums that match, the closest has no part too many or too few.
                misses = np.where(matches == most, np.abs(stated - sums).sum(axis=0), np.inf)
                totals[column] = side[: int(misses.argmin()) + 2]
    return totals


def _is_main(label: str) -> bool:
    return bool(MAIN_SUMMARY.fullmatch(folded(label)))


def _agree(stated: Values, computed: Values) -> Mask:
    return (np.abs(stated - computed) <= ROUNDING * np.abs(stated)) & np.not_equal(stated, 0)
