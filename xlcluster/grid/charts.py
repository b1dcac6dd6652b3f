"""What a chart shows, apart from how a file stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from xlcluster.grid.blocks import Block, Selection


@dataclass
class Series:
    name: str | Block | Selection
    x: Block | Selection
    y: Block | Selection
    # A tag draws nothing but the series' name: the one kind of label that follows a cell in every program.
    look: Literal["points", "centres", "path", "line", "branches", "cut", "tag"]
    _: KW_ONLY
    cluster: int | None = None  # its colour and marker, counted from 0
    in_legend: bool = True
    label: Literal["", "right", "above", "upright"] = ""  # where its name stands, by its first point


@dataclass
class Chart:
    title: str
    series: Sequence[Series]
    _: KW_ONLY
    # LibreOffice cannot link an axis title to a cell, so a live one is a cell above or below the chart.
    x_title: str | Block = ""
    y_title: str | Block = ""
    kind: Literal["scatter", "categories", "tree"] = "scatter"
    columns: int = 6
    rows: int = 17
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    legend: bool = False
