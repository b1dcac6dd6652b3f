"""Distances between rows.

A new one is a class, a line in DISTANCES, and its words in locales/*/methods/distances.toml.
"""

from xlcluster.measures.distances.base import Distance as Distance
from xlcluster.measures.distances.categories import Gower as Gower
from xlcluster.measures.distances.categories import Jaccard, Matching
from xlcluster.measures.distances.numbers import Canberra, Chebyshev, Correlation, Manhattan
from xlcluster.measures.distances.squares import EUCLIDEAN as EUCLIDEAN
from xlcluster.measures.distances.squares import SQUARED as SQUARED

DISTANCES: dict[str, Distance] = {
    "euclidean": EUCLIDEAN,
    "squared": SQUARED,
    "manhattan": Manhattan(),
    "chebyshev": Chebyshev(),
    "canberra": Canberra(),
    "correlation": Correlation(),
    "jaccard": Jaccard(),
    "matching": Matching(),
    "gower": Gower(),
}
GIVEN = "given"  # stands for a distance's name where the user gave the distances themselves
