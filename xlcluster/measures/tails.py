"""Upper tail probabilities, as CHIDIST and FDIST give them. SciPy has both, and is too large to install for that."""

from __future__ import annotations

import math

_MOST_TERMS = 20_000
_TINY = 1e-300


def chi_square(statistic: float, freedom: int) -> float:
    """With whole degrees of freedom, it is a finite sum."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    total = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(total + (math.erfc(math.sqrt(half)) if freedom % 2 else 0), 1.0)


def f_ratio(statistic: float, between: int, within: int) -> float:
    """NaN for a ratio that is NaN."""
    if not statistic > 0:
        return 1.0 if statistic == 0 else math.nan
    whole = within + between * statistic
    x = within / whole
    rest = between * statistic / whole
    a = within / 2
    b = between / 2
    # The continued fraction converges quickly on one side only, and the other side follows by symmetry.
    return _beta(a, b, x, rest) if x < (a + 1) / (a + b + 2) else 1 - _beta(b, a, rest, x)


def _beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised incomplete beta function, by Lentz's method. `rest` is 1 - x."""
    front = math.exp(a * math.log(x) + b * math.log(rest) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)) / a
    fraction = 1.0
    upper = 1.0
    lower = 0.0
    for term in range(1, _MOST_TERMS):
        m = term // 2
        numerator = -(a + m) * (a + b + m) * x if term % 2 else m * (b - m) * x
        coefficient = numerator / ((a + term - 1) * (a + term))
        lower = 1 / (1 + coefficient * lower or _TINY)
        upper = 1 + coefficient / upper or _TINY
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return front / fraction
