"""From a plan to a finished book, and to a file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlcluster.files import check_target, replacing
from xlcluster.grid.book import Book
from xlcluster.language import speaking
from xlcluster.methods.registry import KINDS
from xlcluster.plan import Plan
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.finishing import finish
from xlcluster.xlsx.package import Progress, write_book


def build(plan: Plan) -> Book:
    draft = Draft(plan)
    sheets = KINDS[plan.settings.method].sheets
    # NaN stands for a blank cell throughout, and arithmetic on it is expected.
    with np.errstate(invalid="ignore", over="ignore"):
        sheets.add_answers(draft, sheets.add_working(draft, plan.settings))
    return finish(draft)


def save_plan(
    plan: Plan, path: Path, *, force: bool, progress: Progress | None = None, sources: Sequence[Path] = ()
) -> Path:
    """`sources` are the files that the plan was read from, which even `force` does not replace."""
    with speaking(plan.settings.language):
        check_target(path, force, sources=sources)
        with replacing(path, force) as file:
            write_book(build(plan), file, progress)
    return path
