"""The workbook while it is being built."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xlcluster.grid import layout
from xlcluster.grid.blocks import Axes, Block, constant, quote
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.items import Item, Panel, Printed, Text
from xlcluster.grid.printing import function_names, print_formulas
from xlcluster.language import Language, Message
from xlcluster.reference.geometry import Floats
from xlcluster.sheets.plan import Inputs, Plan

# Tab order: the answer, the inputs, the working, the results, then what an auditor looks up.
_TABS = {
    "exercise": "answer",
    "summary": "answer",
    "data": "input",
    "settings": "input",
    "first_look": "working",
    "scaled": "working",
    "farthest": "working",
    "iteration": "working",
    "iterations": "working",
    "pass": "working",
    "k": "working",
    "differences": "working",
    "distances": "working",
    "merges": "working",
    "merge_steps": "working",
    "search": "working",
    "tree": "working",
    "results": "answer",
    "clusters": "answer",
    "trace": "input",
    "new_points": "input",
    "checks": "reference",
    "chart_data": "reference",
    "feedback": "reference",
    "about": "reference",
}


@dataclass
class Task:
    """One of the method's own steps, on one sheet: what a student fills in."""

    key: str
    number: int
    blocks: tuple[Block, ...]
    feedback: Block | None = None


@dataclass
class Draft:
    plan: Plan
    inputs: Inputs
    say: Language
    book: Book
    tasks: list[Task] = field(default_factory=list)
    faults: list[tuple[Block, NDArray[np.bool_]]] = field(default_factory=list)  # input cells that are unusable

    def sheet(self, kind: str, number: int | None = None, subtitle: str | Block | None = None) -> Sheet:
        key = kind if number is None else f"{kind}_{number}"
        sheet = Sheet(key, self.say(f"sheets.{kind}.tab", number=number), _TABS[kind])
        self.book.sheets.append(sheet)
        order = list(_TABS)
        self.book.sheets.sort(key=lambda other: order.index(other.key.rstrip("0123456789").rstrip("_")))
        method = Message(f"sheets.methods.{self.plan.method}")
        title = Text(self.say(f"sheets.{kind}.title", number=number, method=method), "title")
        under = self.say(f"sheets.{kind}.note") if subtitle is None else subtitle
        self.add(sheet, title, columns=9)
        self.add(sheet, Text(under) if under else None)
        return sheet

    def finish(self) -> Draft:
        print_formulas(self.book)
        for sheet in self.book.sheets:
            layout.sign(self.book, sheet)
        return self

    def add(self, sheet: Sheet, *items: Item, columns: int = 10) -> None:
        layout.add_band(self.book, sheet, Panel(items, columns))

    def add_band(self, sheet: Sheet, *panels: Panel) -> None:
        layout.add_band(self.book, sheet, *panels)

    def given(
        self, name: str, title: str | None, axes: Axes, default: ArrayLike, look: str = "plain", **extra: Any
    ) -> Block:
        """An input block, holding whatever is in its cells now."""
        cells = self.inputs.get(name)
        if cells is not None and cells.ndim and cells.size != math.prod(axis.size for axis in axes if axis):
            cells = None  # a range that was resized cannot be read; `verify` reports its sheet
        block = constant(title, axes, default if cells is None else cells, look, name=name, **extra)
        if look != "text" and block.values.dtype == object and not (filled(block) & np.isnan(numbers(block))).any():
            block.values = numbers(block)
        block.role = "input"
        return block

    def text(self, key: str, **fields: object) -> str:
        """A phrase as a string within a formula."""
        return quote(self.say(f"live.{key}", **fields))

    def sentence(self, key: str, **parts: Block | tuple[str, object]) -> tuple[str, str]:
        """A phrase with live parts, each a one-cell block or a formula with its value: its formula and its value."""
        pairs = {name: (f"{part}", part.value) if isinstance(part, Block) else part for name, part in parts.items()}
        pieces: list[str] = []
        for words, name, _, _ in Formatter().parse(self.say.template(f"live.{key}")):
            pieces += [quote(words)] * bool(words) + ([pairs[name][0]] if name else [])
        values = {name: f"{value:.0f}" if isinstance(value, float) else value for name, (_, value) in pairs.items()}
        return "&".join(pieces), self.say(f"live.{key}", **values)

    def section(self, key: str, *shown: Block, number: int | None = None) -> list[Item]:
        """A heading, a sentence on what follows, and perhaps its formulas."""
        heading = self.say(f"steps.{key}.heading")
        items: list[Item] = [Text(heading if number is None else f"{number}. {heading}", "heading")]
        return [*items, Text(self.say(f"steps.{key}.note")), *map(Printed, shown)]

    def step(self, number: int | None, key: str, *blocks: Block, printed: int = 1) -> list[Item]:
        """A section that an exercise leaves to the student."""
        if not self.plan.role:
            return self.section(key, *blocks[:printed], number=number)
        task = Task(key, number or 0, blocks)
        self.tasks.append(task)
        items = self.section(key, number=number)
        # A key and its exercise must match cell for cell, so both keep a line for the feedback.
        task.feedback = constant(None, (), "")
        items += [
            Text(self.say(f"steps.{key}.task", **function_names(self.say)), "notice"),
            Text(task.feedback, "label", lines=2),
        ]
        return [*items, Printed(blocks[0])]


def filled(block: Block) -> NDArray[np.bool_]:
    if block.values.dtype != object:
        return np.asarray(~np.isnan(block.values))
    cells = [cell is not None and cell == cell for cell in block.values.ravel().tolist()]
    return np.array(cells).reshape(block.values.shape)


def numbers(block: Block) -> Floats:
    """The block's values, with NaN for every cell that is not a number."""
    if block.values.dtype != object:
        return block.values
    cells = [cell if type(cell) in (int, float) else np.nan for cell in block.values.ravel().tolist()]
    return np.array(cells, dtype=float).reshape(block.values.shape)
