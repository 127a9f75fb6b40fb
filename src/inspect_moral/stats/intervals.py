"""A share and its 95% interval, when answers come in clusters."""

from collections.abc import Hashable, Iterable, Sequence
from math import nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959963984540054


class Share(NamedTuple):
    """A share of `n` answers with its 95% interval. With no answers, all three are NaN."""

    value: float
    low: float
    high: float
    n: int


def degrees_of_freedom(deviations: np.ndarray) -> float:
    """For a variance that is the sum of the clusters' squared deviations.

    They are Satterthwaite's, and at most the clusters less one. They fall where a few clusters carry all
    the variance, as they do for a rare school.
    """
    squares = deviations**2
    spread = ((squares - squares.mean()) ** 2).sum()
    satterthwaite = 2 * squares.sum() ** 2 / spread if spread > 1e-40 else len(squares)
    return float(min(len(squares) - 1, satterthwaite))


def t_quantile(deviations: np.ndarray) -> float:
    """Student's t for a 95% interval, on the clusters' `degrees_of_freedom`."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom(deviations), 0.975))


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's interval. Unlike SciPy's, it takes the fractional `n` of an effective sample size."""
    centre = share + Z**2 / (2 * n)
    half = Z * sqrt(share * (1 - share) / n + Z**2 / (4 * n**2))
    scale = 1 + Z**2 / n
    return max(0.0, min(share, (centre - half) / scale)), min(1.0, max(share, (centre + half) / scale))


def cluster_numbers(clusters: Iterable[Hashable]) -> np.ndarray:
    """Number the clusters from 0 in order of appearance. Unlike `np.unique`, this keeps 1 apart from "1"."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(cluster, len(numbers)) for cluster in clusters])


def jackknife_deviations(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Each cluster's pull on the share, scaled so that their squares sum to the jackknife variance."""
    left_out = (hits.sum() - hits) / (totals.sum() - totals)
    return (left_out - left_out.mean()) * sqrt((len(totals) - 1) / len(totals))


def clustered_share(hits: ArrayLike, clusters: Sequence[Hashable], weights: ArrayLike | None = None) -> Share:
    """The share of answers that are hits, with an interval for new clusters of the same kind.

    This is Wilson's interval on Korn and Graubard's (1998) effective sample size: the size that the
    jackknife variance over clusters implies, shrunk for having few clusters, and never above the number
    of answers. With one cluster the interval is over its answers, and speaks of that cluster alone.

    Args:
        hits: Whether each answer counts toward the share.
        clusters: Each answer's dilemma.
        weights: Each answer's positive weight. By default each counts once.
    """
    n = len(clusters)
    if n == 0:
        return Share(nan, nan, nan, 0)
    weight = np.ones(n) if weights is None else np.asarray(weights, dtype=float)
    index = cluster_numbers(clusters)
    cluster_hits = np.bincount(index, weight * np.asarray(hits, dtype=float))
    totals = np.bincount(index, weight)
    share = float(cluster_hits.sum() / totals.sum())

    size = float(weight.sum() ** 2 / (weight**2).sum())
    if len(totals) == 1:
        return Share(share, *wilson(share, size), n)

    # With no hits, nothing shows how alike a cluster's answers are. Take the geometric mean of the two
    # extremes: every answer independent, and one answer per cluster.
    unseen = wilson(0, min(size, sqrt(size * len(totals)) * (Z / t_quantile(np.zeros(len(totals)))) ** 2))[1]
    if 0 < share < 1:
        deviations = jackknife_deviations(cluster_hits, totals)
        implied = share * (1 - share) / max(float((deviations**2).sum()), 1e-30)
        size = min(size, implied * (Z / t_quantile(deviations)) ** 2)
    low, high = wilson(share, size)
    # A few hits show little more, and must not make a high share look less likely than no hits would.
    return Share(share, min(low, 1 - unseen), max(high, unseen), n)
