"""A block is one formula beside the array that it must equal.

Formulas are f-strings that name other blocks, as in ``f"SUMXMY2({point},{centroid})"``. An axis that both
blocks share means "this position", and any other means "the whole span". Indexing overrides that, as in
NumPy: ``size[:]``, ``size[0]``, ``size[row - 1]``, ``size[:row]``, with ``...`` to leave an axis alone.

A format specification changes the spelling: ``:address`` never uses a defined name, ``:plain`` also has no `$`,
``:corner`` has no sheet, and ``:down`` has only the `$` that filling one column down needs.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xlcluster.language import Message
from xlcluster.notation.patterns import Shape

# A block within a template: its serial number, which of its selections, and any format specification.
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
        return Axis(self.name, size or self.size, labels=self.labels, coloured=self.coloured, first=self.first)


@dataclass(frozen=True)
class Position:
    axis: Axis
    offset: int


@dataclass(frozen=True)
class ByColumn:
    templates: Sequence[str]


class Stretch(NamedTuple):
    """A rectangle of a block that holds one template."""

    rows: range
    columns: range
    template: str


Index = int | Axis | Position | slice | EllipsisType
Axes = tuple[()] | tuple[Axis] | tuple[Axis | None, Axis]
# One template; one for each column; one for each row; or one from each listed row onwards.
# None leaves those rows truly empty.
Formula = str | ByColumn | Sequence[str | None] | Mapping[int, str | None]
Title = str | Message | None  # a str is a key in blocks.toml


class Details(TypedDict, total=False):
    """The optional fields of a block."""

    meaning: str
    name: str
    by_name: bool
    shape: Shape
    choices: Mapping[str, str] | Selection
    width: float | None
    align: str
    digits: int


@dataclass(eq=False, kw_only=True)
class Block:
    title: Message | None
    rows: Axis | None
    columns: Axis | None
    values: NDArray[Any]  # always two-dimensional: floats, where NaN is `blank`, or objects
    look: str
    # A task is left for a student to fill. Watched cells are only referred to, and never written.
    # Keys are row numbers that the user may sort.
    kind: Literal["formula", "input", "constant", "task", "watched", "keys"] = "constant"
    formula: Formula = ""
    blank: str = EMPTY
    meaning: str = ""  # the reference's word for it, by which `verify` compares the two
    name: str = ""  # the workbook's defined name for it
    by_name: bool = False  # formulas say that name instead of its address
    step: str = ""  # in an exercise: the step that it belongs to
    shape: Shape = Shape()
    choices: Mapping[str, str] | Selection | None = None  # a drop-down: each code with its label, or cells
    width: float | None = None
    align: str = ""  # where that differs from its look's
    digits: int = 0  # for codes such as 0001: how many are shown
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
    def integers(self) -> NDArray[np.int64]:
        """The array as whole numbers, with 0 for a blank."""
        return np.asarray(np.nan_to_num(self.array), dtype=np.int64)

    @property
    def value(self) -> Any:
        return self.values.item()

    def stretches(self) -> list[Stretch]:
        """Where its templates are, from the top left."""
        height, width = self.values.shape
        if isinstance(self.formula, ByColumn):
            templates = enumerate(self.formula.templates)
            return [Stretch(range(height), range(at, at + 1), template) for at, template in templates]
        by_row = _by_row(self.formula)
        starts = sorted(row for row in by_row if row < height)
        return [
            Stretch(range(start, stop), range(width), template)
            for start, stop in itertools.pairwise([*starts, height])
            if (template := by_row[start])
        ]

    def filled_cells(self) -> int:
        """How many of its cells hold a formula."""
        return sum(
            stop - start
            for rows, columns, _ in self.stretches()
            for column in columns
            for start, stop in self.shape.spans(column, rows.start, rows.stop)
        )

    def mentions(self) -> Iterator[int]:
        """The serial numbers of the blocks that its formulas name."""
        for stretch in self.stretches():
            yield from (int(found[1]) for found in MENTION.finditer(stretch.template))

    def rewrite(self, change: Callable[[str], str]) -> None:
        """Apply a change to each of its templates."""
        if isinstance(self.formula, str):
            self.formula = change(self.formula)
        elif isinstance(self.formula, ByColumn):
            self.formula = ByColumn([change(template) for template in self.formula.templates])
        else:
            self.formula = {row: template and change(template) for row, template in _by_row(self.formula).items()}


@dataclass(frozen=True)
class Selection:
    block: Block
    indices: tuple[Index, ...]

    def __format__(self, flavour: str) -> str:
        self.block.selections.append(self.indices)
        return f"\x02{self.block.serial} {len(self.block.selections) - 1} {flavour}\x03"


Flag = Block | Selection | None  # cells of 1 or 0; None always holds


def constant(title: Title, axes: Axes, values: ArrayLike, look: str = "", **details: Unpack[Details]) -> Block:
    """Cells with fixed values. One value fills them all."""
    rows, columns = (*axes, None, None)[:2]
    array = values if isinstance(values, np.ndarray) else _as_array(values)
    is_text = array.dtype.kind in "OU"
    usual_look = "text" if is_text else "number" if array.dtype.kind == "f" else "count"
    array = array.astype(object if is_text else float, copy=False)
    shape = (rows.size if rows else 1, columns.size if columns else 1)
    return Block(
        title=Message(f"blocks.{title}") if isinstance(title, str) else title,
        rows=rows,
        columns=columns,
        values=np.full(shape, array) if array.ndim == 0 else array.reshape(shape),
        look=look or usual_look,
        **details,
    )


def calc(
    title: Title,
    axes: Axes,
    formula: Formula,
    values: ArrayLike,
    look: str = "",
    *,
    when: Sequence[Flag] = (),
    otherwise: str | Block = EMPTY,
    in_threads: bool = False,
    **details: Unpack[Details],
) -> Block:
    """A block of formulas. Where any of the flags in `when` is 0, a cell gives `otherwise`.

    `in_threads` tests the flags with CHOOSE. After an edit, LibreOffice shares a column out among its threads only
    if the formula has no IF.
    """
    block = constant(title, axes, values, look, **details)
    block.kind = "formula"
    block.blank = NOT_AVAILABLE if otherwise == NOT_AVAILABLE else EMPTY
    define(block, formula, when=when, otherwise=otherwise, in_threads=in_threads)
    return block


def define(
    block: Block,
    formula: Formula,
    *,
    when: Sequence[Flag] = (),
    otherwise: str | Block = EMPTY,
    in_threads: bool = False,
) -> None:
    """Set a block's formula; called again for a formula that must name a later block, or its own."""
    block.formula = formula
    flags = [flag for flag in when if flag is not None]
    if not flags:
        return
    condition = "*".join(f"{flag}" for flag in flags)
    if in_threads:
        block.rewrite(lambda template: f"CHOOSE(1+{condition},{otherwise},{template})")
    else:
        block.rewrite(lambda template: f"IF({condition}=1,{template},{otherwise})")

    if block.values.dtype == object:
        fallback: Any = ""
    elif isinstance(otherwise, Block):
        fallback = otherwise.values
    else:
        fallback = np.nan if otherwise in (EMPTY, NOT_AVAILABLE) else float(otherwise)
    for flag in flags:
        holds = _aligned(flag, block) == 1
        if not holds.all():
            block.values = np.where(holds, block.values, fallback)


