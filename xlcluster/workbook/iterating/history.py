"""The log of a run, one row for each round, and the checks and the summary that read it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, echo, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures.arrays import Floats
from xlcluster.workbook.answers.summary import Front, Notice
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Round:
    """What one iteration or pass leaves behind, in any layout."""

    centroids: Block
    labels: Block
    sizes: Block
    sse: Block
    moved: Block
    converged: Block
    ties: Block | None

    def centroid_met(self, cluster: int, row: Block) -> str:
        """The centroid that the row with that number was measured against."""
        return f"{self.centroids[cluster]}"

    def centroids_met(self, row: int) -> Floats:
        """The same for every cluster, (k, d), by the row's index."""
        return self.centroids.values


@dataclass(kw_only=True)
class History:
    unit: str  # what the method calls a round: "iteration" or "pass"
    rounds: Sequence[Round]
    axis: Axis
    numbers: Block
    sse: Block
    moved: Block
    empty: Block
    ties: Block | None
    converged_at: Block
    flags: dict[str, Block]  # by the check that reads each
    items: list[Item]


def history(draft: Draft, space: Space, rounds: Sequence[Round], unit: str) -> History:
    ready = draft.checks.ready
    axis = Axis("iteration", len(rounds))
    numbers = numbering(unit, axis)

    def column(title: str, cells: Sequence[Block | None]) -> Block:
        known = [cell for cell in cells if cell]
        values = [cell.value for cell in known]
        return calc(title, (axis,), [f"{cell}" for cell in known], values, known[0].look, when=[ready])

    def of_sizes(title: str, formula: str, figure: Callable[[Floats], object]) -> Block:
        formulas = [formula.format(done.sizes) for done in rounds]
        values = np.array([figure(done.sizes.values) for done in rounds], dtype=float)
        return calc(title, (axis,), formulas, values, "count", when=[ready])

    def flag(title: str, condition: str, holds: bool = True) -> Block:
        return calc(title, (), f"IF({condition},1,0)", int(holds), when=[ready], otherwise="0")

    sse = column("sse", [done.sse for done in rounds])
    moved = column("moved", [done.moved for done in rounds])
    settled = column("converged", [done.converged for done in rounds])
    ties = column("ties", [done.ties for done in rounds]) if rounds[0].ties else None
    placed = of_sizes("placed", "SUM({})", np.nansum)
    empty = of_sizes("empty", "COUNTIF({},0)", lambda sizes: (sizes == 0).sum())

    later = sse[min(1, axis.size - 1) :]
    earlier = sse[: max(axis.size - 1, 1)]
    rows = space.data.row_count
    allowed = f"{earlier}*{space.ties.leeway}+{rows}*{space.ties.squared_margin}"
    flags = {
        "sizes_add_up": flag("sizes_add_up", f"COUNTIF({placed},{rows})=COUNT({numbers})"),
        "never_rises": flag("never_rises", f"SUMPRODUCT(({later}>{allowed})*1)=0"),
        "converged": flag("converged", f"{settled[-1]}=1", settled.array[-1] == 1),
    }
    first_settled = int((settled.array == 1).argmax()) + 1
    converged_at = calc("converged_at", (), f"MATCH(1,{settled},0)", first_settled, when=[flags["converged"]])
    items: list[Item] = [
        *draft.section("log"),
        Facts([*flags.values(), converged_at], 6),
        Columns([numbers, sse, moved, placed, empty, ties, settled]),
    ]
    return History(
        unit=unit,
        rounds=rounds,
        axis=axis,
        numbers=numbers,
        sse=sse,
        moved=moved,
        empty=empty,
        ties=ties,
        converged_at=converged_at,
        flags=flags,
        items=items,
    )


def check_histories(draft: Draft, histories: Sequence[History]) -> None:
    for key in histories[0].flags:
        flags = [log.flags[key] for log in histories]
        condition = "*".join(f"{flag}" for flag in flags) + "=1"
        draft.checks.require("working", key, condition, all(flag.value for flag in flags))


def only_history(draft: Draft, space: Space, rounds: Sequence[Round], unit: str) -> History:
    """For a workbook with one run: its log goes on the checks sheet."""
    log = history(draft, space, rounds, unit)
    log.flags["converged"].name = "result_converged"
    draft.checks.extra += log.items
    check_histories(draft, [log])
    return log


def empty_notice(draft: Draft, histories: Sequence[History]) -> Notice:
    ranges = ",".join(f"{log.empty}" for log in histories)
    return Notice(f"SUM({ranges})>0", any(np.nansum(log.empty.values) for log in histories), draft.words("had_empty"))


def front_of_run(helpers: Helpers, log: History) -> Front:
    """What the summary says of a run."""
    draft = helpers.draft
    formula = f"IF({log.numbers}<=IF({log.flags['converged']}=1,{log.converged_at},{log.numbers}),1,0)"
    needed = calc(
        "needed",
        (log.axis,),
        formula,
        ~(log.numbers.array > log.converged_at.value),
        when=[draft.checks.ready],
        otherwise="0",
    )
    helpers.add(draft.say("charts.needed"), Columns([echo(log.numbers), needed]))
    sse = echo(log.sse, when=[needed])
    notices = [empty_notice(draft, [log])]
    if log.ties:
        notices.append(
            Notice(f"SUM({log.ties})>0", np.nansum(log.ties.values) > 0, draft.words(f"had_ties_{log.unit}"))
        )
    return Front(
        success=draft.words(f"converged_{log.unit}", number=log.converged_at),
        notices=notices,
        second_chart=helpers.line(f"sse_by_{log.unit}", log.numbers, sse),
        beside_second=[Columns([echo(log.numbers, when=[needed]), sse, echo(log.moved, when=[needed])])],
    )
