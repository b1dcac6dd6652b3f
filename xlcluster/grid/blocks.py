"""A block is one formula beside the array that it must equal.

Formulas are f-strings that name other blocks, as in ``f"SUMXMY2({point},{centroid})"``. An axis that both
blocks share means "this position", and any other means "the whole span". Indexing overrides that, as in
NumPy: ``size[:]``, ``size[0]``, ``size[row - 1]``, ``size[:row]``, with ``...`` to leave an axis alone.
``{size[0]:plain}`` leaves out the ``$`` signs.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xlcluster.language import Message

MENTION = re.compile("\x02(\\d+) (\\d+) (\\w*)\x03")
EMPTY = '""'
NOT_AVAILABLE = "NA()"

_serials = itertools.count()


@dataclass(eq=False)
class Axis:
    name: str
    size: int
    labels: Block | None = None
    coloured: bool = False
    first: int = 1  # the number that a reader sees on its first position

    def __add__(self, offset: int) -> Position:
        return Position(self, offset)

    def __sub__(self, offset: int) -> Position:
        return Position(self, -offset)

    def twin(self, size: int | None = None) -> Axis:
        """Another axis over the same things (or the first of them), such as a matrix's second side."""
        return Axis(self.name, size or self.size, self.labels, self.coloured, self.first)


@dataclass(frozen=True)
class Position:
    axis: Axis
    offset: int


Index = int | Axis | Position | slice | EllipsisType
Axes = tuple[()] | tuple[Axis] | tuple[Axis | None, Axis]


@dataclass(frozen=True)
class ByColumn:
    templates: Sequence[str]


# One template, one for each column, or one from each listed row onwards. None leaves those rows truly empty.
Formula = str | ByColumn | Mapping[int, str | None]


@dataclass(eq=False)
class Block:
    title: Message | None
    rows: Axis | None
    columns: Axis | None
    values: NDArray[Any]  # always two-dimensional: floats, where NaN is `blank`, or objects
    role: Literal["formula", "input", "constant", "task"]
    look: str
    formula: Formula = ""
    blank: str = EMPTY
    name: str = ""  # the workbook's defined name for it
    first_rows: Sequence[int] | None = None  # a staircase: where each column begins
    choices: Sequence[str] | Selection | None = None  # a drop-down
    width: float | None = None
    align: str = ""  # where that differs from its look's
    parts: Sequence[Block] = ()  # for a stack: the blocks that hold its cells, from the top down
    serial: int = field(default_factory=lambda: next(_serials))
    selections: list[tuple[Index, ...]] = field(default_factory=lambda: [()])

    def __format__(self, flavour: str) -> str:
        return f"\x02{self.serial} 0 {flavour}\x03"

    def __getitem__(self, indices: Index | tuple[Index, ...]) -> Selection:
        return Selection(self, indices if isinstance(indices, tuple) else (indices,))

    @property
    def axes(self) -> Axes:
        if self.columns:
            return (self.rows, self.columns)
        return (self.rows,) if self.rows else ()

    @property
    def whole(self) -> Selection:
        return self[tuple(slice(None) for axis in self.axes if axis)]

    @property
    def array(self) -> NDArray[Any]:
        """The values with one dimension for each axis."""
        return self.values.reshape([axis.size for axis in self.axes if axis])

    @property
    def value(self) -> Any:
        return self.values.item()

    @property
    def exists(self) -> NDArray[np.bool_]:
        """Which cells it has: all of them, unless it is a staircase."""
        first_rows = np.asarray(self.first_rows or [0] * self.values.shape[1])
        return np.asarray(np.arange(len(self.values))[:, None] >= first_rows)

    def first_row(self, column: int) -> int:
        return self.first_rows[column] if self.first_rows else 0


@dataclass(frozen=True)
class Selection:
    block: Block
    indices: tuple[Index, ...]

    def __format__(self, flavour: str) -> str:
        self.block.selections.append(self.indices)
        return f"\x02{self.block.serial} {len(self.block.selections) - 1} {flavour}\x03"


Flag = Block | Selection | None


def constant(title: str | Message | None, axes: Axes, values: ArrayLike, look: str = "", **extra: Any) -> Block:
    rows, columns = (*axes, None, None)[:2]
    array = values if isinstance(values, np.ndarray) else _as_array(values)
    is_text = array.dtype.kind in "OU"
    look = look or ("text" if is_text else "number" if array.dtype.kind == "f" else "count")
    array = array.astype(object if is_text else float, copy=False)
    shape = (rows.size if rows else 1, columns.size if columns else 1)
    array = np.full(shape, array) if array.ndim == 0 else array.reshape(shape)
    message = Message(f"blocks.{title}") if isinstance(title, str) else title
    return Block(message, rows, columns, array, "constant", look, **extra)


