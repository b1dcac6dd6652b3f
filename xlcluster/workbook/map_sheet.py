"""The map: an index of every block, for an auditor and for `verify`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import fields

import numpy as np

from xlcluster.format import block_map
from xlcluster.format.block_map import Entry
from xlcluster.format.inputs import Inputs
from xlcluster.grid.blocks import Axis, Block, Stretch, calc, constant
from xlcluster.grid.items import Columns, Gap
from xlcluster.grid.resolving import Place, resolve
from xlcluster.language import Message
from xlcluster.notation.addresses import Area, Range
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.draft import Draft

# What a person reads, and how wide. The other columns serve `verify`, and follow in grey.
_WIDTHS = {"sheet": 16, block_map.LIVE_COLUMN: 13, "title": 36, "kind": 10, "content": 70, "meaning": 18, "name": 20}


def add_map(draft: Draft) -> None:
    """Call it once every other block has its place."""
    book = draft.book
    tabs = {sheet.name: position for position, sheet in enumerate(book.sheets)}
    listed = sorted((place for place in book.places.values() if _is_listed(place.block)), key=_made_first)
    entries = [entry for number, place in enumerate(listed, 1) for entry in _entries(draft, place, number)]
    entries.sort(key=lambda entry: (tabs[entry.sheet], entry.area))
    names = [column.name for column in fields(Entry)]
    rows = [{name: getattr(entry, name) for name in names} for entry in entries]
    book.properties[block_map.DIGEST_PROPERTY] = block_map.digest(rows)

    axis = Axis("row", len(entries))
    columns = {name: _column(name, axis, [row[name] for row in rows]) for name in names}
    columns[block_map.LIVE_COLUMN] = calc(
        Message(f"map.columns.{block_map.LIVE_COLUMN}"),
        (axis,),
        [_pointer(entry) for entry in entries],
        [entry.written for entry in entries],
        "index",
        name=block_map.NAME_PREFIX + block_map.LIVE_COLUMN,
        width=_WIDTHS[block_map.LIVE_COLUMN],
    )
    in_order = [columns[name] for name in dict.fromkeys([*_WIDTHS, *names])]
    draft.page("map", "reference").add(Gap(), Columns(in_order, heading_rows=1, freeze=0, filtered=True))


def _made_first(place: Place) -> int:
    return place.block.serial


def _is_listed(block: Block) -> bool:
    """Titles and notes are left out, and so are stacks, whose parts are listed."""
    return not block.parts and (block.kind != "constant" or block.title is not None)


def _column(name: str, axis: Axis, texts: list[str]) -> Block:
    return constant(
        Message(f"map.columns.{name}"),
        (axis,),
        np.array(texts, dtype=object),
        "index" if name in _WIDTHS else "code",
        name=block_map.NAME_PREFIX + name,
        width=_WIDTHS.get(name, 14),
    )


def _pointer(entry: Entry) -> str:
    """Its corners' addresses. References to single cells follow them, and cost an edit nothing."""
    top, left, bottom, right = entry.area
    corners = dict.fromkeys(Range(entry.sheet, Area(*cell, *cell)) for cell in ((top, left), (bottom, right)))
    return '&":"&'.join(f"ADDRESS(ROW({corner}),COLUMN({corner}),4)" for corner in corners)


def _entries(draft: Draft, place: Place, number: int) -> Iterator[Entry]:
    block = place.block
    height, width = block.values.shape
    has_formulas = block.kind in ("formula", "task")
    for stretch in block.stretches() if has_formulas else [Stretch(range(height), range(width), "")]:
        stretch, shape = _tightened(stretch, block.shape)
        top = stretch.rows.start
        left = stretch.columns.start
        area = Area(top, left, stretch.rows[-1], stretch.columns[-1])
        axes = ((block.rows, top), (block.columns, left))
        yield Entry(
            number=str(number),
            sheet=place.sheet,
            title=draft.say.say(block.title) if block.title else "",
            meaning=block.meaning,
            name=block.name,
            kind="text" if block.kind == "constant" and block.values.dtype == object else block.kind,
            written=Area(*(at + shift for at, shift in zip(area, (place.row, place.column) * 2, strict=True))).a1(),
            offset=f"{top} {left}" if top or left else "",
            axes=", ".join(f"{axis.name} {axis.first + at}" if axis else "-" for axis, at in axes)
            if block.axes
            else "",
            shape=block_map.spell_shape(shape),
            step=block.step,
            phrase=block.title.key if block.title and not block.title.fields else "",
            **_contents(draft, block, stretch),
        )


def _tightened(stretch: Stretch, shape: Shape) -> tuple[Stretch, Shape]:
    """A stretch of a staircase, without the rows and columns that have no cell, and its own shape."""
    if shape.stairs is None:
        return stretch, shape
    rows = range(max(stretch.rows.start, 1 - shape.stairs), stretch.rows.stop)
    columns = range(min(stretch.columns.stop, shape.stairs + rows[-1]))
    return Stretch(rows, columns, stretch.template), Shape(stairs=shape.stairs + rows.start)


def _contents(draft: Draft, block: Block, stretch: Stretch) -> dict[str, str]:
    """The fields that say what the cells hold. A student's task has none."""
    if block.kind == "input":
        if isinstance(block.choices, Mapping):
            return {"content": block_map.spell_choices(block.choices), "fingerprint": _chosen_fingerprint(block)}
        return {"fingerprint": Inputs(cells=block.values).fingerprint("cells")}
    if block.kind == "constant" and block.values.dtype != object:
        return {"content": block_map.spell_numbers(block.values)}
    if block.kind != "formula":
        return {}
    pattern = resolve(draft.book.places, stretch.template, block)
    top = stretch.rows.start
    left = stretch.columns.start
    contents = {"content": "=" + pattern.at(top, left)}
    if len(stretch.rows) > 1 and not pattern.fills("down"):
        contents["down"] = "=" + pattern.at(top + 1, left)
    if len(stretch.columns) > 1 and not pattern.fills("across"):
        contents["across"] = "=" + pattern.at(top, left + 1)
    return contents


def _chosen_fingerprint(menu: Block) -> str:
    assert isinstance(menu.choices, Mapping)
    code = next(code for code, label in menu.choices.items() if label == menu.value)
    return Inputs(code=np.array(code, dtype=object)).fingerprint("code")
