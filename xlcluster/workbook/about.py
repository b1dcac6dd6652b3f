"""The about sheet: where the workbook came from, its rules, and how to get the same result elsewhere."""

from __future__ import annotations

from collections.abc import Callable

from xlcluster.format.settings import FORMAT_VERSION
from xlcluster.grid.blocks import Axis, constant
from xlcluster.grid.items import Columns, Item, Text
from xlcluster.language import Message
from xlcluster.version import __version__
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.scripts import Scripts


def add_about(draft: Draft, *, rules: str, calls: Callable[[Scripts], None]) -> None:
    """`rules` is the table of about.toml that states them, and `calls` ends the scripts. A lesson has no such sheet."""

    def add_page() -> None:
        scripts = Scripts(draft)
        calls(scripts)
        draft.page("about", "reference").add(_facts(draft), _rules(draft, rules, scripts), _dropped_rows(draft))

    if not draft.settings.lesson:
        draft.after_placing.append(add_page)


def _facts(draft: Draft) -> list[Item]:
    plan = draft.plan
    scale = Message(f"live.scales.{plan.settings.scale}")
    facts = {
        "method": draft.title,
        "source": plan.source or Message("about.in_memory"),
        "scale": Message("about.scale_chosen", scale=scale, reason=plan.scale_reason) if plan.scale_reason else scale,
        **plan.choices,
        "version": Message("about.version_value", version=__version__, format=FORMAT_VERSION),
    }
    if not plan.settings.has_means:
        del facts["scale"]
    lines = [draft.say("about.fact", name=Message(f"about.{key}"), value=value) for key, value in facts.items()]
    return [*(Text(line, "label") for line in lines), *(Text(draft.say.say(note)) for note in plan.notes)]


def _rules(draft: Draft, rules: str, scripts: Scripts) -> list[Item]:
    say = draft.say
    items: list[Item] = [
        Text(say("about.rules"), "heading"),
        *(Text(say(f"about.{rules}.{rule}")) for rule in ("procedure", "ties", "special")),
        Text(say("about.editing")),
        Text(say("about.reproduce"), "heading"),
        Text(say(f"about.{rules}.elsewhere")),
    ]
    for name, lines in (("Python", scripts.python), ("R", scripts.r)):
        items += [Text(name, "heading"), *(Text(line, "formula") for line in lines)]
    return items


def _dropped_rows(draft: Draft) -> list[Item]:
    if not (dropped := draft.plan.dropped):
        return []
    row = Axis("row", len(dropped))
    columns = [
        # As words, so that the map need not list each number.
        constant("source_row", (row,), [str(left.source_row) for left in dropped], "word"),
        constant("name", (row,), [left.name for left in dropped]) if draft.settings.named_rows else None,
        constant("missing_in", (row,), [", ".join(left.missing)[:200] for left in dropped], "paragraph", width=45),
    ]
    return [Text(draft.say("about.dropped"), "heading"), Columns(columns)]
