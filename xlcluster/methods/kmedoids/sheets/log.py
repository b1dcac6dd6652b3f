"""The log of the run, a row for each iteration, and what the checks and the summary make of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xlcluster.grid.blocks import Axis, Block, calc, echo, numbering
from xlcluster.grid.items import Columns, Facts
from xlcluster.methods.kmedoids.sheets.steps import Sheet
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.answers.summary import Front, Notice
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.pairs.cells import PairCells


@dataclass(kw_only=True)
class Log:
    numbers: Block
    costs: Block
    needed: Block  # flags: the iterations up to the first that changes no medoid
    converged_at: Block
    ties: Block  # in the last iteration


def declare_log(draft: Draft, pairs: PairCells, sheets: Sequence[Sheet]) -> Log:
    """It adds the last checks of the working."""
    checks = draft.checks
    rule = pairs.space.ties
    flags = [checks.ready]
    last = sheets[-1]
    axis = Axis("iteration", len(sheets))
    numbers = numbering("iteration", axis)

    def column(title: str, cells: Sequence[Block]) -> Block:
        values = [cell.value for cell in cells]
        return calc(title, (axis,), [f"{cell}" for cell in cells], values, cells[0].look, when=flags)

    costs = column("cost", [sheet.cost for sheet in sheets])
    settled = column("converged", [sheet.converged for sheet in sheets])
    converged = calc(
        "converged",
        (),
        f"{last.converged}",
        last.converged.values,
        "count",
        when=flags,
        otherwise="0",
        name="result_converged",
    )
    first_settled = int(settled.array.argmax()) + 1
    converged_at = calc("medoids_settled_at", (), f"MATCH(1,{settled},0)", first_settled, when=[converged])
    formula = f"IF({numbers}<=IF({converged}=1,{converged_at},{numbers}),1,0)"
    needed = calc("needed", (axis,), formula, ~(numbers.array > converged_at.value), when=flags, otherwise="0")
    rivals = int(pairs.reference.ties.rivals(last.distances.values).sum())
    formula = f"SUMPRODUCT(({last.distances}<={rule.limit(last.nearest)})*1)-ROWS({last.nearest})"
    ties = calc("ties_last", (), formula, rivals, when=flags)

    rows = pairs.space.data.row_count
    later = costs[min(1, axis.size - 1) :]
    earlier = costs[: max(axis.size - 1, 1)]
    checks.require("working", "sizes_add_up", f"COUNT({last.totals})={rows}")
    # Each row may have joined a medoid that is farther by a tie's width.
    allowed = f"{earlier}*{rule.leeway}^2+2*{rows}*{rule.margin}"
    checks.require("working", "cost_never_rises", f"SUMPRODUCT(({later}>{allowed})*1)=0")
    checks.require("working", "converged", f"{converged}=1", converged.value == 1)
    checks.extra += [
        *draft.section("medoid_log"),
        Facts([converged, converged_at, ties], 6),
        Columns([numbers, costs, settled, needed]),
    ]
    return Log(numbers=numbers, costs=costs, needed=needed, converged_at=converged_at, ties=ties)


def front_of(helpers: Helpers, log: Log, members: Membership) -> Front:
    draft = helpers.draft
    costs = echo(log.costs, when=[log.needed])
    has_empty = (members.sizes.array == 0).any()
    return Front(
        success=draft.words("converged_iteration", number=log.converged_at),
        notices=[
            Notice(f"MIN({members.sizes})=0", has_empty, draft.words("medoid_alone")),
            Notice(f"{log.ties}>0", log.ties.value > 0, draft.words("had_ties_iteration")),
        ],
        second_chart=helpers.line("cost_by_iteration", log.numbers, costs),
        beside_second=[Columns([echo(log.numbers, when=[log.needed]), costs])],
    )
