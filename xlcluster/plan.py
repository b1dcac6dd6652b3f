"""All that a workbook is built from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import Message
from xlcluster.table import DroppedRow


class SourcePlace(NamedTuple):
    """Where one of the source's columns is among the inputs."""

    name: str
    column: int = 0
    digits: int = 0  # for codes that are padded with zeros: their width


@dataclass(frozen=True, kw_only=True)
class Plan:
    settings: Settings
    inputs: Inputs
    order: Sequence[SourcePlace] = ()  # the source's columns; if empty, they stand as on the data sheet
    # The rest is only told, on the summary and the about sheet. No formula depends on it.
    source: str | Message = ""
    choices: Mapping[str, object] = field(default_factory=dict)  # such as the start, by its key in about.toml
    scale_reason: Message | None = None  # why `auto` chose as it did
    notes: tuple[Message, ...] = ()
    dropped: tuple[DroppedRow, ...] = ()
