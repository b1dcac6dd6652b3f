"""What a chart shows, apart from how a file stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from xlcluster.grid.blocks import Block, Selection


@dataclass
class Series:
    name: str | Block | Selection
    x: Block | Selection
    y: Block | Selection
    look: Literal["points", "centroids", "path", "line", "branches", "cut", "label"]
    cluster: int | None = None  # its colour and marker, counted from 0
    in_legend: bool = True


@dataclass
class Chart:
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    kind: Literal["scatter", "categories", "tree"] = "scatter"
    columns: int = 6
    rows: int = 17
    x_range: tuple[float, float] | None = None
    legend: bool = False
