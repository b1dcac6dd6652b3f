"""The blank workbooks for people without Python."""

from __future__ import annotations

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import Language, Message
from xlcluster.methods.hierarchical.planning import template as hierarchical_template
from xlcluster.methods.kmeans import KMeansSettings
from xlcluster.methods.kmeans.planning import DYNAMIC_CLUSTERS
from xlcluster.plan import Plan


def template(say: Language) -> Plan:
    """The dynamic layout of k-means, with nothing in it."""
    settings = KMeansSettings(
        layout="dynamic",
        language=say.code,
        rows=500,
        variables=10,
        clusters=DYNAMIC_CLUSTERS,
        iterations=30,
        distance_columns=False,
        # The table is yet to come. Z-scores keep a variable in large units from deciding the clusters alone.
        scale="zscore",
        scaled=True,
        named_rows=True,
        spare_room=True,
        template=True,
        components=True,
        chart_variables=(0, 1),
    )
    inputs = Inputs(
        input_data=np.full((settings.rows, settings.variables), np.nan),
        input_start=np.full((settings.clusters, settings.variables), np.nan),
        input_clusters=np.full(settings.clusters, None),
    )
    choices: dict[str, str | Message] = {
        "start": Message("about.starts.farthest"),
        "iterations": str(settings.iterations),
    }
    return Plan(settings=settings, inputs=inputs, source=Message("about.pasted"), choices=choices)


# By their names under `xlcluster example`.
TEMPLATES = {"hierarchical-template": hierarchical_template, "template": template}