def echo(
    source: Block,
    axes: Axes | None = None,
    *,
    title: Title = None,
    look: str = "",
    when: Sequence[Flag] = (),
    **details: Unpack[Details],
) -> Block:
    """Show a block again, perhaps turned on its side or cut to its first rows."""
    axes = source.axes if axes is None else axes
    present = tuple(axis for axis in axes if axis)
    values = source.array[tuple(slice(axis.size) for axis in present)] if present else source.values
    formula = f"{source[present]}"
    is_text = source.values.dtype == object or look in ("text", "header")
    if source.kind == "input" and is_text:
        # A bare reference to an empty cell would show 0.
        formula += '&""'
        values = as_text(values)
    return calc(title or source.title, axes, formula, values, look or source.look, when=when, **details)


def numbering(title: str, axis: Axis, look: str = "count") -> Block:
    return constant(title, (axis,), np.arange(axis.first, axis.first + axis.size), look)


def across(first: Block, last: Block) -> str:
    """One range from the first cell of a block to the last cell of another on the same sheet."""
    return f"{first[0, 0]:address}:{last[-1, -1]:corner}"


def row_of(table: Block, number: object) -> str:
    """The row of a table with that number, as a range. One engine gets the shorter INDEX(table,row,0) wrong."""
    return f"INDEX({table.whole},{number},1):INDEX({table.whole},{number},{table.values.shape[1]})"


def as_text(cells: NDArray[Any]) -> NDArray[Any]:
    """What a spreadsheet makes of each cell when it joins it to text."""

    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return "" if np.isnan(cell) else f"{cell:.15g}"
        return "" if cell is None else str(cell)

    return np.array([spell(cell) for cell in cells.ravel().tolist()], dtype=object).reshape(cells.shape)


def _by_row(formula: str | Sequence[str | None] | Mapping[int, str | None]) -> Mapping[int, str | None]:
    if isinstance(formula, str):
        return {0: formula}
    return formula if isinstance(formula, Mapping) else dict(enumerate(formula))


def _as_array(values: ArrayLike) -> NDArray[Any]:
    # NumPy's fixed-width strings would turn numbers among text into text.
    has_text = isinstance(values, list | tuple) and any(isinstance(value, str) for value in values)
    return np.array(values, dtype=object) if has_text else np.asarray(values)


def _aligned(flag: Block | Selection, host: Block) -> NDArray[Any]:
    """A flag's values, shaped to broadcast over the block that it guards."""
    block = flag.block if isinstance(flag, Selection) else flag
    if block.rows and block.columns:
        return block.values
    index = flag.indices[0] if isinstance(flag, Selection) else block.rows or block.columns
    if not isinstance(index, Axis):
        return block.values
    line = block.values.ravel()[: index.size]
    return line[:, None] if index is host.rows else line[None, :]
