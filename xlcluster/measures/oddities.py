"""What an analyst should be told before trusting clusters: skewed variables, tiny clusters and far-off rows."""

from __future__ import annotations

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats, ratio
from xlcluster.measures.scaling import Scaling

FEWEST_ROWS = 20  # in fewer, none of these means much
HIGH_SKEWNESS = 2
HIGHEST_SCORE = 10  # a logarithm does nothing for a variable that never exceeds this
TINY_SHARE = 0.01
FAR_OUT = 3  # interquartile ranges above the upper quartile, after Tukey


def skewness(points: Floats) -> Floats:
    """Of each variable; 0 for one that does not vary."""
    deviations = points - points.mean(axis=0)
    squares = deviations * deviations
    return np.nan_to_num(ratio((squares * deviations).mean(axis=0), squares.mean(axis=0) ** 1.5))


def skewed(points: Floats, scaling: Scaling) -> Booleans:
    """The variables with a long upper tail, which a logarithm would shorten."""
    could_log = ~scaling.logs & (scaling.filled.min(axis=0) >= 0) & (scaling.filled.max(axis=0) > HIGHEST_SCORE)
    return np.asarray(could_log & (skewness(points) > HIGH_SKEWNESS) & (len(points) >= FEWEST_ROWS))


def is_tiny(size: float, rows: float) -> bool:
    return rows >= FEWEST_ROWS and size <= max(1, rows * TINY_SHARE)


def is_tiny_formula(size: object, rows: object) -> str:
    return f"AND({rows}>={FEWEST_ROWS},{size}<=MAX(1,{rows}*{TINY_SHARE}))"


def far_limit(distances: Floats) -> float:
    """The distance from its centre past which a row is far from every centre."""
    lower, upper = np.quantile(distances, [0.25, 0.75]) if len(distances) else (0, 0)
    return float(upper + FAR_OUT * (upper - lower))


def far_limit_formula(distances: object) -> str:
    upper = f"QUARTILE({distances},3)"
    return f"{upper}+{FAR_OUT}*({upper}-QUARTILE({distances},1))"
