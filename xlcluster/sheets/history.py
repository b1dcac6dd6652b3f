"""The log of a k-means run, one row per iteration, and the checks that read it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.reference.geometry import Floats
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.space import Space


@dataclass
class Round:
    """What one iteration or pass leaves behind, in any layout."""

    centroids: Block
    labels: Block
    sizes: Block
    sse: Block
    moved: Block
    converged: Block
    ties: Block | None
    # The centroid that a row was measured against, given the cluster's index and a cell with the row's number.
    seen_by: Callable[[int, Block], str]
    seen: Callable[[int], Floats]  # the same for a row's index, as a (k, d) array


@dataclass
class History:
    rounds: Sequence[Round]
    iteration: Axis
    numbers: Block
    sse: Block
    moved: Block
    empty: Block
    ties: Block
    converged_at: Block
    sizes_add_up: Block
    never_rises: Block
    converged: Block
    items: list[Item]


def fixed_round(
    centroids: Block, labels: Block, sizes: Block, sse: Block, moved: Block, converged: Block, ties: Block | None
) -> Round:
    """A round in which every row meets the same centroids."""
    return Round(
        centroids,
        labels,
        sizes,
        sse,
        moved,
        converged,
        ties,
        lambda cluster, _: f"{centroids[cluster]}",
        lambda _: centroids.values,
    )


def history(draft: Draft, space: Space, rounds: Sequence[Round], name: str = "result_converged") -> History:
    ready, rules, count = space.checks.ready, space.rules, len(rounds)
    iteration = Axis("iteration", count)
    numbers = numbering("pass" if draft.plan.method == "sequential" else "iteration", iteration)

    def column(
        title: str, formula: Callable[[Round], str | None], value: Callable[[Round], float], look: str = "count"
    ) -> Block:
        return calc(
            title, (iteration,), list(map(formula, rounds)), np.array(list(map(value, rounds)), float), look, [ready]
        )

    sse = column("sse", lambda done: f"{done.sse}", lambda done: done.sse.value, "number")
    moved = column("moved", lambda done: f"{done.moved}", lambda done: done.moved.value)
    placed = column("placed", lambda done: f"SUM({done.sizes})", lambda done: np.nansum(done.sizes.values))
    empty = column("empty", lambda done: f"COUNTIF({done.sizes},0)", lambda done: (done.sizes.values == 0).sum())
    ties = column(
        "ties",
        lambda done: f"{done.ties}" if done.ties else None,
        lambda done: done.ties.value if done.ties else np.nan,
    )
    settled = column("converged", lambda done: f"{done.converged}", lambda done: done.converged.value)

    def flag(title: str, condition: str, passed: bool | np.bool_, name: str = "") -> Block:
        return calc(title, (), f"IF({condition},1,0)", int(passed), when=[ready], otherwise="0", name=name)

    rows = space.data.row_count
    sizes_add_up = flag(
        "sizes_add_up", f"COUNTIF({placed},{rows})=COUNT({numbers})", (placed.array == rows.value).all()
    )
    later, earlier = slice(min(1, count - 1), None), slice(max(count - 1, 1))
    rises = sse.array[later] > rules.tolerance.limit(sse.array[earlier], space.array.ravel())
    formula = f"SUMPRODUCT(({sse[later]}>{rules.limit(sse[earlier], space.points)})*1)=0"
    never_rises = flag("never_rises", formula, not rises.any())
    converged = flag("converged", f"{settled[-1]}=1", settled.array[-1] == 1, name)
    converged_at = calc(
        "converged_at", (), f"MATCH(1,{settled},0)", int((settled.array == 1).argmax()) + 1, when=[converged]
    )
    items: list[Item] = [
        *draft.section("log"),
        Facts([sizes_add_up, never_rises, converged, converged_at], 6),
        Table([numbers, sse, moved, placed, empty, ties, settled]),
    ]
    return History(
        rounds, iteration, numbers, sse, moved, empty, ties, converged_at, sizes_add_up, never_rises, converged, items
    )


def check_histories(space: Space, histories: Sequence[History]) -> None:
    for key in ("sizes_add_up", "never_rises", "converged"):
        flags = [getattr(history, key) for history in histories]
        space.checks.require(key, "*".join(f"{flag}" for flag in flags) + "=1", all(flag.value for flag in flags))
