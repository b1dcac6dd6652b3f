"""The sheet that works out the first two principal components of the scaled points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Axis, Block, calc, constant, define, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.language import Message
from xlcluster.measures import components
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Component:
    loadings: Block  # a row, as a point is
    share: Block  # of the variance
    origin: Block  # the score of the mean of all rows, before it is subtracted


def add_components(draft: Draft, space: Space) -> list[Component]:
    data = space.data
    array = space.reference.array
    variable = data.variable
    other = variable.twin()
    points = space.points
    rows = data.row_count
    flags = [draft.checks.ready]

    means = array.sum(axis=0) / max(len(array), 1)
    mean = calc(space.title("mean"), (variable,), f"SUM({points})/{rows}", means, when=flags, otherwise="0")
    products = f"({points}-{mean})*({points[:, other]}-{mean[other]})"
    products = f"{data.row_used}*{products}" if data.row_used else products
    values = components.covariances(array)
    covariance = calc(
        "covariance", (variable, other), f"SUMPRODUCT({products})/{rows}", values, when=flags, otherwise="0"
    )
    diagonal = "+".join(f"{covariance[index, index]}" for index in range(variable.size))
    total = calc("total_variance", (), diagonal, np.trace(values))
    ids = numbering("number", variable)

    found: list[Component] = []
    columns: list[Block] = []
    working: list[Item] = []
    formula = f"IF({total}>0,{covariance}/{total},0)"
    for number, known in enumerate(components.first_two(values), 1):
        left = calc("variance_left", covariance.axes, formula, known.left)
        loadings, items = _strongest(draft, space, left, known, ids, number)
        formula = f"SUMPRODUCT({left[:, variable]},{loadings[:]})"
        image = calc("times_loadings", (variable,), formula, known.left @ known.loadings)
        title = Message("blocks.component_share", number=number)
        formula = f"SUMPRODUCT({loadings},{image})"
        share = calc(title, (), formula, known.share, "percent", meaning=meaning("component_share", number))
        as_row = calc(loadings.title, (None, variable), f"{loadings}", known.loadings, "ratio")
        origin = calc("component_origin", (), f"SUMPRODUCT({loadings},{mean})", known.loadings @ mean.array)
        found.append(Component(loadings=as_row, share=share, origin=origin))
        columns.append(loadings)
        working += [*items, Columns([data.variable_names(), image]), Columns([as_row, origin])]
        formula = f"{left}-{share}*{loadings[variable]}*{loadings[other]}"

    page = draft.page("components", "machinery")
    page.add(
        Facts([component.share for component in found], 4),
        draft.section("loadings"),
        Columns([data.variable_names(), *columns]),
        draft.section("covariances"),
        Columns([data.variable_names(), ids, mean, covariance]),
        Facts([total], 4),
        working,
    )
    page.highlights.append(Highlight(columns, "", "heat"))
    return found


def _strongest(
    draft: Draft, space: Space, left: Block, known: components.Component, ids: Block, number: int
) -> tuple[Block, list[Item]]:
    """The loadings of the direction with the most variance that is left, and the sections that find them."""
    variable, other = left.rows, left.columns
    assert variable and other
    names = space.data.variable_names
    items: list[Item] = [draft.section(f"component_{number}"), Columns([names(), left])]
    power = left
    for values in known.powers:
        size = calc("matrix_size", (), f"SUMSQ({power})", np.square(power.values).sum())
        product = f"SUMPRODUCT({power[:, variable]},{power[:, other]})/{size}"
        power = calc("matrix_squared", left.axes, f"IF({size}>{components.NEGLIGIBLE**2:.0E},{product},0)", values)
        items += [Facts([size], 4), Columns([names(), power])]

    turn = Axis("column", components.MULTIPLICATIONS)
    turns = turn.labels = constant("number", (None, turn), np.arange(1, turn.size + 1))
    # It stands just before the columns of `trials`, each of which reads the one on its left.
    guess = calc("first_guess", (variable,), f"SQRT({ids})", known.trials[:, 0])
    trials = calc("better_guess", (variable, turn), "", known.trials[:, 1:])
    before = trials[:, turn - 1]
    define(trials, f"IF(SUMSQ({before})>0,SUMPRODUCT({power[:, variable]},{before})/SQRT(SUMSQ({before})),0)")
    loadings = calc(
        Message("blocks.loadings", number=number),
        (variable,),
        f"IF(SUMSQ({trials[:, -1]})>0,{trials[..., -1]}/SQRT(SUMSQ({trials[:, -1]})),0)",
        known.loadings,
        "ratio",
        meaning=meaning("loadings", number),
    )
    return loadings, [*items, Columns([names(), guess, trials], headings={trials: turns})]
