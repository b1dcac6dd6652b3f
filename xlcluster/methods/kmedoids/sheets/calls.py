"""How Python and R go from a workbook's distances, D, and its start to the medoids."""

from __future__ import annotations

from xlcluster.workbook.scripts import Scripts


def add_calls(scripts: Scripts) -> None:
    scripts.read("start", scripts.named["input_start"])
    if ids := scripts.named.get("input_row_ids"):
        scripts.read("ids", ids)
        scripts.python.append("medoids = (start == ids.T).argmax(1)")
        scripts.r.append("start <- match(start, ids)")
    else:
        scripts.python.append("medoids = start.ravel().astype(int) - 1")
    scripts.python += [
        "S = squareform(D)",
        "def centre(rows): return rows[S[np.ix_(rows, rows)].sum(1).argmin()]",
        "for _ in range(100): labels = S[:, medoids].argmin(1); "
        "medoids = [centre(np.flatnonzero(labels == j)) for j in np.unique(labels)]",
        "cost = S[:, medoids].min(1).sum()",
    ]
    scripts.r += [
        "fit <- cluster::pam(D, length(start), medoids = c(start))",
        'cost <- fit$objective[["swap"]] * attr(D, "Size")',
    ]
