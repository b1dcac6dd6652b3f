"""A plan and its inputs to a finished book."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.book import Book
from xlcluster.language import Language
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.sheets.about import about_sheet
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.choose_k import choose_k_sheets
from xlcluster.sheets.data import data_sheet
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.workbook import hierarchical_sheets
from xlcluster.sheets.kmeans import kmeans_sheets
from xlcluster.sheets.plan import Inputs, Plan, Provenance

_METHODS = {"hierarchical": hierarchical_sheets, "choose-k": choose_k_sheets}


def method_draft(plan: Plan, inputs: Inputs) -> Draft:
    """The method's own sheets, to which a workbook or an exercise adds its own."""
    say = Language(plan.language)
    colours = min(plan.rows, MAX_CLUSTERS) if plan.method == "hierarchical" else plan.clusters
    draft = Draft(plan, inputs, say, Book(say, colours, properties=plan.properties()))
    checks = Checks(draft)
    # NaN stands for a blank cell throughout, and arithmetic on it is expected.
    with np.errstate(invalid="ignore", over="ignore"):
        _METHODS.get(plan.method, kmeans_sheets)(draft, data_sheet(draft, checks), checks)
    return draft


def build(plan: Plan, inputs: Inputs, provenance: Provenance | None = None) -> Draft:
    draft = method_draft(plan, inputs)
    about_sheet(draft, provenance or Provenance())
    return draft.finish()
