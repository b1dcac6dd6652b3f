"""A small table for each distance, and that distance as SciPy or the textbook gives it."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from tests.support import blobs

IN_SCIPY = {
    "euclidean": "euclidean",
    "squared": "sqeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "canberra": "canberra",
    "correlation": "correlation",
    "jaccard": "jaccard",
    "matching": "hamming",
}
KINDS = [*IN_SCIPY, "gower", "given"]

PATIENTS = [
    ["Patient", "fever", "cough", "rash", "ache", "tired"],
    ["Ana", "yes", "no", "Yes", 0, "yes"],
    ["Bia", "yes", "no", "yes", 1, "yes"],
    ["Caio", "Yes", "yes", "no", 0, "no"],
    ["Davi", "no", "yes", "no", 1, "no"],
    ["Eva", "no", "yes", "no", 0, "no"],
    ["Flor", "no", "no", "no", 0, "no"],
    ["Gil", "yes", "no", "no", 1, "yes"],
]
HOMES = [
    ["Home", "rooms", "heating", "price", "garden"],
    ["a", 2, "gas", 110.5, "no"],
    ["b", 3, "Gas", 150, "no"],
    ["c", 2, "None", 95, "no"],
    ["d", 6, "solar", 420, "yes"],
    ["e", 5, "solar", 380, "yes"],
    ["f", 7, "gas", 510, "yes"],
    ["g", 4, "None", 205, "no"],
]
TOWNS = ["Ash", "Bay", "Cove", "Dale", "Eden", "Ford"]
ROADS = squareform([12, 25, 41, 70, 88, 14, 30, 59, 77, 17, 46, 64, 29, 47, 19]).astype(float)

# An edit that changes distances: the cell, and what is typed there.
EDITS = {"jaccard": {(5, 0): " YES"}, "matching": {(2, 3): 1}, "given": {(3, 2): 33}}
EDITS["gower"] = {(0, 1): "wood", (6, 1): "SOLAR ", (1, 2): 700}


def edits_for(kind):
    return EDITS.get(kind, {(1, 0): 9.5, (4, 2): -3})


def table_for(kind):
    """The data, and the options that go with it."""
    if kind == "given":
        return [["", *TOWNS], *([town, *row] for town, row in zip(TOWNS, ROADS.tolist(), strict=True))], {}
    if kind in ("jaccard", "matching", "gower"):
        return HOMES if kind == "gower" else PATIENTS, {"distance": kind}
    numbers = blobs(7, 4, 2)
    numbers[[0, 3], 1] = 0  # Canberra divides 0 by 0 here
    return numbers, {"distance": kind, "scale": "none"}


def gower(rows, weights=None):
    def between(one, other):
        parts = []
        for x, y, column in zip(one, other, zip(*rows, strict=True), strict=True):
            is_word = isinstance(x, str)
            parts.append(x.strip().lower() != y.strip().lower() if is_word else abs(x - y) / np.ptp(column))
        return np.average(parts, weights=weights)

    return np.array([[between(one, other) for other in rows] for one in rows])


def true_distances(kind, cells):
    """(n, n), from the cells of a data sheet."""
    if kind == "given":
        lower = np.nan_to_num(np.tril(cells.astype(float)))
        return lower + lower.T
    if kind == "gower":
        return gower(cells.tolist())
    if kind in ("jaccard", "matching"):
        cells = np.array([[str(cell).strip().lower() in ("yes", "1.0") for cell in row] for row in cells])
    return squareform(pdist(cells, IN_SCIPY[kind]))
