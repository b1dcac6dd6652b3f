"""A workbook while its blocks are being declared. Nothing has a place until `finish`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Literal, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.grid.blocks import Axes, Block, Details, Title, constant
from xlcluster.grid.book import Book, Highlight
from xlcluster.grid.items import Item, Line, Panel, Printed, Text
from xlcluster.grid.looks import COLUMN_WIDTH
from xlcluster.language import Language, Message
from xlcluster.notation.formulas import quote
from xlcluster.plan import Plan
from xlcluster.workbook.checks import Checks

# In the order of the tabs.
Group = Literal["front", "answer", "data", "settings", "preparing", "working", "tool", "machinery", "reference"]

_LONGEST_LITERAL = 120  # characters; Excel takes 255 UTF-16 units


@dataclass(eq=False, kw_only=True)
class Page:
    """What one sheet holds. In a lesson, several pages share a sheet."""

    kind: str  # its key in sheets.toml
    group: Group
    tab: str
    title: str
    note: str | Block
    column_width: float = COLUMN_WIDTH
    frozen_columns: int = 0
    is_chained: bool = False  # as in Sheet
    prints_first_band_only: bool = False  # and that on one page
    is_bare: bool = False  # it has no title, so that other programs find its table at A1
    bands: list[Sequence[Panel]] = field(default_factory=list)
    highlights: list[Highlight] = field(default_factory=list)

    def add(self, *items: Item, columns: int = 10) -> None:
        self.bands.append([Panel(items, columns)])

    def add_band(self, *panels: Panel) -> None:
        self.bands.append(panels)

    def items(self) -> list[Item]:
        note = Text(self.note) if isinstance(self.note, Block) else None
        return [note, *(item for band in self.bands for panel in band for item in panel.items)]


@dataclass
class Step:
    """One of the method's own steps. An exercise leaves its blocks to the student, and rewrites its items."""

    key: str  # in steps.toml
    number: int | None
    blocks: Sequence[Block]
    items: list[Item]


class Words(NamedTuple):
    """Live text."""

    formula: str
    value: str


class Draft:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.settings = plan.settings
        self.inputs = plan.inputs
        self.say = Language(plan.settings.language, plan.settings.centres)
        self.book = Book(self.say, colours=plan.settings.clusters, properties=plan.settings.properties())
        self.checks = Checks(self)
        self.pages: list[Page] = []
        self.steps: list[Step] = []
        self.title = self.say(f"sheets.methods.{plan.settings.method}")
        # In a lesson: the kind of sheet that each kind of page joins. All machinery shares one sheet besides.
        self.lesson_homes = {"results": "summary", "classes": "summary", "described": "summary", "scaled": "settings"}
        # For what needs addresses: each is called once the pages so far are placed, and may add more.
        self.after_placing: list[Callable[[], None]] = []

    def move_lesson_settings_to_summary(self) -> None:
        """For a method whose working needs their tab. Call it before any words point to the settings."""
        if self.settings.lesson:
            self.lesson_homes["settings"] = "summary"
            self.say = self.book.language = Language(self.settings.language, self.settings.centres, "settings_below")

    def page(self, kind: str, group: Group, *, number: int | None = None, note: str | Block | None = None) -> Page:
        page = Page(
            kind=kind,
            group=group,
            tab=self.say(f"sheets.{kind}.tab", number=number),
            title=self.say(f"sheets.{kind}.title", number=number, method=self.title),
            note=self.say(f"sheets.{kind}.note") if note is None else note,
        )
        self.pages.append(page)
        return page

    def given(
        self,
        name: str,
        /,
        title: Title,
        axes: Axes,
        default: ArrayLike,
        look: str = "plain",
        **details: Unpack[Details],
    ) -> Block:
        """An input block, with the plan's cells of that name or else the default."""
        block = constant(title, axes, self.inputs.get(name, default), look, **details)
        block.kind = "input"
        block.name = name
        return block

    def menu(self, name: str, title: str, labels: dict[str, str], code: str) -> Block:
        """A drop-down of the labels, each by its code."""
        menu = self.given(name, title, (), "", "name", choices=labels, width=20)
        menu.values = np.array([[labels[code]]], dtype=object)
        return menu

    def text(self, key: str, **fields: object) -> str:
        """A phrase of live.toml, as a string within a formula."""
        return literal(self.say(f"live.{key}", **fields))

    def words(self, key: str, **parts: Block | Words | Message | int | str) -> Words:
        """A phrase of live.toml whose parts are live where they are one-cell blocks or words."""
        formulas = []
        value = ""
        for before, name, _, _ in Formatter().parse(self.say.template(f"live.{key}")):
            part = self._words(parts[name]) if name else Words("", "")
            formulas += [before and literal(before), part.formula]
            value += before + part.value
        return Words("&".join(filter(None, formulas)), value)

    @staticmethod
    def each(formula: object, value: str = "") -> Words:
        """A part for `words` that is any formula, such as a cell of each row."""
        return Words(f"{formula}", value)

    def _words(self, part: Block | Words | Message | int | str) -> Words:
        if isinstance(part, Block):
            return Words(f"{part}", f"{part.value:.0f}" if isinstance(part.value, float) else part.value)
        if isinstance(part, Words):
            return part
        text = self.say.say(part) if isinstance(part, Message) else str(part)
        return Words(literal(text), text)

    def heading(self, key: str, number: int | None = None) -> str:
        words = self.say(f"steps.{key}.heading")
        return words if number is None else f"{number}. {words}"

    def section(self, key: str, *shown: Block, number: int | None = None) -> list[Item]:
        """A heading, a sentence on what follows, and perhaps its formulas."""
        return [Text(self.heading(key, number), "heading"), Text(self.say(f"steps.{key}.note")), *map(Printed, shown)]

    def step(self, number: int | None, key: str, *blocks: Block, printed: int = 1) -> list[Item]:
        """A section for one of the method's own steps. With nothing printed, it is only a heading."""
        items = self.section(key, *blocks[:printed], number=number)
        return self._step(Step(key, number, blocks, items if printed else [Text(self.heading(key, number), "step")]))

    def step_line(
        self,
        number: int,
        key: str,
        *blocks: Block,
        columns: tuple[int, int, int],
        shown: Sequence[Block] = (),
        is_task: bool = True,
    ) -> list[Item]:
        """The same with a line for each formula, across so many columns for the heading, formula and sentence.

        `shown` are the blocks whose formulas are printed, where they are not the step's own.
        """
        heading = Text(self.heading(key, number), "step", 1)
        sentences = self.say(f"steps.{key}.brief").split("|")
        lines: list[Item] = []
        for block, sentence in zip(shown or blocks, sentences, strict=True):
            parts = (
                Text("", "step") if lines else heading,
                Printed(block, on_one_line=True),
                Text(sentence, "brief", 1),
            )
            lines.append(Line(list(zip(parts, columns, strict=True))))
        return self._step(Step(key, number, blocks, lines)) if is_task else lines

    def _step(self, step: Step) -> list[Item]:
        self.steps.append(step)
        return step.items


def literal(text: str) -> str:
    """Text of any length within a formula."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    starts = range(0, max(len(printable), 1), _LONGEST_LITERAL if max(printable, default="") > "\uffff" else 250)
    return "&".join(quote(printable[start : start + starts.step]) for start in starts)
