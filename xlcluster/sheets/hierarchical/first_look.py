"""The first look at the data, and the normalised differences between its rows."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.language import Message
from xlcluster.reference.quality import ratio
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.space import Space

MOST_ROWS_FOR_DIFFERENCES = 30
MOST_VARIABLES_FOR_DIFFERENCES = 20


def first_look_sheet(draft: Draft, space: Space) -> None:
    data, statistics = space.data, space.statistics
    assert statistics
    mean, deviation = statistics.mean, statistics.deviation
    is_zero = np.abs(mean.array) <= space.rules.tolerance.relative * deviation.array
    formula = f'IF(ABS({mean})<={space.rules.relative}*{deviation},"",100*{space.original}/{mean})'
    shares = calc("percent_of_mean", data.cells.axes, formula, ratio(100 * space.original_array, mean.array * ~is_zero))
    formula = f'IF(COUNT({shares})=COLUMNS({shares}),AVERAGE({shares}),"")'
    overall = calc("multidimensional_mean", (data.point,), formula, shares.values.mean(axis=1))
    draft.add(
        draft.sheet("first_look"),
        Table([data.variable_names(), echo(mean), echo(deviation)]),
        *draft.section("percent_of_mean", shares, overall),
        Table([*data.row_headings(), shares, overall]),
    )


def differences_sheet(draft: Draft, space: Space, other: Axis) -> list[Block]:
    """A matrix for each variable, or none when the table is too large to read them."""
    data, statistics, values = space.data, space.statistics, space.original
    assert statistics and data.variable.labels
    count, rows = data.point.size, data.row_count
    if count > MOST_ROWS_FOR_DIFFERENCES or data.variable.size > MOST_VARIABLES_FOR_DIFFERENCES:
        return []
    matrices: list[Block] = []
    items: list[Item] = []
    for index, column in enumerate(space.array.T):
        formula = f"ABS({values[..., index]}-{values[other, index]})/{statistics.spread[index]}"
        matrix = calc("difference", (data.point, other), formula, np.abs(column[:, None] - column))
        mean = calc(
            "mean_difference", (), f"SUM({matrix})/({rows}*({rows}-1))", matrix.values.sum() / (count * (count - 1))
        )
        name = calc(
            Message("blocks.variable_number", number=index + 1),
            (),
            f'{data.variable.labels[index]}&""',
            data.variable_names().array[[index]],
        )
        items += [Facts([name, mean]), Table([*data.row_headings(), matrix])]
        matrices.append(matrix)
    sheet = draft.sheet("differences")
    draft.add(sheet, *draft.step(1, "differences", *matrices), *items)
    sheet.highlights += [Highlight([matrix], "", "heat") for matrix in matrices]
    space.checks.watch(sheet, *matrices)
    return matrices