def calc(
    title: str | Message | None,
    axes: Axes,
    formula: Formula | Sequence[str | None],
    values: ArrayLike,
    look: str = "",
    when: Sequence[Flag] = (),
    otherwise: str | Block = EMPTY,
    **extra: Any,
) -> Block:
    """A block of formulas. Where any of the 1-or-0 flags in `when` is 0, a cell gives `otherwise`."""
    block = constant(title, axes, values, look, **extra)
    block.role = "formula"
    block.blank = NOT_AVAILABLE if otherwise == NOT_AVAILABLE else EMPTY
    define(block, formula, when, otherwise)
    return block


def define(
    block: Block, formula: Formula | Sequence[str | None], when: Sequence[Flag] = (), otherwise: str | Block = EMPTY
) -> None:
    """Set a block's formula; called again for a formula that must name a later block, or its own."""
    flags = [flag for flag in when if flag is not None]
    condition = "*".join(f"{flag}" for flag in flags)

    def guarded(template: str) -> str:
        return f"IF({condition}=1,{template},{otherwise})" if flags else template

    if isinstance(formula, str):
        block.formula = guarded(formula)
    elif isinstance(formula, ByColumn):
        block.formula = ByColumn(list(map(guarded, formula.templates)))
    else:
        parts = formula.items() if isinstance(formula, Mapping) else enumerate(formula)
        block.formula = {row: template and guarded(template) for row, template in parts}
    if isinstance(otherwise, Block):
        fallback = otherwise.value
    else:
        fallback = np.nan if otherwise in (EMPTY, NOT_AVAILABLE) else float(otherwise)
    for flag in flags:
        on = _aligned(flag, block) == 1
        if not on.all():
            block.values = np.where(on, block.values, "" if block.values.dtype == object else fallback)


def echo(source: Block, axes: Axes | None = None, when: Sequence[Flag] = (), **extra: Any) -> Block:
    """Show a block again, perhaps turned on its side or cut to its first rows."""
    axes = source.axes if axes is None else axes
    present = [axis for axis in axes if axis]
    values = source.array[tuple(slice(axis.size) for axis in present)]
    formula = f"{source[tuple(present)]}"
    look = extra.pop("look", source.look)
    if source.role == "input" and source.look == "text":
        # A bare reference to an empty cell would show 0.
        formula, values = formula + '&""', as_text(values)
    return calc(extra.pop("title", source.title), axes, formula, values, look, when, **extra)


def numbering(title: str, axis: Axis, look: str = "count") -> Block:
    return constant(title, (axis,), np.arange(1, axis.size + 1), look)


def stack(title: str, axes: Axes, values: ArrayLike, look: str = "", **extra: Any) -> Block:
    """One range for formulas to name, whose cells belong to the blocks later listed in its `parts`."""
    return constant(title, axes, values, look, **extra)


def across(first: Block, last: Block) -> str:
    """One range over columns that stand side by side."""
    return f"{first[0]}:{last[-1]:corner}"


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def as_text(cells: NDArray[Any]) -> NDArray[Any]:
    """What a spreadsheet makes of each cell when it joins it to text."""

    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return "" if np.isnan(cell) else f"{cell:.15g}"
        return "" if cell is None else str(cell)

    return np.array([spell(cell) for cell in cells.ravel().tolist()], dtype=object).reshape(cells.shape)


def _as_array(values: ArrayLike) -> NDArray[Any]:
    # NumPy's fixed-width strings would turn numbers among text into text.
    has_text = isinstance(values, list | tuple) and any(isinstance(value, str) for value in values)
    return np.array(values, dtype=object) if has_text else np.asarray(values)


def _aligned(flag: Block | Selection, host: Block) -> NDArray[Any]:
    """A flag's values, shaped to broadcast over the block that it guards."""
    block = flag.block if isinstance(flag, Selection) else flag
    axis = flag.indices[0] if isinstance(flag, Selection) else block.rows or block.columns
    if not isinstance(axis, Axis):
        return block.values
    line = block.values.ravel()[: axis.size]
    return line[:, None] if axis is host.rows else line[None, :]
