"""Whether every block and defined name is still there, and of its size."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from xlcluster.audit.findings import Findings
from xlcluster.audit.report import Difference
from xlcluster.format import version1
from xlcluster.format.block_map import BlockMap, Entry
from xlcluster.format.document import Document, map_sheet
from xlcluster.format.settings import Settings
from xlcluster.notation.addresses import Range, around, sheet_name


def check_structure(document: Document, settings: Settings, findings: Findings) -> None:
    """It stops at the first sort of damage, which explains the rest."""
    searches = (
        _lost_blocks(document.map, findings),
        _lost_sheets(document, findings),
        _misplaced_names(document),
        _resized_data(document, settings, findings),
    )
    for search in searches:
        for difference in search:
            findings.add_whole(difference)
        if findings:
            return


def check_map(document: Document, findings: Findings) -> None:
    if not document.map.is_whole:
        sheet = map_sheet(document.stored)
        say = findings.say
        found = say("audit.map_changed") if sheet else None
        findings.add_whole(Difference("structure", sheet or "", "", say("audit.map"), say("audit.map_whole"), found))


def missing_name(name: str, document: Document, findings: Findings) -> Difference:
    return Difference("name", "", "", name, findings.say("audit.some_cells"), document.stored.names.get(name))


def _blocks(blocks: BlockMap) -> Iterator[list[Entry]]:
    return (list(entries) for _, entries in groupby(blocks.entries, lambda entry: entry.number))


def _lost_blocks(blocks: BlockMap, findings: Findings) -> Iterator[Difference]:
    """The first of each sheet: one inserted row damages every block beside it."""
    standing = {entry.sheet: cells.sheet for entry, cells in blocks.now.items() if cells}
    told = set()
    for entries in _blocks(blocks):
        first = entries[0]
        # The empty cells around the data may be deleted freely.
        if first.kind == "watched" or first.sheet in told or _is_intact(blocks, entries):
            continue
        told.add(first.sheet)
        if first.sheet in standing:
            title = findings.title(first)
        else:
            title = findings.say("audit.whole_sheet")
            entries = [entry for entry in blocks.entries if entry.sheet == first.sheet]
        written = around(entry.area for entry in entries).a1()
        now = _now(blocks, entries)
        yield Difference(
            "structure", standing.get(first.sheet, first.sheet), written, title, written, now and now.area.a1()
        )


def _is_intact(blocks: BlockMap, entries: list[Entry]) -> bool:
    """A block may move, but only as a whole."""
    moves = set()
    for entry in entries:
        cells = blocks.now[entry]
        if cells is None or not blocks.is_in_shape(entry):
            return False
        moves.add((cells.sheet, cells.area.top - entry.area.top, cells.area.left - entry.area.left))
    return len(moves) == 1


def _now(blocks: BlockMap, entries: list[Entry]) -> Range | None:
    parts = [cells for entry in entries if (cells := blocks.now[entry])]
    return Range(parts[0].sheet, around(part.area for part in parts)) if len(parts) == len(entries) else None


def _lost_sheets(document: Document, findings: Findings) -> Iterator[Difference]:
    """Format 1 has a defined name for each sheet."""
    for name, cells in version1.sheets(document.stored).items() if document.version == 1 else ():
        if cells is None:
            spelled, _, corners = document.stored.names[name].rpartition("!")
            sheet = name.removeprefix(version1.SHEET_PREFIX) if "#REF" in spelled else sheet_name(spelled)
            corners = corners.replace("$", "")
            yield Difference("structure", sheet, corners, findings.say("audit.whole_sheet"), corners, None)


def _misplaced_names(document: Document) -> Iterator[Difference]:
    """Scripts read results through the defined names, and this audit reads the inputs through them."""
    for entries in _blocks(document.map):
        first = entries[0]
        if not first.name:
            continue
        mapped = _now(document.map, entries)
        found = document.stored.locate(first.name)
        if found is None or (mapped and found != mapped):
            expected = mapped or Range(first.sheet, first.area)
            spelled = document.stored.names.get(first.name)
            yield Difference("name", expected.sheet, expected.area.a1(), first.name, str(expected), spelled)


def _resized_data(document: Document, settings: Settings, findings: Findings) -> Iterator[Difference]:
    """This needs no map."""
    cells = document.stored.locate("input_data")
    if cells is None:
        yield missing_name("input_data", document, findings)
        return
    area = cells.area
    expected = area._replace(bottom=area.top + settings.rows - 1, right=area.left + settings.variables - 1)
    if area != expected:
        yield Difference("structure", cells.sheet, expected.a1(), "input_data", expected.a1(), area.a1())
