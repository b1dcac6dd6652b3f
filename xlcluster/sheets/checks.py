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
    """Checks come in three stages: the inputs, the working and the results. Each stage ends with its own call."""

    ready: Block  # 1 when the inputs can be used
    ok: Block  # 1 when the working is sound too, so that results may show

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._checks: dict[str, Block] = {}
        self._stages: list[tuple[str, list[Block]]] = []
        self._watched: list[tuple[str, str, int]] = []  # a sheet's name, a count of its cells, and what that must be
        self.margin = constant("margin", (), 1e-6, "plain")
        self.counts = [self.margin]  # the figures that checks compare
        self.extra: list[Item] = []

    def require(self, key: str, condition: str, passed: bool | np.bool_) -> Block:
        # An error in what is checked must fail the check, not spread to the status.
        formula = f"IFERROR(IF({condition},1,0),0)"
        self._checks[key] = calc(Message(f"checks.{key}.title"), (), formula, int(passed))
        return self._checks[key]

    def watch(self, sheet: Sheet, *blocks: Block) -> None:
        """No input changes how many numbers these hold. A cleared one would count as 0 and go unnoticed."""
        for at in range(0, len(blocks), _MOST_ARGUMENTS):
            some = blocks[at : at + _MOST_ARGUMENTS]
            ranges = ",".join(f"{block.whole}" for block in some)
            self._watched.append((sheet.name, f"COUNT({ranges})", sum(map(_number_count, some))))

    def watch_blanks(self, sheet: Sheet, block: Block) -> None:
        """For formulas that may give "": a cleared one would count as 0, and pass for the smallest."""
        self._watched.append((sheet.name, f"COUNTA({block.whole})", int(block.exists.sum())))

    def close_inputs(self) -> None:
        self.ready = self._close("input_checks", "inputs_ok")

    def close_working(self) -> None:
        part = Axis("part", len(self._watched))
        sheets, counts, sizes = zip(*self._watched, strict=True)
        expected, found = constant("numbers_expected", (part,), sizes), calc("numbers_found", (part,), counts, sizes)
        names = constant("sheet", (part,), sheets)
        self.extra += [*self._draft.section("whole"), Table([names, expected, found])]
        # Damage explains any other failure, so it is named before them.
        later = {key: self._checks.pop(key) for key in self._open()}
        self.require("whole", f"SUMXMY2({expected},{found})=0", True)
        self._checks |= later
        self.ok = self._close("working_checks", "working_ok")

    def finish(self) -> None:
        """Close the last stage, and write the checks sheet."""
        draft, overall = self._draft, self._close("result_checks", "checks_ok")
        overall.name = "checks_ok"
        groups = [[self._stages[-1][1].pop()], *(blocks for _, blocks in self._stages)]
        sheet = draft.sheet("checks")
        stages = [item for key, blocks in self._stages if blocks for item in (*draft.section(key), Facts(blocks, 6))]
        draft.add(sheet, Facts([overall], 6), *stages, *draft.section("counts"), Facts(self.counts, 6), *self.extra)
        for blocks in filter(None, groups):
            sheet.highlights += traffic_light(blocks, f"{blocks[0]:plain}=1", f"{blocks[0]:plain}<>1")

    def status(self, success: tuple[str, str]) -> Block:
        """The first failed check's advice, or else the success sentence."""
        formula, value = success
        for key, check in reversed(self._checks.items()):
            formula = f"IF({check}<>1,{self._draft.text(f'failed.{key}')},{formula})"
            value = value if check.value else self._draft.say(f"live.failed.{key}")
        return calc("status", (), f"IFERROR({formula},{self._draft.text('failed.whole')})", value, name="result_status")

    def _open(self) -> list[str]:
        closed = {block for _, blocks in self._stages for block in blocks}
        return [key for key, check in self._checks.items() if check not in closed]

    def _close(self, stage: str, title: str) -> Block:
        product = "*".join(f"{check}" for check in self._checks.values())
        passed = calc(title, (), f"IFERROR({product},0)", all(check.value for check in self._checks.values()))
        self._stages.append((stage, [*(self._checks[key] for key in self._open()), passed]))
        return passed


def traffic_light(blocks: Sequence[Block], good: str, bad: str) -> list[Highlight]:
    return [Highlight(blocks, good, "good"), Highlight(blocks, bad, "bad")]


def _number_count(block: Block) -> int:
    return int((block.exists & ~np.isnan(block.values)).sum())
