"""The dynamic layout's start: typed centroids, and farthest first for those left empty."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc, define
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Item, Panel, Table
from xlcluster.language import Message
from xlcluster.reference.geometry import Floats
from xlcluster.reference.starts import farthest_first
from xlcluster.sheets.columns import iteration_columns
from xlcluster.sheets.draft import Draft, numbers
from xlcluster.sheets.history import Round
from xlcluster.sheets.space import Space, fade_zeros
from xlcluster.sheets.start import MOST_ROWS_FOR_AUTOMATIC_START, Start


def iterations_sheet(draft: Draft, space: Space, start: Start) -> list[Round]:
    typed = numbers(start.given)
    centroids = np.nan_to_num(space.apply(typed))
    opening = space.scaled(start.given)
    if draft.plan.rows <= MOST_ROWS_FOR_AUTOMATIC_START:
        centroids[np.isnan(typed).all(axis=1)] = np.nan
        chosen = _farthest_sheet(draft, space, start, centroids)
        opening, centroids = f"{chosen}", chosen.values
    columns = iteration_columns(draft, space, start.clusters, opening, centroids, draft.plan.iterations)
    columns.place(draft, draft.sheet("iterations"), space)
    return columns.rounds


def _farthest_sheet(draft: Draft, space: Space, start: Start, typed: Floats) -> Block:
    data, points, clusters, given = space.data, space.points, start.clusters, start.given
    cluster, named, used, rules = clusters.axis, clusters.named, space.used, space.rules
    assert named
    slots = np.flatnonzero(named.array)
    starts, rows = np.zeros_like(typed), np.zeros(cluster.size, dtype=np.int64)
    gaps = np.full((data.point.size, cluster.size + 1), -1.0)
    if used.any():
        starts[slots], farthest, found = farthest_first(space.array[used], typed[slots], rules.tolerance)
        rows[slots] = np.flatnonzero(used)[farthest] + 1
        gaps[used] = found[:, np.r_[0, named.array.cumsum()].astype(int)]

    mean = space.array.sum(axis=0) / max(used.sum(), 1)
    middle = calc(
        "middle", (None, data.variable), f"SUM({points})/{data.row_count}", mean, when=[space.live], otherwise="0"
    )
    chosen = calc("start_centroid", (cluster, data.variable), "", starts)

    def gap(title: str | Message, formula: str, index: int) -> Block:
        # An unused row gets -1, so that it is never the farthest.
        return calc(title, (data.point,), formula, gaps[:, index], when=space.row_flags, otherwise="-1")

    columns = [gap("gap_to_middle", f"SUMXMY2({points},{middle})", 0)]
    for index in range(cluster.size):
        distance = f"SUMXMY2({points},{chosen[index]})"
        nearest = f"IF(SUM({named[:index]})=0,{distance},MIN({columns[-1]},{distance}))" if index else distance
        title = Message("blocks.gap_after", number=index + 1)
        columns.append(gap(title, f"IF({named[index]}=1,{nearest},{columns[-1]})", index + 1))
    picks = [f"SUMPRODUCT(MATCH(1,({column}>=MAX({column})*(1-{rules.relative}))*1,0))" for column in columns[:-1]]
    farthest_row = calc("farthest_row", (cluster,), picks, rows, when=[space.live, named])
    formula = f"IF(COUNT({given[..., :]})=0,INDEX({points},{farthest_row}),{space.scaled(given)})"
    define(chosen, formula, [space.live, named, data.variable_used], "0")

    sheet = draft.sheet("farthest")
    explanation: list[Item] = [
        *draft.section("farthest", farthest_row),
        Table([*clusters.headings(), farthest_row, chosen]),
        Table([middle]),
    ]
    draft.add_band(sheet, Panel(explanation, 7), Panel([Table([data.row_headings()[0], *columns], freeze=0)]))
    fade_zeros(sheet, chosen, middle)
    sheet.highlights.append(Highlight(columns, f"{columns[0]:plain}<0", "faint"))
    space.checks.watch(sheet, chosen, *columns)
    return chosen
