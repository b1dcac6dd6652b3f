"""What `verify` found."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from xlcluster.language import Language

# Causes come before their effects.
KINDS = ("structure", "name", "input", "typed_over", "formula", "value", "stale")
_MOST_PRINTED = 20


@dataclass(frozen=True)
class Difference:
    kind: str
    sheet: str
    address: str
    meaning: str
    expected: str | float | bool | None
    found: str | float | bool | None


@dataclass(frozen=True)
class Report:
    workbook: str
    engine: str
    cells_checked: int
    differences: list[Difference]
    status: str  # what the workbook's own summary says

    @property
    def ok(self) -> bool:
        return not self.differences

    def as_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}

    def lines(self, say: Language) -> list[str]:
        def shown(value: object) -> str:
            if value is None or value == "":
                return say("audit.nothing")
            return say.number(value, 15) if isinstance(value, float) else str(value)[:300]

        lines = [say("audit.checked", workbook=self.workbook, count=self.cells_checked, engine=self.engine)]
        if self.ok:
            return [*lines, say("audit.agree"), *([say("audit.status", status=self.status)] if self.status else [])]
        lines.append(say("audit.differ", count=len(self.differences)))
        for found in self.differences[:_MOST_PRINTED]:
            lines.append(f"{found.sheet}!{found.address} ({found.meaning}): {say(f'audit.kinds.{found.kind}')}")
            lines += [say("audit.expected", value=shown(found.expected)), say("audit.found", value=shown(found.found))]
        hidden = len(self.differences) - _MOST_PRINTED
        return [*lines, say("audit.more", count=hidden)] if hidden > 0 else lines
