"""The first sheet: the status, the answer and its charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, echo
from xlcluster.grid.book import Sheet
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Facts, Item, Panel, Table, Text
from xlcluster.reference.scaling import DOMINANT_SHARE, one_dominates
from xlcluster.sheets.checks import traffic_light
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.results import Results
from xlcluster.sheets.space import Space
from xlcluster.sheets.variation import Totals

_MOST_VARIABLES_BESIDE_CHART = 4


@dataclass
class Notice:
    """A sentence that shows only while its condition holds."""

    condition: str
    holds: bool | np.bool_
    words: tuple[str, str]  # formula and value


@dataclass
class Front:
    """What a method adds to the summary."""

    success: tuple[str, str]
    charts: list[Chart] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    menus: Sequence[Block] = ()
    below: list[Item] = field(default_factory=list)


def open_summary(draft: Draft, space: Space, totals: Totals, front: Front) -> Sheet:
    """Finishes the checks. The title, the status and the notices."""
    sheet, ok = draft.sheet("summary", subtitle=""), space.checks.ok
    space.checks.finish()
    status = space.checks.status(front.success)
    notices = [*front.notices, *_dominant_variable(draft, space, totals)]
    formula = "&".join(f'IF({notice.condition},{notice.words[0]}&" ","")' for notice in notices)
    value = "".join(f"{notice.words[1]} " for notice in notices if notice.holds)
    draft.add(
        sheet,
        *(
            Text(draft.say(f"sheets.summary.instruction_{number}"), "label")
            for number in (1, 2, 3)
            if draft.plan.template
        ),
        Text(status, "status"),
        Text(calc("notices", (), formula, value, when=[ok]), "notice", lines=2) if notices else None,
        Text(draft.say(f"examples.{draft.plan.lesson}.lesson"), "label") if draft.plan.lesson else None,
        columns=12,
    )
    is_fine = f"LEFT({status},LEN({draft.text('ok')}))={draft.text('ok')}"
    if draft.plan.elastic:
        # An empty workbook has done nothing wrong.
        sheet.highlights += traffic_light(
            [status], is_fine, f"AND(NOT({is_fine}),{status}<>{draft.text('failed.has_data')})"
        )
    else:
        sheet.highlights += traffic_light([status], is_fine, f"NOT({is_fine})")
    return sheet


def cluster_summary(
    draft: Draft, sheet: Sheet, space: Space, results: Results, figures: Sequence[Block | None], front: Front
) -> None:
    cluster = results.clusters.axis.twin(draft.plan.clusters)
    sizes, centroids = (
        echo(results.sizes, (cluster,)),
        echo(results.original_centroids, (cluster, space.data.variable)),
    )
    tables: list[Item] = [
        Table([echo(figure, align="center") for figure in figures if figure]),
        Table([*results.clusters.headings(cluster, (results.shown,)), sizes, centroids]),
    ]
    menus = Facts(front.menus) if front.menus else None
    main, second = front.charts
    if space.data.variable.size <= _MOST_VARIABLES_BESIDE_CHART:
        draft.add_band(sheet, Panel([*tables, second, *front.below], 5), Panel([menus, main]))
    else:
        draft.add(sheet, *tables, menus)
        draft.add_band(sheet, Panel([main]), Panel([second]))
        draft.add(sheet, *front.below)


def _dominant_variable(draft: Draft, space: Space, totals: Totals) -> list[Notice]:
    data, total, number = space.data, totals.total, space.rules.scale_number
    if data.variable.size == 1:
        return []
    assert data.variable.labels
    squares = np.nan_to_num(total.array)
    holds = one_dominates(squares, space.rules.scale)
    conditions = [
        f'COUNTIF({total},">0")>1',
        f"MAX({total})>{DOMINANT_SHARE}*{totals.overall}",
        *([f"{number}=1"] if number else []),
    ]
    name = (
        f"INDEX({data.variable.labels},MATCH(MAX({total}),{total},0))",
        as_text(data.variable.labels.array)[squares.argmax()],
    )
    return [
        Notice(
            f"AND({','.join(conditions)})", holds, draft.sentence("dominant_menu" if number else "dominant", name=name)
        )
    ]
