"""The checks, and the status that sums them up."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from xlcluster.grid.blocks import Block, calc, define
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Facts, Item
from xlcluster.language import Message
from xlcluster.workbook.intact import count_formulas

if TYPE_CHECKING:
    from xlcluster.workbook.draft import Draft, Words

# A failure among the inputs or the working empties the results. One among the results can only turn the status red.
Stage = Literal["inputs", "working", "results"]


class Checks:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._stages: dict[Stage, dict[str, Block]] = {stage: {} for stage in get_args(Stage)}
        self.stated: Block  # the status, once it has been asked for
        self.figures: list[Block] = []  # that the checks compare
        self.extra: list[Item] = []  # further sections of the checks sheet
        # Damage explains any other failure, so it is named first. Its formulas come last, when every block is known.
        self._whole = self.require("working", "whole", "")
        self._results_whole = self.require("results", "results_whole", "")

    def require(self, stage: Stage, key: str, condition: str, passed: bool | np.bool_ = True) -> Block:
        check = calc(Message(f"checks.{key}.title"), (), _passes(condition), int(passed))
        self._stages[stage][key] = check
        return check

    @cached_property
    def ready(self) -> Block:
        """1 when the inputs can be used. Ask for it only after the last check of the inputs."""
        return self._all_pass("inputs_ok", "inputs")

    @cached_property
    def ok(self) -> Block:
        """1 when the working is sound too, so that results may show. Ask for it only after the working's checks."""
        return self._all_pass("working_ok", "inputs", "working")

    def status(self, success: Words) -> Block:
        """The first failed check's advice, or else the success sentence. Ask for it after every check."""
        draft = self._draft
        formula, value = success
        for key, check in reversed([pair for checks in self._stages.values() for pair in checks.items()]):
            formula = f"IF({check}<>1,{draft.text(f'failed.{key}')},{formula})"
            value = value if check.value else draft.say(f"live.failed.{key}")
        formula = f"IFERROR({formula},{draft.text('failed.whole')})"
        self.stated = calc("status", (), formula, value, name="result_status")
        return self.stated

    def finish(self) -> None:
        """Add the checks sheet."""
        draft = self._draft
        overall = self._all_pass("checks_ok", *get_args(Stage))
        overall.name = "checks_ok"
        groups = {
            "input_checks": [*self._stages["inputs"].values(), self.ready],
            "working_checks": [*self._stages["working"].values(), self.ok],
            "result_checks": [*self._stages["results"].values()],
        }
        counts: list[Item] = []
        page = draft.page("checks", "machinery")
        page.add(
            Facts([overall], 6),
            *([*draft.section(key), Facts(checks, 6)] for key, checks in groups.items()),
            *draft.section("counts"),
            Facts(self.figures, 6),
            self.extra,
            counts,
        )
        for checks in ([overall], *groups.values()):
            page.highlights += traffic_light(checks, f"{checks[0]:plain}=1", f"{checks[0]:plain}<>1")
        counted = count_formulas(draft, self._whole, self._results_whole)
        counts += counted.items
        define(self._whole, _passes(counted.working))
        define(self._results_whole, _passes(counted.results))

    def _all_pass(self, title: str, *stages: Stage) -> Block:
        checks = [check for stage in stages for check in self._stages[stage].values()]
        product = "*".join(f"{check}" for check in checks)
        return calc(title, (), f"IFERROR({product},0)", all(check.value for check in checks))


def traffic_light(blocks: Sequence[Block], good: str, bad: str) -> list[Highlight]:
    return [Highlight(blocks, good, "good"), Highlight(blocks, bad, "bad")]


def _passes(condition: str) -> str:
    # An error in what is checked must fail the check, not spread to the status.
    return f"IFERROR(IF({condition},1,0),0)"
