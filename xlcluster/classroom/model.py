"""A workbook as bare cells, which can be rearranged and calculated."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter

from xlcluster.format.stored import Stored, Value
from xlcluster.notation.addresses import Area, Range, address
from xlcluster.notation.formulas import TOKEN, references

Where = tuple[str, int, int]  # sheet, row and column
Cells = dict[Where, Value]

_DEEPEST_NAME = 4  # a defined name may stand for a formula that says another
_LONGEST_FORMULA = 8192
_WORD = re.compile(r"[^\W\d][\w.]*")


@dataclass(frozen=True, kw_only=True)
class Model:
    constants: Cells = field(default_factory=dict)
    formulas: dict[Where, str] = field(default_factory=dict)  # with every defined name written out
    arrays: dict[Where, Area] = field(default_factory=dict)  # the cells that an array formula fills, by the first
    _read: dict[Where, set[Where]] = field(default_factory=dict, init=False)

    @cached_property
    def sheets(self) -> list[str]:
        return list(dict.fromkeys(sheet for sheet, _, _ in (*self.constants, *self.formulas)))

    def named_by(self, formula: str, own_sheet: str) -> Iterator[Where]:
        """The formula cells that a formula on that sheet reads."""
        for sheet, area in _ranges_in(formula, own_sheet):
            if area.height * area.width < len(self.formulas):
                yield from (cell for cell in cells_in(Range(sheet, area)) if cell in self.formulas)
            else:
                yield from (cell for cell in self.formulas if cell[0] == sheet and area.holds(*cell[1:]))

    def upstream(self, cells: Iterable[Where]) -> dict[Where, set[Where]]:
        """Those formula cells and all that they depend on, each with the ones that it reads."""
        graph: dict[Where, set[Where]] = {}
        pending = list(cells)
        while pending:
            cell = pending.pop()
            if cell not in graph:
                if cell not in self._read:
                    self._read[cell] = set(self.named_by(self.formulas[cell], cell[0]))
                graph[cell] = self._read[cell]
                pending += graph[cell]
        return graph

    def turns(self, tasks: Collection[Where]) -> dict[Where, int]:
        """For each task cell, the longest chain of task cells that ends in it. A lower turn is done earlier."""
        graph = self.upstream(tasks)
        turns: dict[Where, int] = {}
        for cell in TopologicalSorter(graph).static_order():
            turns[cell] = max((turns[earlier] for earlier in graph[cell]), default=0) + (cell in tasks)
        return {cell: turns[cell] for cell in tasks}


def model_of(stored: Stored, sheets: Iterable[str]) -> Model:
    model = Model()
    names = {name.upper(): text for name, text in stored.names.items()}
    for sheet in sheets:
        formulas = stored.formulas[sheet]
        arrays = stored.arrays.get(sheet, {})
        spilled = [area for area in arrays.values() if area.height * area.width > 1]
        for cell, formula in formulas.items():
            model.formulas[sheet, *cell] = _without_names(formula, names)
        for cell, area in arrays.items():
            model.arrays[sheet, *cell] = area
        for cell, value in stored.values[sheet].items():
            if cell not in formulas and not any(area.holds(*cell) for area in spilled):
                model.constants[sheet, *cell] = value
    return model


def cells_in(cells: Range) -> list[Where]:
    return [(cells.sheet, *cell) for cell in cells.area.cells()]


def spelled(where: Where) -> str:
    return f"{where[0]}!{address(*where[1:])}"


@lru_cache(maxsize=4096)
def _ranges_in(formula: str, sheet: str) -> frozenset[Range]:
    """Kept, since a key's formulas are followed more than once."""
    return frozenset(references(formula, sheet))


def _without_names(formula: str, names: Mapping[str, str]) -> str:
    def written_out(token: re.Match[str]) -> str:
        text = names.get((token["name"] or "").upper())
        if text is None:
            return token[0]
        return text if TOKEN.fullmatch(text) else f"({text})"

    for _ in range(_DEEPEST_NAME):
        if names.keys().isdisjoint(_WORD.findall(formula.upper())):  # far quicker to tell than by its tokens
            break
        formula, before = TOKEN.sub(written_out, formula), formula
        if formula == before or len(formula) > _LONGEST_FORMULA:
            break
    return formula
