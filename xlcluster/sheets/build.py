"""A plan and its inputs to a finished book."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from xlcluster.grid.book import Book
from xlcluster.language import Language
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.sheets.about import about_sheet
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.data import Data, data_sheet
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.kmeans import kmeans_sheets
from xlcluster.sheets.plan import Inputs, Plan, Provenance


def _method_sheets(method: str) -> Callable[[Draft, Data, Checks], None]:
    """Imported only when asked for, since start-up is most of a small run."""
    if method == "hierarchical":
        from xlcluster.sheets.hierarchical.workbook import hierarchical_sheets

        return hierarchical_sheets
    if method == "choose-k":
        from xlcluster.sheets.choose_k import choose_k_sheets

        return choose_k_sheets
    return kmeans_sheets


def method_draft(plan: Plan, inputs: Inputs) -> Draft:
    """The method's own sheets, to which a workbook or an exercise adds its own."""
    say = Language(plan.language)
    colours = min(plan.rows, MAX_CLUSTERS) if plan.method == "hierarchical" else plan.clusters
    draft = Draft(plan, inputs, say, Book(say, colours, properties=plan.properties()))
    checks = Checks(draft)
    # NaN stands for a blank cell throughout, and arithmetic on it is expected.
    with np.errstate(invalid="ignore", over="ignore"):
        _method_sheets(plan.method)(draft, data_sheet(draft, checks), checks)
    return draft


def build(plan: Plan, inputs: Inputs, provenance: Provenance | None = None) -> Draft:
    draft = method_draft(plan, inputs)
    about_sheet(draft, provenance or Provenance())
    return draft.finish()
