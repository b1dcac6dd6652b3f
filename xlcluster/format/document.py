"""A stored workbook of any format version, in today's terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TypeVar

import numpy as np

from xlcluster.format import block_map, version1
from xlcluster.format.block_map import BlockMap, Entry
from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import FORMAT_VERSION, PREFIX, Settings
from xlcluster.format.stored import Stored, Value, Values, read_stored
from xlcluster.language import CODES, InputError
from xlcluster.limits import MAX_ITERATIONS, MAX_MATRIX_ROWS, MAX_ROWS, MAX_SOURCE_CELLS, MAX_VARIABLES
from xlcluster.notation.addresses import Range, around
from xlcluster.notation.formulas import references

AnySettings = TypeVar("AnySettings", bound=Settings)

# Settings past these were never written, and working through them could take for ever.
_CEILINGS = {
    "rows": 2 * MAX_ROWS,  # with as many spare ones
    "variables": max(MAX_VARIABLES, MAX_MATRIX_ROWS),
    "clusters": 1000,
    "classes": 1000,
    "iterations": MAX_ITERATIONS,
    "iterations_by_k": MAX_ITERATIONS,
}


@dataclass(frozen=True, kw_only=True)
class Document:
    stored: Stored
    version: int
    properties: Mapping[str, str]  # as the present format spells them
    map: BlockMap  # empty in format 1
    choices: Mapping[str, Mapping[str, str]]  # for each drop-down, its codes by their labels in lower case

    def settings(self, kind: type[AnySettings]) -> AnySettings:
        try:
            settings = kind.from_properties(self.properties)
        except ValueError:
            settings = None
        if settings is None or not _is_possible(settings):
            raise InputError("audit.not_ours", path=self.stored.path)
        return settings

    def inputs(self, calculated: Values | None = None) -> Inputs:
        """The inputs as they now stand. One that holds a user's own formula counts as its result."""
        inputs = Inputs()
        for name in self.stored.names:
            if not name.startswith("input_") or not (where := self.stored.locate(name)):
                continue
            if where.area.height * where.area.width > 5 * MAX_SOURCE_CELLS:
                raise InputError("audit.not_ours", path=self.stored.path)
            cells = [_plain(value) for value in self.stored.cells(where, calculated)]
            if codes := self.choices.get(name):
                cells = [codes.get(str(cell).lower(), f"“{cell}”") for cell in cells]
            inputs[name] = np.array(cells, dtype=object).reshape(where.area.height, where.area.width)
        return inputs


def open_document(path: Path, max_unpacked: int, only: tuple[str, ...] = ()) -> Document:
    """Refuses a file that xlcluster did not write. `only` is as for `read_stored`."""
    return document_of(read_stored(path, max_unpacked, lambda properties: _version(properties, path), only))


def document_of(stored: Stored) -> Document:
    version = _version(stored.properties, stored.path)
    if version == 1:
        properties = version1.upgraded(stored.properties)
        return Document(stored=stored, version=1, properties=properties, map=BlockMap(), choices=version1.CHOICES)
    blocks = _read_map(stored)
    choices = {entry.name: entry.choices() for entry in blocks.entries if entry.kind == "input"}
    return Document(stored=stored, version=version, properties=stored.properties, map=blocks, choices=choices)


def map_sheet(stored: Stored) -> str | None:
    where = stored.locate(block_map.NAME_PREFIX + block_map.LIVE_COLUMN)
    return where.sheet if where else None


def _is_possible(settings: Settings) -> bool:
    counts = {name: np.asarray(value) for name, value in asdict(settings).items() if name in _CEILINGS}
    are_within = all(((count >= 0) & (count <= _CEILINGS[name])).all() for name, count in counts.items())
    return are_within and min(settings.rows, settings.variables) > 0 and settings.language in CODES.values()


def _version(properties: Mapping[str, str], path: Path) -> int:
    version = properties.get(PREFIX + "format", "")
    if not version.isdecimal():
        raise InputError("audit.not_ours", path=path)
    if int(version) > FORMAT_VERSION:
        raise InputError("audit.newer_format", path=path, version=version)
    return int(version)


def _read_map(stored: Stored) -> BlockMap:
    columns = {
        name.removeprefix(block_map.NAME_PREFIX): where
        for name in stored.names
        if name.startswith(block_map.NAME_PREFIX) and (where := stored.locate(name))
    }
    live = columns.pop(block_map.LIVE_COLUMN, None)
    if live is None or any(where.area.width > 1 or where.area.height != live.area.height for where in columns.values()):
        return BlockMap(is_whole=False)
    texts = {name: [_text(value) for value in stored.cells(where)] for name, where in columns.items()}
    pointers = [stored.formulas[live.sheet].get(cell, "") for cell in live.area.cells()]
    rows = [({name: column[at] for name, column in texts.items()}, pointer) for at, pointer in enumerate(pointers)]
    rows = [(row, pointer) for row, pointer in rows if any(row.values())]
    if block_map.digest(row for row, _ in rows) != stored.properties.get(block_map.DIGEST_PROPERTY):
        return BlockMap(is_whole=False)

    known = {column.name for column in fields(Entry)}
    now = {
        Entry(**{name: text for name, text in row.items() if name in known}): _pointed_at(pointer, live.sheet, stored)
        for row, pointer in rows
    }
    return BlockMap(sorted(now, key=lambda entry: int(entry.number)), now)


def _pointed_at(formula: str, sheet: str, stored: Stored) -> Range | None:
    corners = list(references(formula, sheet))
    sheets = {corner.sheet for corner in corners}
    if "#REF!" in formula or len(sheets) != 1 or not sheets <= stored.values.keys():
        return None
    return Range(sheets.pop(), around(corner.area for corner in corners))


def _text(value: Value) -> str:
    return f"{value:.0f}" if isinstance(value, float) else str(value or "")


def _plain(value: Value) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    return value if value is None or isinstance(value, float) else str(value)
