"""All that a workbook is built from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import Message
from xlcluster.table import DroppedRow


@dataclass(frozen=True, kw_only=True)
class Plan:
    settings: Settings
    inputs: Inputs
    # The rest is only told, on the summary and the about sheet. No formula depends on it.
    source: str | Message = ""
    choices: Mapping[str, object] = field(default_factory=dict)  # such as the start, by its key in about.toml
    scale_reason: Message | None = None  # why `auto` chose as it did
    notes: tuple[Message, ...] = ()
    dropped: tuple[DroppedRow, ...] = ()
