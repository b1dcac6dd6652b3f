"""A first look at the data, and the normalised differences between its rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts
from xlcluster.language import Message
from xlcluster.measures.arrays import ratio
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.space import Space

LOWER_TRIANGLE = Shape(stairs=0)

_MOST_ROWS_FOR_DIFFERENCES = 30
_MOST_VARIABLES_FOR_DIFFERENCES = 20
_MOST_VARIABLES_AMONG_STEPS = 10


@dataclass(kw_only=True)
class Differences:
    """Those of one variable."""

    name: Block
    matrix: Block
    mean: Block


@dataclass(kw_only=True)
class FirstLook:
    values: Block
    statistics: list[Block]  # a row of each, over the values
    shares: Block
    overall: Block
    differences: list[Differences]  # none for a table that is too large to read them


def explains_the_steps(settings: HierarchicalSettings) -> bool:
    """It does where their distances are Euclidean ones, over a few scaled variables."""
    explains = settings.distance == "euclidean" and settings.scale != "none" and not settings.logged
    is_small = settings.every_step and settings.variables <= _MOST_VARIABLES_AMONG_STEPS
    return explains and is_small and not settings.sample


def is_wanted(settings: HierarchicalSettings) -> bool:
    if settings.lesson:
        return explains_the_steps(settings)
    return settings.has_means and not (settings.sample or settings.template)


def add_first_look_page(draft: Draft, space: Space) -> None:
    """A lesson has it under the merges, so that its steps begin on the first screen."""
    page = draft.page("first_look", "working" if draft.settings.lesson else "preparing")
    page.frozen_columns = 2
    _place(draft, page, space, _declare(draft, space))


def _declare(draft: Draft, space: Space) -> FirstLook:
    data = space.data
    assert space.scaled
    values = calc("data", data.cells.axes, f"{space.original}", space.reference.scaling.filled, "plain")
    across = (None, data.variable)
    deviation = echo(space.scaled.deviation, across)
    spread = echo(space.scaled.spread, across)
    # A mean that is only rounding away from 0 gives nothing to divide by.
    exact = space.scaled.mean
    is_zero = np.abs(exact.array) <= space.reference.relative * deviation.array
    formula = f"IF(ABS({exact})<={space.ties.relative}*{deviation},0,{exact})"
    mean = calc(exact.title, across, formula, np.where(is_zero, 0.0, exact.array))
    formula = f'IF({mean}=0,"",100*{values}/{mean})'
    shares = calc("percent_of_mean", values.axes, formula, ratio(100 * values.values, mean.array))
    formula = f'IF(COUNT({shares})=COLUMNS({shares}),AVERAGE({shares}),"")'
    overall = calc("multidimensional_mean", (data.point,), formula, shares.values.mean(axis=1))

    is_small = data.point.size <= _MOST_ROWS_FOR_DIFFERENCES and data.variable.size <= _MOST_VARIABLES_FOR_DIFFERENCES
    # With logarithms, a spread is not in the units of the values.
    shown = range(data.variable.size if is_small and not draft.settings.logged else 0)
    differences = [_differences(space, values, spread, index) for index in shown]
    return FirstLook(
        values=values, statistics=[mean, deviation, spread], shares=shares, overall=overall, differences=differences
    )


def _differences(space: Space, values: Block, spread: Block, index: int) -> Differences:
    point = space.data.point
    other = point.twin(point.size - 1)
    column = values.values[:, index]
    gaps = np.abs(column[:, None] - column[:-1]) / spread.array[index]
    formula = f"ABS({values[..., index]}-{values[other, index]})/{spread[index]}"
    matrix = calc("difference", (point, other), formula, gaps, shape=LOWER_TRIANGLE)
    labels = space.data.labels
    title = Message("blocks.variable_number", number=index + 1)
    return Differences(
        name=calc(title, (), f'{labels[index]}&""', as_text(labels.array)[[index]], width=1),
        matrix=matrix,
        mean=calc("mean_difference", (), f"AVERAGE({matrix})", gaps[LOWER_TRIANGLE.mask(*gaps.shape)].mean()),
    )


def _place(draft: Draft, page: Page, space: Space, look: FirstLook) -> None:
    above = [{look.values: figure} for figure in look.statistics]
    page.add(
        draft.section("percent_of_mean", look.shares),
        Columns(
            [*_row_headings(space), look.values, look.shares, look.overall],
            above=above,
            freeze=page.frozen_columns,
        ),
    )
    if not look.differences:
        return
    page.add(draft.section("differences", look.differences[0].matrix))
    for each in look.differences:
        page.add(Facts([each.name, each.mean], 2), Columns([*_row_headings(space), each.matrix]))
        page.highlights.append(Highlight([each.matrix], "", "heat"))


def _row_headings(space: Space) -> list[Block]:
    """Always two columns, as in the tables of the steps, so that the figures of all of them line up."""
    headings = space.data.row_headings()
    return headings if space.data.names else [*headings, echo(headings[0], title="group")]
