"""The Python and R that repeat a workbook's run. They read its own cells, so they follow edits to the data."""

from __future__ import annotations

import json

from xlcluster.grid.addresses import area, letters
from xlcluster.grid.blocks import Block, as_text
from xlcluster.reference.scaling import SCALES
from xlcluster.sheets.draft import Draft

_R_LINKAGES = {"ward": "ward.D2"}


def python_lines(draft: Draft) -> list[str]:
    plan, named, scale = draft.plan, draft.book.named(), _scale(draft)

    def read(block: Block) -> str:
        top, left, bottom, right = area(draft.book.places, block)
        sheet = json.dumps(draft.book.places[block.serial].sheet, ensure_ascii=False)
        cells = f'skiprows={top}, nrows={bottom - top + 1}, usecols="{letters(left)}:{letters(right)}"'
        return f"pd.read_excel(path, {sheet}, header=None, {cells})"

    tidy = '.dropna(how="all").dropna(how="all", axis=1)' if plan.elastic else ""
    lines = [f'import pandas as pd; path = "{draft.say("about.file_name")}"', f"X = {read(named['input_data'])}{tidy}"]
    lines.append("X = X.fillna(X.mean()).to_numpy()" if plan.fills_gaps else "X = X.to_numpy()")
    if scale != "none":
        scaler = "StandardScaler" if scale == "zscore" else "MinMaxScaler"
        lines += [f"from sklearn.preprocessing import {scaler}", f"scaler = {scaler}().fit(X); X = scaler.transform(X)"]
    if plan.method == "hierarchical":
        return [*lines, "from scipy.cluster.hierarchy import linkage", f'tree = linkage(X, "{plan.linkage}")']

    start = _start(draft)
    if plan.method == "sequential":
        rows = f'"rows:" + ",".join(map(str, {read(start)}[{area(draft.book.places, start).left}]))'
        return [*lines, "import xlcluster", f"fit = xlcluster.sequential(X, k={plan.clusters}, start={rows})"]
    lines.append(f"start = {read(start)}{tidy}.to_numpy()")
    if plan.start == "rows":
        lines.append("start = X[start.ravel() - 1]")
    elif plan.start == "partition":
        lines.append("start = pd.DataFrame(X).groupby(start.ravel()).mean().to_numpy()")
    elif scale != "none":
        lines.append("start = scaler.transform(start)")
    return [
        *lines,
        "from sklearn.cluster import KMeans",
        "fit = KMeans(len(start), init=start, n_init=1, tol=0).fit(X)",
    ]


def r_lines(draft: Draft) -> list[str]:
    plan, named, scale = draft.plan, draft.book.named(), _scale(draft)

    def read(block: Block) -> str:
        sheet = json.dumps(draft.book.places[block.serial].sheet, ensure_ascii=False)
        cells = area(draft.book.places, block).a1()
        return f'as.matrix(readxl::read_excel(path, {sheet}, "{cells}", col_names = FALSE, col_types = "numeric"))'

    def tidy(name: str) -> list[str]:
        return [
            f"{name} <- {name}[rowSums(!is.na({name})) > 0, colSums(!is.na({name})) > 0, drop = FALSE]"
        ] * plan.elastic

    lines = [f'path <- "{draft.say("about.file_name")}"', f"X <- {read(named['input_data'])}", *tidy("X")]
    if plan.fills_gaps:
        lines.append("X <- apply(X, 2, function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)))")
    if scale != "none":
        centre, spread = ("mean", "sqrt(mean((x - mean(x))^2))") if scale == "zscore" else ("min", "max(x) - min(x)")
        lines.append(f"centre <- apply(X, 2, {centre}); spread <- apply(X, 2, function(x) {spread})")
        lines.append("spread[spread == 0] <- 1; X <- scale(X, centre, spread)")
    if plan.linkage == "centroid":
        return [*lines, 'tree <- hclust(dist(X)^2, "centroid"); tree$height <- sqrt(tree$height)']
    if plan.linkage:
        return [*lines, f'tree <- hclust(dist(X), "{_R_LINKAGES.get(plan.linkage, plan.linkage)}")']

    start = _start(draft)
    lines += [f"start <- {read(start)}", *tidy("start")]
    if plan.start == "rows":
        lines.append("start <- X[c(start), , drop = FALSE]")
    elif plan.start == "partition":
        lines.append("start <- rowsum(X, c(start)) / c(table(start))")
    elif scale != "none":
        lines.append("start <- scale(start, centre, spread)")
    algorithm = "MacQueen" if plan.method == "sequential" else "Lloyd"
    return [*lines, f'fit <- kmeans(X, start, iter.max = 300, algorithm = "{algorithm}")']


def _scale(draft: Draft) -> str:
    menu = draft.book.named().get("input_scale")
    chosen = as_text(menu.values).item() if menu else ""
    return next((name for name in SCALES if draft.say(f"live.scales.{name}") == chosen), "none")


def _start(draft: Draft) -> Block:
    """For choose-k, the start of its largest k."""
    named = draft.book.named()
    return named.get("input_start") or named[f"input_start_k_{draft.plan.clusters}"]
