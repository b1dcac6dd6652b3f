"""A sheet for typing new points, which joins each to its nearest final centre."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.grid.items import Columns
from xlcluster.measures.distances import EUCLIDEAN, SQUARED, Distance
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.rules import first_by_match
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space

_ROWS = 20


def add_new_points(draft: Draft, space: Space, members: Membership, centres: Centres, distance: Distance) -> None:
    """The sheet is written empty, so each of its formulas begins as a blank or a 0."""
    data = space.data
    new = Axis("point", _ROWS)
    # The square keeps the order, and is what k-means itself compares.
    compared = SQUARED if distance is EUCLIDEAN else distance

    given = draft.given("input_new", "new_point", (new, data.variable), np.nan)
    formula = f"IF({data.is_complete(given)},1,0)"
    usable = calc("new_usable", (new,), formula, 0, when=[draft.checks.ok], otherwise="0")
    flags = [usable, data.variable_used]
    points = calc(space.title("point"), given.axes, space.to_scale(given), 0.0, when=flags, otherwise="0")
    distances = calc(
        "squared_distance" if compared is SQUARED else "distance",
        (new, members.clusters.axis),
        compared.formula(points, centres.scaled),
        np.nan,
        when=[usable, members.shown],
    )
    limit = calc("limit", (new,), space.ties.limit_for(compared, f"MIN({distances})"), np.nan, "helper", when=[usable])
    labels = calc(
        "cluster", (new,), first_by_match(distances, limit), np.nan, "cluster", when=[usable], name="result_new"
    )

    page = draft.page("new_points", "tool")
    page.add(
        Columns([numbering("number", new), given, labels, _names(draft, members, given, usable, labels)], freeze=1),
        draft.section("new_working", points, distances),
        Columns([numbering("number", new), usable, points, distances, limit]),
    )
    fade_zeros(page, usable, points)


def _names(draft: Draft, members: Membership, given: Block, usable: Block, labels: Block) -> Block:
    problem = f"IF({draft.checks.ok}=1,{draft.text('incomplete')},{draft.text('no_result')})"
    formula = f'IF({usable}=1,INDEX({members.clusters.names},{labels})&"",IF(COUNTA({given})=0,"",{problem}))'
    return calc("cluster_name", labels.axes, formula, "", width=28)
