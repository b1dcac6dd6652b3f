"""The Python and R that build the same tree."""

from __future__ import annotations

from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.workbook.pairs.scripts import add_distance_lines
from xlcluster.workbook.scripts import Scripts

_R_NAMES = {"ward": "ward.D2", "weighted": "mcquitty"}
# R applies these to the distances as they are given, so they must be squared first.
_SQUARED_IN_R = ("centroid", "median")


def add_calls(scripts: Scripts, leaves: Leaves) -> None:
    if leaves.settings.sample:
        scripts.read("picked", scripts.named["input_sample"])
        scripts.python.append("X = X[np.argsort(picked.ravel())[: np.isfinite(picked).sum()]]")
        scripts.r.append("X <- X[order(picked, na.last = NA), , drop = FALSE]")
    add_distance_lines(scripts, leaves.pairs)
    if leaves.linkage.menu:
        scripts.read_choice("method", leaves.linkage.menu, _R_NAMES)
    else:
        linkage = leaves.settings.linkage
        scripts.python.append(f'method = "{linkage}"')
        scripts.r.append(f'method <- "{_R_NAMES.get(linkage, linkage)}"')
    squared = ", ".join(f'"{name}"' for name in _SQUARED_IN_R)
    scripts.python += ["from scipy.cluster.hierarchy import linkage", "tree = linkage(D, method)"]
    scripts.r += [
        f"power <- if (method %in% c({squared})) 2 else 1",
        "tree <- hclust(D^power, method); tree$height <- tree$height^(1 / power)",
    ]
