"""The settings sheet of k-means: the clusters' names and where they start."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, echo, numbering
from xlcluster.grid.items import Item, Panel, Table
from xlcluster.language import Language
from xlcluster.reference.geometry import Integers
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.data import Data
from xlcluster.sheets.draft import Draft, filled, numbers
from xlcluster.sheets.space import Space

# Choosing starts by formula takes a column per cluster, which a large workbook should not carry.
MOST_ROWS_FOR_AUTOMATIC_START = 1000


@dataclass
class Clusters:
    axis: Axis
    numbers: Block
    names: Block
    named: Block | None = None  # flags, where a cluster is added by naming it

    def headings(self, axis: Axis | None = None, when: tuple[Block | None, ...] = ()) -> list[Block]:
        """Fresh columns that say which cluster is which."""
        axis = axis or self.axis
        flags = [flag[axis] for flag in when or (self.named,) if flag]
        return [echo(self.numbers, (axis,), flags), echo(self.names, (axis,), flags)]


@dataclass
class Start:
    clusters: Clusters
    given: Block

    def whole_numbers(self, highest: int) -> Integers:
        """Rows or cluster numbers as given. A faulty one reads as 1: a check has failed, and no result shows."""
        values = numbers(self.given)[:, 0]
        return np.where(_is_whole(values, highest), values, 1).astype(np.int64)


def usual_names(say: Language, count: int) -> list[str]:
    return [f"{say('live.cluster')}{number}" for number in range(1, count + 1)]


def named_clusters(draft: Draft) -> Clusters:
    axis = Axis("cluster", draft.plan.clusters, coloured=True)
    usual = usual_names(draft.say, axis.size)
    names = axis.labels = draft.given("input_clusters", "cluster_name", (axis,), usual, "text", width=16)
    named = None
    if draft.plan.elastic:
        is_named = [bool(name.strip(" ")) for name in as_text(names.array)]
        named = calc("cluster_used", (axis,), f'IF(TRIM({names})="",0,1)', is_named)
    return Clusters(axis, numbering("cluster", axis, "cluster"), names, named)


def start(draft: Draft, data: Data, checks: Checks) -> tuple[Start, list[Item], list[Item]]:
    """The start with its checks, and what the settings sheet shows of it: on the left, and on the right."""
    clusters, kind = named_clusters(draft), draft.plan.start
    table = [clusters.numbers, clusters.names]
    aside: list[Item] = []
    if kind == "rows":
        given = draft.given("input_start", "start_row", (clusters.axis,), np.nan, "count")
        valid, condition, passed = whole_number_flags(draft, given, data.row_count, draft.plan.method == "sequential")
        checks.require("start_rows", condition, passed)
        table += [given, valid]
    elif kind == "partition":
        given = draft.given("input_start", "start_cluster", (data.point,), np.nan, "cluster")
        valid, condition, passed = whole_number_flags(draft, given, _cluster_count(clusters, checks))
        checks.require("start_partition", condition, passed)
        aside = [Table([*data.row_headings(), given, valid], freeze=0)]
    else:
        given = draft.given("input_start", "start_centroid", (clusters.axis, data.variable), np.nan)
        table += [given, *_check_centroids(draft, data, checks, clusters, given)]
    section = kind
    if draft.plan.elastic:
        section = "automatic" if draft.plan.rows <= MOST_ROWS_FOR_AUTOMATIC_START else "elastic"
    return Start(clusters, given), [*draft.section(f"start_{section}"), Table(table)], aside


def settings_sheet(draft: Draft, space: Space, items: list[Item], aside: list[Item] | None = None) -> None:
    panels = [Panel([*items, *space.rules.items], 7), *([Panel(aside)] if aside else [])]
    draft.add_band(
        draft.sheet("settings", subtitle=draft.say("sheets.data.exercise") if draft.plan.role else None), *panels
    )


def _cluster_count(clusters: Clusters, checks: Checks) -> Block:
    count = calc("cluster_count", (), f"COUNT({clusters.numbers})", clusters.axis.size)
    checks.counts.append(count)
    return count


def whole_number_flags(draft: Draft, given: Block, highest: Block, distinct: bool = False) -> tuple[Block, str, bool]:
    """A flag beside each cell that must count from 1 to `highest`, with the check that all of them do."""
    values = numbers(given)[:, 0]
    is_valid = _is_whole(values, int(highest.value))
    condition = is_whole_number(given, highest)
    if distinct:
        condition = f"AND({condition},COUNTIF({given[:]},{given})=1)"
        is_valid &= (values[:, None] == values).sum(axis=1) == 1
    draft.faults.append((given, ~is_valid[:, None]))
    valid = calc("valid", given.axes, f"IF(ISNUMBER({given}),IF({condition},1,0),0)", is_valid)
    return valid, f"SUM({valid})=ROWS({given})", bool(is_valid.all())


def is_whole_number(cell: Block, highest: object) -> str:
    return f"AND({cell}>=1,{cell}<={highest},{cell}=INT({cell}))"


def picked(cell: Block, highest: int) -> int:
    """A one-cell input that counts from 1 to `highest`, or 0 when it does not."""
    value = numbers(cell).ravel()
    return int(value[0]) if _is_whole(value, highest)[0] else 0


def _is_whole(values: np.ndarray, highest: int) -> np.ndarray:
    return np.asarray((values >= 1) & (values <= highest) & (values == np.floor(values)))


def _check_centroids(draft: Draft, data: Data, checks: Checks, clusters: Clusters, given: Block) -> list[Block]:
    is_number = ~np.isnan(numbers(given))
    if not clusters.named:
        checks.require("start_centroids", f"COUNT({given})=ROWS({given})*COLUMNS({data.cells})", is_number.all())
        draft.faults.append((given, ~is_number))
        return []
    wanted, (complete, is_complete) = data.wanted, data.complete(given)
    is_valid, accepted = is_complete | (clusters.named.array == 0), [f"{clusters.named}=0", complete]
    if draft.plan.rows <= MOST_ROWS_FOR_AUTOMATIC_START:
        is_valid |= ~filled(given).any(axis=1)
        accepted.append(f"COUNTA({given})=0")
    valid = calc("valid", (clusters.axis,), f"IF(OR({','.join(accepted)}),1,0)", is_valid)
    draft.faults.append((given, ~is_valid[:, None] & ((is_number != wanted) | (filled(given) != wanted))))
    checks.require("has_clusters", f"SUM({clusters.named})>0", clusters.named.values.any())
    checks.require("start_centroids", f"SUM({valid})=ROWS({given})", is_valid.all())
    return [clusters.named, valid]
