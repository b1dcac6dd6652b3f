"""The Python and R that give a workbook's distances as D: condensed in Python, and a `dist` in R."""

from __future__ import annotations

from xlcluster.measures.distances import Gower
from xlcluster.table import Holds
from xlcluster.workbook.pairs.cells import PairCells
from xlcluster.workbook.scripts import Scripts


def add_distance_lines(scripts: Scripts, pairs: PairCells) -> None:
    scripts.python.append("from scipy.spatial.distance import pdist, squareform")
    if pairs.is_given:
        scripts.read("X", scripts.named["input_data"])
        scripts.python.append("D = squareform(np.fmax(X, X.T))")
        scripts.r.append("D <- as.dist(pmax(X, t(X), na.rm = TRUE))")
        return
    if pairs.reference.holds is Holds.YES_NO:
        _read_answers(scripts)
    elif isinstance(pairs.distance, Gower):
        _read_mixed(scripts, pairs.distance)
    scripts.python.append(f"D = {pairs.distance.python}")
    scripts.r.append(f"D <- {pairs.distance.r}")


def _read_answers(scripts: Scripts) -> None:
    scripts.read_words("words", scripts.named["input_data"])
    scripts.read_words("yes", scripts.named["input_yes"])
    scripts.python.append("X = np.isin(words, yes)")
    scripts.r.append("X <- matrix(words %in% yes, nrow(words)) * 1")


def _read_mixed(scripts: Scripts, gower: Gower) -> None:
    flags = ", ".join(f"{flag:.0f}" for flag in gower.is_category)
    scripts.read_words("words", scripts.named["input_data"])
    scripts.read("weights", scripts.named["input_weights"])
    scripts.python += [
        f"category = np.array([{flags}]) == 1; weights = weights.ravel()",
        "X = np.array([pd.factorize(x)[0] if c else x.astype(float) for x, c in zip(words.T, category)], float).T",
        "X = X / np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)",
    ]
    scripts.r += [
        f"category <- c({flags}) == 1; weights <- c(weights); X <- as.data.frame(words)",
        "X[] <- Map(function(x, c) if (c) factor(x) else as.numeric(x), X, category)",
    ]
