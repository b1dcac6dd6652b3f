"""The blank workbook for people without Python: the dynamic layout with nothing in it."""

from __future__ import annotations

import numpy as np

from xlcluster.language import Language, Message
from xlcluster.planning.job import Recipe
from xlcluster.planning.kmeans import DYNAMIC_CLUSTERS
from xlcluster.sheets.plan import Plan, Provenance


def template(say: Language) -> Recipe:
    plan = Plan(
        "dynamic",
        say.code,
        500,
        10,
        DYNAMIC_CLUSTERS,
        30,
        start="centroids",
        scaled=True,
        named_rows=True,
        template=True,
    )
    settings = (("start", Message("about.starts.farthest")), ("iterations", str(plan.iterations)))
    return Recipe(
        plan,
        {"input_clusters": np.array(None)},
        Provenance(Message("about.pasted"), settings),
        np.zeros(0, dtype=np.int64),
    )
