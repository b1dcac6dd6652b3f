"""The first sheet. Its first screen has the status, the choices behind the answer, a chart and the answer."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, constant, echo
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Columns, Facts, Gap, Item, Panel, Text
from xlcluster.language import Message
from xlcluster.measures.scaling import DOMINANT_SHARE, SCALES, one_dominates
from xlcluster.notation.formulas import quote
from xlcluster.workbook.answers.beside_chart import arranged
from xlcluster.workbook.answers.variation import Totals
from xlcluster.workbook.checks import traffic_light
from xlcluster.workbook.draft import Draft, Page, Words, literal
from xlcluster.workbook.inputs.scaled import Scaled
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.inputs.transforms import Transforms

_SCREEN_COLUMNS = 13
_SAME_WEIGHTS = 1e-20  # as a sum of squares; saving may round the last digit
_STATED_CHOICES = ("distance", "linkage", "cut", "start")


@dataclass
class Notice:
    """A sentence that shows only while its condition holds."""

    condition: str
    holds: bool | np.bool_
    words: Words


@dataclass(kw_only=True)
class Front:
    """What a method adds to the summary."""

    success: Words
    chart: Chart | None = None
    notices: list[Notice] = field(default_factory=list)
    facts: list[Block] = field(default_factory=list)  # one-cell inputs or figures, over the answer
    menus: list[Block] = field(default_factory=list)  # the chart's drop-downs, under the answer
    second_chart: Chart | None = None
    beside_second: list[Item] = field(default_factory=list)


def add_summary(draft: Draft, space: Space, totals: Totals | None, front: Front, tables: list[Item]) -> Page:
    """Call it after the last check. With the `totals` it warns of a variable that outweighs the others."""
    status = draft.checks.status(front.success)
    notices = [*front.notices, *(_dominant_variable(draft, space, totals) if totals else [])]
    page = draft.page("summary", "front", note="")
    page.add(
        Text(status, "status", 1),
        _guidance(draft),
        Text(_choices(draft, space), "label"),
        Text(_notices(draft, notices), "notice", lines=2 if draft.settings.lesson or draft.settings.template else 3)
        if notices
        else Gap(),
        columns=_SCREEN_COLUMNS,
    )
    answer: list[Item] = [
        Facts(front.facts) if front.facts else None,
        arranged(space.data, [*tables, Facts(front.menus) if front.menus else None]),
    ]
    page.add_band(Panel([front.chart]), Panel(answer, 6))
    page.add_band(Panel([front.second_chart]), Panel(front.beside_second, 6))

    is_fine = f"LEFT({status},LEN({draft.text('ok')}))={draft.text('ok')}"
    # An empty workbook has done nothing wrong.
    is_wrong = f"AND(NOT({is_fine}),{status}<>{draft.text('failed.has_data')})"
    page.highlights += traffic_light([status], is_fine, is_wrong)
    return page


def stale_start_notices(draft: Draft, space: Space, command: str) -> list[Notice]:
    """For a start that was searched for under one scaling. `command` searches again, given another."""
    if not space.scaled:
        return []
    number = space.scaled.number
    written = list(SCALES).index(draft.settings.scale) + 1
    scale = Words(f"CHOOSE({number},{','.join(map(quote, SCALES))})", list(SCALES)[int(number.value) - 1])
    words = draft.words("stale_start", old=Message(f"live.scales.{draft.settings.scale}"), command=command, scale=scale)
    return [Notice(f"{number}<>{written}", number.value != written, words), *_changed_transforms(draft, space.scaled)]


def _changed_transforms(draft: Draft, scaled: Scaled) -> list[Notice]:
    given = [block for block in (scaled.transforms.logs, scaled.transforms.weights) if block]
    if not given:
        return []
    written = [constant("when_written", block.axes, block.values, block.look) for block in given]
    columns = [block for pair in zip(map(echo, given), written, strict=True) for block in pair]
    draft.checks.extra += [*draft.section("written_transforms"), Columns(columns)]
    changes = "+".join(f"SUMXMY2({now},{then})" for now, then in zip(given, written, strict=True))
    return [Notice(f"{changes}>{_SAME_WEIGHTS:.0E}", False, draft.words("stale_transforms"))]


def _guidance(draft: Draft) -> list[Item]:
    """What to do with a template, or what to look at and try in a lesson."""
    settings = draft.settings
    if settings.template:
        key = f"sheets.templates.{settings.method}"
    elif settings.lesson:
        key = f"examples.{settings.example}.lesson" if settings.example else f"sheets.lessons.{settings.method}"
    else:
        return []
    return [Text(line, "guidance") for line in draft.say(key).splitlines()]


def _choices(draft: Draft, space: Space) -> Block:
    """The scaling as it now stands, and the other choices as they were written."""
    plan = draft.plan
    scale = space.scaled.menu if space.scaled else Message("live.scales.none")
    scaling = draft.words("scaling", scale=scale)
    if plan.scale_reason:
        chosen = draft.words("scaling_chosen", scale=scale, reason=plan.scale_reason)
        if space.scaled:
            is_as_chosen = f"{scale}={draft.text(f'scales.{plan.settings.scale}')}"
            chosen = chosen._replace(formula=f"IF({is_as_chosen},{chosen.formula},{scaling.formula})")
        scaling = chosen
    if space.scaled:
        scaling = _with_transforms(draft, space.scaled.transforms, scaling)
    facts = [(key, plan.choices[key]) for key in _STATED_CHOICES if key in plan.choices]
    facts += [("source", plan.source)] if plan.settings.example else []
    others = " ".join(draft.say("about.fact", name=Message(f"about.{key}"), value=value) + "." for key, value in facts)
    words = draft.words("one_after_another", first=scaling, second=others)
    words = words if plan.settings.has_means else Words(literal(others), others)
    return calc("choices", (), words.formula, words.value)


def _with_transforms(draft: Draft, transforms: Transforms, scaling: Words) -> Words:
    """Without these words, "Scaling: none" would say that the data is clustered as it stands."""
    for key, cells, neutral in (("logged", transforms.logs, 0), ("weighted", transforms.weights, 1)):
        if cells:
            words = draft.words(key)
            formula = f'{scaling.formula}&IF(COUNTIF({cells},{neutral})<ROWS({cells})," "&{words.formula},"")'
            is_used = (cells.array != neutral).any()
            scaling = Words(formula, f"{scaling.value} {words.value}" if is_used else scaling.value)
    return scaling


def _notices(draft: Draft, notices: list[Notice]) -> Block:
    formula = "&".join(f'IF({notice.condition},{notice.words.formula}&" ","")' for notice in notices)
    value = "".join(f"{notice.words.value} " for notice in notices if notice.holds)
    return calc("notices", (), formula, value, when=[draft.checks.ok])


def _dominant_variable(draft: Draft, space: Space, totals: Totals) -> list[Notice]:
    data = space.data
    total = totals.total
    # With weights, the user has chosen which variable counts most.
    if draft.settings.weighted or data.variable.size == 1:
        return []
    squares = np.nan_to_num(total.array)
    holds = one_dominates(squares)
    conditions = [f'COUNTIF({total},">0")>1', f"MAX({total})>{DOMINANT_SHARE}*{totals.overall}"]
    if space.scaled:
        holds = holds and space.scaled.number.value == 1
        conditions.append(f"{space.scaled.number}=1")
    name = Words(f"INDEX({data.labels},MATCH(MAX({total}),{total},0))", as_text(data.labels.array)[squares.argmax()])
    words = draft.words("dominant_menu" if space.scaled else "dominant", name=name)
    return [Notice(f"AND({','.join(conditions)})", holds, words)]
