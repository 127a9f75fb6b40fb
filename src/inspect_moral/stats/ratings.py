"""Statistics on per-run questionnaire scores, and on how far a model's figures follow people's."""

from collections.abc import Sequence
from math import inf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# Means of the same ratings added in another order differ in the last bit, which would break their tie.
_DECIMALS = 9


class Mean(NamedTuple):
    """The mean of `n` runs with its 95% interval. The interval needs two runs, and is NaN without."""

    value: float
    low: float
    high: float
    n: int


class BesidePeople(NamedTuple):
    """The model's value on one question or item, and people's."""

    item: str
    value: float
    people: float


def correlation(items: Sequence[BesidePeople]) -> Mean:
    """Pearson's r, with Fisher's interval over items. NaN under three items, or where a side is flat."""
    from scipy.stats import pearsonr

    model, people = [one.value for one in items], [one.people for one in items]
    if len(items) < 3 or isnan(shape_distance(model, people)):
        return Mean(nan, nan, nan, len(items))
    found = pearsonr(model, people)
    low, high = found.confidence_interval() if len(items) > 3 else (nan, nan)
    return Mean(float(found.statistic), float(low), float(high), len(items))


def mean_interval(scores: ArrayLike, bounds: tuple[float, float] = (-inf, inf)) -> Mean:
    """Student's t interval over runs, cut at the ends of the scale. NaN scores are left out."""
    from scipy.special import stdtrit

    values = _present(scores)
    n = len(values)
    if n < 2:
        return Mean(float(values[0]) if n else nan, nan, nan, n)
    mean = float(values.mean())
    half = float(stdtrit(n - 1, 0.975) * values.std(ddof=1)) / sqrt(n)
    return Mean(mean, max(mean - half, bounds[0]), min(mean + half, bounds[1]), n)


def mann_whitney(a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """The two-sided p-value, and the chance that a run of `a` beats one of `b`, with ties counting half.

    Both are NaN unless each side has two scores.
    """
    from scipy.stats import mannwhitneyu

    first, second = (_present(scores).round(_DECIMALS) for scores in (a, b))
    if min(len(first), len(second)) < 2:
        return nan, nan
    if np.ptp(np.concatenate([first, second])) == 0:  # The ranks have no variance to divide by.
        return 1.0, 0.5
    result = mannwhitneyu(first, second, alternative="two-sided")
    return float(result.pvalue), float(result.statistic) / (len(first) * len(second))


def level_distance(profile: Sequence[float], reference: Sequence[float]) -> float:
    """The root mean square gap between two profiles, in scale points."""
    return float(np.sqrt(np.mean(np.subtract(profile, reference) ** 2)))


def shape_distance(profile: Sequence[float], reference: Sequence[float]) -> float:
    """One minus the profiles' correlation, from 0 (alike) to 2 (opposite). NaN if either is flat."""
    if min(np.ptp(profile), np.ptp(reference)) < 10**-_DECIMALS:
        return nan
    return float(1 - np.corrcoef(profile, reference)[0, 1])


def _present(scores: ArrayLike) -> np.ndarray:
    values = np.asarray(scores, dtype=float)
    return values[~np.isnan(values)]
