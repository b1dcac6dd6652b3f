"""The checks, and the status that sums them up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.language import Message
from xlcluster.sheets.draft import Draft

_MOST_ARGUMENTS = 100


class Checks:
    """First the checks on inputs, closed by `close_inputs`; then those on the working, closed by `close`."""

    ready: Block  # 1 when the inputs can be used
    ok: Block  # 1 when the result is final

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._checks: dict[str, Block] = {}
        self._on_inputs = 0
        self._watched: list[tuple[Sheet, Sequence[Block]]] = []
        self.counts: list[Block] = []  # the figures that checks compare
        self.extra: list[Item] = []

    def require(self, key: str, condition: str, passed: bool | np.bool_) -> Block:
        # An error in what is checked must fail the check, not spread to the status.
        formula = f"IFERROR(IF({condition},1,0),0)"
        self._checks[key] = calc(Message(f"checks.{key}.title"), (), formula, int(passed))
        return self._checks[key]

    def watch(self, sheet: Sheet, *blocks: Block) -> None:
        """These cells always hold numbers. One that is cleared would count as 0 and go unnoticed."""
        self._watched += [(sheet, blocks[at : at + _MOST_ARGUMENTS]) for at in range(0, len(blocks), _MOST_ARGUMENTS)]

    def close_inputs(self) -> None:
        self._on_inputs = len(self._checks)
        self.ready = self._all("inputs_ok")

    def close(self) -> None:
        draft, part = self._draft, Axis("part", len(self._watched))
        sizes = [sum(map(_cell_count, blocks)) for _, blocks in self._watched]
        counts = ["COUNT(" + ",".join(f"{block.whole}" for block in blocks) + ")" for _, blocks in self._watched]
        expected, found = (constant("numbers_expected", (part,), sizes), calc("numbers_found", (part,), counts, sizes))
        # Damage explains any other failure, so it is named before them.
        working = {key: self._checks.pop(key) for key in list(self._checks)[self._on_inputs :]}
        self.require("whole", f"SUMXMY2({expected},{found})=0", True)
        self._checks |= working
        self.ok = self._all("checks_ok", name="checks_ok")

        sheet, checks = draft.sheet("checks"), list(self._checks.values())
        names = constant("sheet", (part,), [watched.name for watched, _ in self._watched])
        draft.add(
            sheet,
            Facts([self.ok], 6),
            *draft.section("input_checks"),
            Facts([*checks[: self._on_inputs], self.ready], 6),
            *draft.section("working_checks"),
            Facts(checks[self._on_inputs :], 6),
            *draft.section("counts"),
            Facts(self.counts, 6),
            *self.extra,
            *draft.section("whole"),
            Table([names, expected, found]),
        )
        for blocks in ([self.ok], [*checks[: self._on_inputs], self.ready], checks[self._on_inputs :]):
            sheet.highlights += traffic_light(blocks, f"{blocks[0]:plain}=1", f"{blocks[0]:plain}<>1")

    def status(self, success: tuple[str, str]) -> Block:
        """The first failed check's advice, or else the success sentence."""
        formula, value = success
        for key, check in reversed(self._checks.items()):
            formula = f"IF({check}<>1,{self._draft.text(f'failed.{key}')},{formula})"
            value = value if check.value else self._draft.say(f"live.failed.{key}")
        return calc("status", (), f"IFERROR({formula},{self._draft.text('failed.whole')})", value, name="result_status")

    def _all(self, title: str, name: str = "") -> Block:
        product = "*".join(f"{check}" for check in self._checks.values())
        return calc(title, (), f"IFERROR({product},0)", all(check.value for check in self._checks.values()), name=name)


def traffic_light(blocks: Sequence[Block], good: str, bad: str) -> list[Highlight]:
    return [Highlight(blocks, good, "good"), Highlight(blocks, bad, "bad")]


def _cell_count(block: Block) -> int:
    return block.values.size - sum(block.first_rows or ())
