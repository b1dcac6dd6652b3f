"""Planning hierarchical clustering."""

from __future__ import annotations

from numbers import Real

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_CLUSTERS, MAX_HIERARCHICAL_ROWS
from xlcluster.planning.job import Job, Recipe, check_choice
from xlcluster.reference.geometry import Floats, Tolerance
from xlcluster.reference.hierarchical import DEFAULT_THRESHOLD, LINKAGES, grow


def plan_hierarchical(job: Job, threshold: float | None, clusters: int | None, linkage: str) -> tuple[Recipe, Floats]:
    """The recipe, and the distance of each merge."""
    count = len(job.table.values)
    if count > MAX_HIERARCHICAL_ROWS:
        raise InputError("errors.too_many_to_merge", count=count, limit=MAX_HIERARCHICAL_ROWS)
    check_choice("--linkage", linkage, LINKAGES)
    if clusters is not None:
        if threshold is not None:
            raise InputError("errors.threshold_and_k")
        job.check_clusters(clusters, count)
    height = DEFAULT_THRESHOLD if threshold is None else threshold
    if not isinstance(height, Real) or not 0 <= height < np.inf:
        raise InputError("errors.bad_threshold", value=threshold)

    tree = grow(job.points, linkage, Tolerance())
    labels = tree.labels(count - clusters if clusters else tree.merges_within(height, Tolerance()))
    room = min(count, MAX_CLUSTERS, max(8, int(labels.max()) + 3))
    plan = job.plan("hierarchical", room, linkage=linkage, scaled=True)
    inputs = job.inputs(plan) | {
        "input_threshold": np.array(float(height)),
        "input_k": np.array(float(clusters or np.nan)),
    }
    cut = ("clusters", str(clusters)) if clusters else ("threshold", job.say.number(float(height)))
    notes = [Message("live.had_inversion")] * bool(tree.inverted(Tolerance()).any())
    notes += [Message("live.had_tied_merges")] * bool(tree.tied.any())
    provenance = job.provenance(("linkage", Message(f"about.linkages.{linkage}")), cut)
    return Recipe(plan, inputs, provenance, labels, notes=(*notes, *job.warnings())), tree.heights
