"""The first two principal components, found in the way that a sheet can: by powers of the covariance matrix."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.measures.arrays import Floats

FEWEST_VARIABLES = 4  # with fewer, two of them make a fair picture
# Together they raise the matrix to the power 512, which tells apart two components that differ by 2% in variance.
SQUARINGS = 4
MULTIPLICATIONS = 32
NEGLIGIBLE = 1e-5  # of the total variance; a smaller remainder keeps too few digits for two programs to agree


@dataclass(frozen=True, kw_only=True)
class Component:
    left: Floats  # (d, d): the covariances that earlier components leave, as shares of the total variance
    powers: list[Floats]  # (d, d) each: that matrix squared again and again, and shrunk to a trace of 1
    trials: Floats  # (d, 1 + MULTIPLICATIONS): a first guess, and each improvement on it
    loadings: Floats  # (d,): of length 1, or all 0 where no variance is left
    share: float


def covariances(points: Floats) -> Floats:
    deviations = points - points.sum(axis=0) / max(len(points), 1)
    return np.asarray(deviations.T @ deviations / max(len(points), 1))


def first_two(covariance: Floats) -> list[Component]:
    total = np.trace(covariance)
    first = _component(covariance / total if total > 0 else covariance)
    return [first, _component(first.left - first.share * np.outer(first.loadings, first.loadings))]


def _component(left: Floats) -> Component:
    has_variance = np.square(left).sum() > NEGLIGIBLE**2
    powers = [left]
    for _ in range(SQUARINGS):
        last = powers[-1]
        powers.append(last @ last / np.square(last).sum() if has_variance else last * 0)
    # No real table's component is at right angles to this guess.
    trials = [np.sqrt(np.arange(1.0, len(left) + 1))]
    for _ in range(MULTIPLICATIONS):
        trials.append(powers[-1] @ _unit(trials[-1]))
    loadings = _unit(trials[-1])
    share = float(loadings @ left @ loadings)
    return Component(left=left, powers=powers[1:], trials=np.stack(trials, axis=1), loadings=loadings, share=share)


def _unit(vector: Floats) -> Floats:
    length = np.sqrt(np.square(vector).sum())
    return vector / length if length else vector
