"""A sheet for typing new points, which joins each to its nearest final centre."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Text
from xlcluster.measures.distances import SQUARED, Distance
from xlcluster.reference.scoring import compared
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data_checks import watch
from xlcluster.workbook.inputs.rules import first_by_match
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space

_ROWS = 20
_WATCHED_BELOW = 1000
_WATCHED_BESIDE = 5


def add_new_points(draft: Draft, space: Space, members: Membership, centres: Centres, distance: Distance) -> None:
    """The sheet is written empty, so each of its formulas begins as a blank or a 0.

    No formula stands below the cream cells or to their right, so that pasting too much destroys nothing.
    """
    new = Axis("point", _ROWS)
    title = space.data.names.title if space.data.names else "name"
    names = draft.given("input_new_names", title, (new,), "", "text", width=18)
    given = draft.given("input_new", "new_point", (new, space.data.variable), np.nan)
    usable, labels = _add_working(draft, space, members, centres, compared(distance), given)

    problem = f"IF({draft.checks.ok}=1,{draft.text('incomplete')},{draft.text('no_result')})"
    formula = f'IF({usable}=1,INDEX({members.clusters.names},{labels})&"",IF(COUNTA({given})=0,"",{problem}))'
    cluster_names = calc("cluster_name", (new,), formula, "", width=30)
    overflow = _overflow(draft, names, given)
    page = draft.page("new_points", "tool")
    page.add(Text(overflow, "verdict", 1), Columns([numbering("number", new), labels, cluster_names, names, given]))
    page.highlights.append(Highlight([overflow], f'{overflow}<>""', "bad"))


def _add_working(
    draft: Draft, space: Space, members: Membership, centres: Centres, distance: Distance, given: Block
) -> tuple[Block, Block]:
    """Flags for the points that can be placed, and their clusters."""
    new = given.rows
    assert new
    complete = calc("new_usable", (new,), f"IF({space.is_usable(given)},1,0)", 0, when=[draft.checks.ok], otherwise="0")
    flags = [complete, space.data.variable_used]
    points = calc(space.title("point"), given.axes, space.to_scale(given), 0.0, when=flags, otherwise="0")
    usable = complete
    if is_defined := distance.is_defined_formula(points):
        usable = calc("measured", (new,), f"IF({is_defined},1,0)", 0, when=[complete], otherwise="0")
    distances = calc(
        "squared_distance" if distance is SQUARED else "distance",
        (new, members.clusters.axis),
        distance.formula(points, centres.scaled),
        np.nan,
        when=[usable, members.shown],
    )
    limit = calc("limit", (new,), space.ties.limit_for(distance, f"MIN({distances})"), np.nan, "helper", when=[usable])
    labels = calc(
        "cluster", (new,), first_by_match(distances, limit), np.nan, "cluster", when=[usable], name="result_new"
    )
    page = draft.page("new_working", "machinery")
    page.add(
        draft.section("new_working", points, distances),
        Columns([numbering("number", new), *dict.fromkeys([complete, usable]), points, distances, limit]),
    )
    fade_zeros(page, complete, points)
    return usable, labels


def _overflow(draft: Draft, names: Block, given: Block) -> Block:
    """A warning that shows while anything stands outside the cream cells."""
    width = 1 + given.values.shape[1] + _WATCHED_BESIDE
    around = watch(draft, "outside_new", names, height=_ROWS + _WATCHED_BELOW, width=width)
    formula = f'IF(COUNTA({around})>COUNTA({names},{given}),{draft.text("new_overflow", count=_ROWS)},"")'
    return calc("notices", (), formula, "")
