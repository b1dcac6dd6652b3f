"""What the review of a clustering must show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.limits import MAX_SILHOUETTE_ROWS
from xlcluster.measures import agreement, arrays
from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.review import ReviewSettings
from xlcluster.reference.answers import expected_answers, mean_silhouette
from xlcluster.reference.lloyd import Iteration, expected_iteration, iterate_among
from xlcluster.reference.openings import stored_opening
from xlcluster.reference.points import Expected, Points, expected_points, stored_points


@dataclass(frozen=True, kw_only=True)
class Placement:
    """How the rows lie to the means of the clusters that they were given."""

    labels: Integers  # (n,)
    centroids: Floats  # (k, d)
    distances: Floats  # (n, k), squared
    own: Floats  # (n,): to its own centroid
    limit: Floats  # (n,): the largest distance that ties with its smallest
    nearest: Integers  # (n,)

    @property
    def misplaced(self) -> Booleans:
        """A row whose own centroid ties for nearest is in its place."""
        return self.own > self.limit


def expected(settings: ReviewSettings, inputs: Inputs) -> Expected:
    points = stored_points(settings, inputs)
    given = placement(points, stored_labels(inputs))
    found = expected_points(points) | {
        "given_cluster": given.labels.astype(float),
        "given_centroid": given.centroids,
        "given_distance": given.distances,
        "misplaced": given.misplaced.astype(float),
    }
    for number, last in enumerate(iterations(settings, inputs, points), 1):
        found |= expected_iteration(points, last, (number,), settings.distance_columns)
    found["result_converged"] = np.array(float(last.converged))
    if not last.converged:
        return found

    table = cross_table(given.labels, last.after)
    found |= expected_answers(settings, inputs, points, given.labels, given.centroids)
    found |= {
        "result_misplaced": np.array(float(given.misplaced.sum())),
        "result_misplaced_rows": misplaced_rows(given, settings.listed_rows),
        "result_best_cluster": last.after.astype(float),
        "result_best_sse": np.array(last.sse),
        "result_cross_table": table,
        "result_agreement": np.array(agreement.adjusted_rand(table)),
    }
    if 0 < settings.silhouette_rows <= MAX_SILHOUETTE_ROWS:
        found["result_silhouette"] = np.array(mean_silhouette(points, given.labels, settings.silhouette_rows))
    return found


def cluster_numbers(labels: Sequence[str], listed: Sequence[str]) -> Integers:
    """Each label's place in the list, or 0. Spreadsheets compare text without regard to case."""
    numbers = {label.lower(): number for number, label in reversed(list(enumerate(listed, 1)))}
    return np.array([numbers.get(label.lower(), 0) for label in labels], dtype=np.intp)


def stored_labels(inputs: Inputs) -> Integers:
    """Raises UnusableInput."""
    listed = inputs.texts("input_label_list")
    labels = cluster_numbers(inputs.texts("input_labels"), listed)
    inputs.require("input_labels", labels[:, None] > 0)
    inputs.require("input_label_list", arrays.sizes(labels, len(listed))[:, None] > 0)
    return labels


def placement(points: Points, labels: Integers) -> Placement:
    """Every cluster up to the highest label has a row."""
    centroids = arrays.means(points.array, labels, np.zeros((labels.max(), points.array.shape[1])))
    distances = SQUARED.between(points.array, centroids)
    ties = points.ties(SQUARED)
    return Placement(
        labels=labels,
        centroids=centroids,
        distances=distances,
        own=distances[np.arange(len(labels)), labels - 1],
        limit=ties.limit(distances.min(axis=1)),
        nearest=ties.first_nearest(distances),
    )


def misplaced_rows(given: Placement, room: int) -> Floats:
    """Their numbers, and then NaN."""
    return np.concatenate([np.flatnonzero(given.misplaced) + 1.0, np.full(room, np.nan)])[:room]


def iterations(settings: ReviewSettings, inputs: Inputs, points: Points) -> Iterator[Iteration]:
    """Those of the best run."""
    clusters = settings.clusters
    opening = stored_opening("centroids", inputs, "input_start", points, clusters)
    return iterate_among(points, opening, np.arange(clusters), clusters, settings.iterations)


def cross_table(given: Integers, best: Integers) -> Floats:
    """The given clusters by those of the best run: (k, k)."""
    clusters = int(given.max())
    return arrays.sums((best[:, None] == np.arange(1, clusters + 1)).astype(float), given, clusters)
