"""How Python and R run k-means from a workbook's start."""

from __future__ import annotations

from xlcluster.grid.blocks import Block
from xlcluster.workbook.scripts import Scripts


def lloyd_calls(scripts: Scripts, start: Block) -> None:
    """`start` holds the starting centroids, in original units."""
    scripts.read("start", start)
    scripts.scale("start")
    scripts.python += [
        "from sklearn.cluster import KMeans",
        "fit = KMeans(len(start), init=start, n_init=1, tol=0).fit(X)",
    ]
    scripts.r.append('fit <- kmeans(X, start, iter.max = 300, algorithm = "Lloyd")')
