"""Every method and layout behind one call, `METHODS[name](data, k, **options)`, for the tests that cover them all."""

from dataclasses import replace

import xlcluster


def _with_two_columns(result):
    """A small table in the form that large ones get: no cell for each distance, and no spare cluster."""
    settings = replace(result.plan.settings, distance_columns=False, clusters=result.k)
    for name in ("input_clusters", "input_start"):
        result.plan.inputs[name] = result.plan.inputs[name][: result.k]
    return replace(result, plan=replace(result.plan, settings=settings))


def _dynamic(data, k, **options):
    return xlcluster.kmeans(data, k, **{"spare_rows": 2, "iterations": 7} | options)


def _review(data, k, **options):
    labels = xlcluster.kmeans(data, max(k, 2), start="random", **options).labels
    return xlcluster.review(data, labels, **options)


METHODS = {
    "steps": lambda data, k, **options: xlcluster.kmeans(data, k, layout="steps", **options),
    "dynamic": _dynamic,
    "two-columns": lambda data, k, **options: _with_two_columns(_dynamic(data, k, **options)),
    "sequential": xlcluster.sequential,
    "hierarchical": xlcluster.hierarchical,
    "kmedoids": xlcluster.kmedoids,
    "choose-k": lambda data, k, **options: xlcluster.choose_k(data, max(k, 2), **options),
}
# Those that end with one clustering.
CLUSTERINGS = [name for name in METHODS if name != "choose-k"]
# With the method that checks a clustering, and so lacks some of the others' sheets and inputs.
WITH_REVIEW = METHODS | {"review": _review}


def labels_in(found, result):
    """The workbook's cluster for each of the result's rows."""
    name = f"result_cluster_k_{result.k}" if found.settings.method == "choose-k" else "result_cluster"
    return found[name][: len(result.labels)].tolist()
