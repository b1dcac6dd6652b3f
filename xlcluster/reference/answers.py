"""What follows from each row's cluster, whichever method chose it."""

from __future__ import annotations

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_CLUSTERS, MAX_SILHOUETTE_ROWS
from xlcluster.measures import agreement, arrays, association, components
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.distances import EUCLIDEAN, Distance
from xlcluster.measures.quality import sample_rows, silhouettes
from xlcluster.reference.points import Expected, Points
from xlcluster.reference.scoring import rule_of


def sse_of(points: Floats, labels: Integers) -> float:
    """The sum of squared deviations from the clusters' means."""
    centroids = arrays.means(points, labels, np.zeros((labels.max(), points.shape[1])))
    return float(arrays.scatter(points, labels, centroids).sum())


def mean_silhouette(points: Points, labels: Integers, sample_size: int) -> float:
    """Over a sample of the rows, or all of them if there are no more."""
    sample = sample_rows(len(labels), sample_size)
    distances = EUCLIDEAN.between(points.array[sample], points.array[sample])
    return float(silhouettes(distances, labels[sample], int(labels.max())).scores.mean())


def expected_answers(
    settings: Settings,
    inputs: Inputs,
    points: Points,
    labels: Integers,
    centres: Floats,
    distance: Distance = EUCLIDEAN,
) -> Expected:
    """`labels` are those of the rows in use. `centres` is (k, d), scaled, with NaN for a cluster not in use."""
    clusters = len(centres)
    expected = {
        "result_centroids": np.where(points.wanted, points.scaling.undo(centres), np.nan),
        "centre": centres,
        "result_sse": np.array(sse_of(points.array, labels)),
    }
    if "input_new" in inputs:
        expected["result_new"] = _new_labels(inputs, points, centres, distance)
    unknown = np.full((min(clusters, settings.clusters), settings.variables), np.nan)
    expected["segment_mean"] = np.where(points.wanted, arrays.means(points.scaling.filled, labels, unknown), np.nan).T
    matrix = distance.between(points.array, points.array) if len(labels) <= MAX_SILHOUETTE_ROWS else None
    expected |= expected_without_centres(settings, inputs, points, labels, clusters, matrix)
    return expected | _components(settings, points)


def expected_without_centres(
    settings: Settings, inputs: Inputs, points: Points, labels: Integers, clusters: int, matrix: Floats | None
) -> Expected:
    """What needs no means. `matrix` has the distances between the rows in use, unless they are too many."""
    expected = {"result_cluster": points.by_row(labels), "size": arrays.sizes(labels, clusters).astype(float)}
    if matrix is not None:
        scores = silhouettes(matrix, labels, clusters).scores
        scores = scores if labels.max() <= MAX_CLUSTERS else scores * np.nan
        expected |= {"silhouette": points.by_row(scores), "result_silhouette": np.array(scores.mean())}
    if settings.classes and labels.max() <= MAX_CLUSTERS:
        classes = np.array(inputs.texts("input_classes"), dtype=object)[points.rows].tolist()
        table = agreement.cross_table(labels, classes, min(clusters, MAX_CLUSTERS), settings.classes)
        expected["result_errors"] = np.array(table.sum() - agreement.matched_rows(table))
        expected["result_agreement"] = np.array(agreement.adjusted_rand(table))
    return expected | expected_descriptions(settings, inputs, points, labels)


def expected_descriptions(settings: Settings, inputs: Inputs, points: Points, labels: Integers) -> Expected:
    """Of the columns that describe the clusters."""
    expected: Expected = {}
    for number, room in zip(settings.described, settings.described_room, strict=True):
        name = f"input_other_{number}" if number else "input_names"
        if room:
            categories = np.array(inputs.texts(name), dtype=object)[points.rows].tolist()
            counts = agreement.cross_table(labels, categories, settings.clusters, room)
            test = association.chi_square(counts)
            found = {"category_count": counts, "chi_square": np.array(test.statistic), "chi_square_p": np.array(test.p)}
        else:
            amounts = inputs.numbers(name)[points.rows, 0]
            found = {"described_mean": association.known_means(amounts, labels, settings.clusters)}
        expected |= {meaning(word, number): array for word, array in found.items()}
    return expected


def _components(settings: Settings, points: Points) -> Expected:
    expected: Expected = {}
    found = components.first_two(components.covariances(points.array)) if settings.components else []
    for number, component in enumerate(found, 1):
        expected[meaning("loadings", number)] = component.loadings
        expected[meaning("component_share", number)] = np.array(component.share)
    return expected


def _new_labels(inputs: Inputs, points: Points, centres: Floats, distance: Distance) -> Floats:
    values = inputs.numbers("input_new")
    is_complete = ((~np.isnan(values) == points.wanted) & (inputs.filled("input_new") == points.wanted)).all(axis=1)
    labels = rule_of(points, centres, distance).labels(values[:, points.wanted])
    return np.where(is_complete & (labels > 0), labels, np.nan)
