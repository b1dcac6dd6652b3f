"""Sizes, sums and means of clusters."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]


def sizes(labels: Integers, clusters: int) -> Integers:
    return np.bincount(labels, minlength=clusters + 1)[1 : clusters + 1]


def sums(values: Floats, labels: Integers, clusters: int) -> Floats:
    """(n, d) to each cluster's column totals, (k, d)."""
    totals = [np.bincount(labels, column, clusters + 1)[1 : clusters + 1] for column in values.T]
    return np.array(totals, dtype=float).reshape(values.shape[1], clusters).T


def means(points: Floats, labels: Integers, kept: Floats) -> Floats:
    """(n, d) to each cluster's mean, (k, d). An empty cluster keeps its row of `kept`."""
    counts = sizes(labels, len(kept))[:, None]
    return np.where(counts > 0, sums(points, labels, len(kept)) / np.maximum(counts, 1), kept)


def scatter(points: Floats, labels: Integers, centroids: Floats) -> Floats:
    """Squared deviations from each centroid, by variable: (k, d)."""
    return sums((points - centroids[labels - 1]) ** 2, labels, len(centroids))


def distinct_rows(points: Floats) -> Integers:
    """The first of each set of equal rows, in order."""
    order = np.lexsort(points.T)
    ranked = points[order]
    return np.sort(order[np.r_[True, (ranked[1:] != ranked[:-1]).any(axis=1)]])


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """NaN where the divisor is 0."""
    return np.asarray(np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom)))


def placed(values: ArrayLike, at: Integers, size: int, *, axis: int = 0, fill: float = np.nan) -> Floats:
    """The values at those positions of a longer axis, such as the rows in use among spare ones."""
    array = np.asarray(values, dtype=float)
    if len(at) == size:
        return array
    shape = list(array.shape)
    shape[axis] = size
    whole = np.full(shape, fill, dtype=float)
    whole.swapaxes(0, axis)[at] = array.swapaxes(0, axis)
    return whole
