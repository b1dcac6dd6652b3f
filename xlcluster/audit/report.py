"""What `verify` found."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from xlcluster.language import Language, some

# Causes come before their effects.
KINDS = ("structure", "name", "input", "source", "typed_over", "formula", "value", "stale")
_MOST_PRINTED = 20
_LONGEST_SHOWN = 300  # characters of a cell


@dataclass(frozen=True)
class Difference:
    kind: str
    sheet: str
    address: str
    meaning: str
    expected: str | float | bool | None
    found: str | float | bool | None


@dataclass(frozen=True, kw_only=True)
class ChangedInput:
    name: str
    sheet: str
    address: str
    meaning: str


@dataclass(frozen=True, kw_only=True)
class Report:
    workbook: str
    sha256: str
    version: str  # of the xlcluster that made this report
    format: int  # of the workbook
    settings: dict[str, Any]
    engine: str
    cells_checked: int
    differences: list[Difference]
    status: str  # what the workbook's own summary says
    status_ok: bool  # its own checks pass, or it is an empty template or an exercise
    values_compared: bool  # not in a student's exercise, nor after damage or with an unusable input
    changed_inputs: list[ChangedInput] | None  # None when the file does not record how they were written
    source_order: str | None  # "same" or "other", when a source was compared

    @property
    def ok(self) -> bool:
        return self.status_ok and not self.differences

    def as_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}

    def lines(self, say: Language) -> list[str]:
        checked = "audit.checked" if self.values_compared else "audit.checked_formulas"
        lines = [say(checked, workbook=self.workbook, count=self.cells_checked, engine=self.engine)]
        lines += self._difference_lines(say) if self.differences else [say("audit.agree")]
        if self.status and (self.ok or not self.status_ok):
            lines.append(say("audit.status" if self.status_ok else "audit.status_red", status=self.status))
        return [*lines, *self._remarks(say)]

    def _difference_lines(self, say: Language) -> Iterator[str]:
        yield say("audit.differ", count=len(self.differences))
        for found in self.differences[:_MOST_PRINTED]:
            place = "!".join(filter(None, (found.sheet, found.address)))
            subject = f"{place} ({found.meaning})" if place else found.meaning
            yield f"{subject}: {say(f'audit.kinds.{found.kind}')}"
            yield say("audit.expected", value=_shown(found.expected, say))
            yield say("audit.found", value=_shown(found.found, say))
        if len(self.differences) > _MOST_PRINTED:
            yield say("audit.more", count=len(self.differences) - _MOST_PRINTED)

    def _remarks(self, say: Language) -> Iterator[str]:
        if self.changed_inputs:
            places = [f"{each.sheet}!{each.address} ({each.meaning})" for each in self.changed_inputs]
            yield say("audit.inputs_changed", places=some(places))
            if self.source_order is None and any(each.name == "input_data" for each in self.changed_inputs):
                yield say("audit.try_source")
        elif self.changed_inputs is not None:
            yield say("audit.inputs_as_written")
        if self.source_order and not any(found.kind == "source" for found in self.differences):
            yield say(f"audit.source_order.{self.source_order}")
        if self.format == 1:
            yield say("audit.format_1")


def _shown(value: object, say: Language) -> str:
    if value is None or value == "":
        return say("audit.nothing")
    return say.number(value, 15) if isinstance(value, float) else str(value)[:_LONGEST_SHOWN]
