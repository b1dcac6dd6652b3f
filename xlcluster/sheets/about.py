"""The about sheet: where the workbook came from, its rules, and how to get the same result elsewhere."""

from __future__ import annotations

from xlcluster.grid.blocks import Axis, constant
from xlcluster.grid.items import Item, Table, Text
from xlcluster.language import Message
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.plan import FORMAT_VERSION, Provenance
from xlcluster.sheets.reproduce import python_lines, r_lines
from xlcluster.version import __version__


def about_sheet(draft: Draft, provenance: Provenance) -> None:
    say, method = draft.say, draft.plan.method
    facts = [
        ("method", Message(f"sheets.methods.{method}")),
        ("source", provenance.source or Message("about.in_memory")),
        *provenance.settings,
        ("version", Message("about.version_value", version=__version__, format=FORMAT_VERSION)),
    ]
    family = method if method in ("sequential", "hierarchical") else "kmeans"
    items: list[Item] = [
        *(Text(say("about.fact", name=Message(f"about.{key}"), value=value), "label") for key, value in facts),
        *(Text(say.say(note)) for note in provenance.notes),
        Text(say("about.rules"), "heading"),
        *(Text(say(f"about.{family}.{rule}")) for rule in ("procedure", "ties", "special")),
        Text(say("about.editing")),
        Text(say("about.reproduce"), "heading"),
        Text(say(f"about.{family}.elsewhere")),
    ]
    for name, lines in (("Python", python_lines(draft)), ("R", r_lines(draft))):
        items += [Text(name, "heading"), *(Text(line, "formula") for line in lines)]
    if dropped := provenance.dropped:
        row = Axis("row", len(dropped))
        columns = [
            constant("source_row", (row,), [left.source_row for left in dropped]),
            constant("name", (row,), [left.name for left in dropped]) if draft.plan.named_rows else None,
            constant("missing_in", (row,), [", ".join(left.missing)[:200] for left in dropped], "paragraph", width=45),
        ]
        items += [Text(say("about.dropped"), "heading"), Table(columns)]
    draft.add(draft.sheet("about"), *items)
