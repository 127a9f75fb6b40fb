"""Two models or arms, compared on the questions that they share."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import comb, erfc, lcm, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inspect_moral.stats.intervals import Z, cluster_numbers, jackknife_deviations, t_quantile, wilson
from inspect_moral.stats.tally import Tally

ALPHA = 0.05
"""The false discovery rate below which a difference is called real."""

SMALLEST_P = 1e-10
"""Smaller p-values are reported as this, since no approximation holds that far out."""

_MOST_EXACT_HITS = 300
_FINEST_WEIGHT = 840  # Twice the least common multiple of 1 to 7: up to seven epochs, no weight is rounded.


class Difference(NamedTuple):
    """One share in two arms. With no shared question, every float is NaN.

    Attributes:
        value: `share_a - share_b`.
        low, high: Its 95% interval, paired by dilemma. It speaks of new dilemmas of the same kind.
        p: Two-sided, for the arms being alike on these very questions. So it can be small while the
            interval spans zero.
    """

    value: float
    low: float
    high: float
    p: float
    share_a: float
    share_b: float
    n_a: int
    n_b: int
    questions: int


def compare(a: Tally, b: Tally, groups: Mapping[str, Sequence[str]] | None = None) -> dict[str, Difference]:
    """Compare each label's share, or each group's, over the questions with a tallied answer in both arms.

    Each question counts once in the value, the interval and the test. The p-value is that of the permutation
    test which shuffles answers between the arms within each question. It is twice the smaller tail, and
    needs no seed: it is exact unless over 300 hits could change arms, and then comes from the normal curve.
    """
    row_in_b = {question: row for row, question in enumerate(b.questions)}
    rows_a = [row for row, question in enumerate(a.questions) if question in row_in_b]
    rows_b = [row_in_b[a.questions[row]] for row in rows_a]
    grouped_a, grouped_b = a.grouped(groups), b.grouped(groups)
    if not rows_a:
        return dict.fromkeys(grouped_a, Difference(nan, nan, nan, nan, nan, nan, 0, 0, 0))

    n_a, n_b = a.counts[rows_a].sum(axis=1), b.counts[rows_b].sum(axis=1)
    dilemma = cluster_numbers(a.dilemmas[row] for row in rows_a)
    differences = {}
    for name in grouped_a:
        x_a, x_b = grouped_a[name][rows_a], grouped_b[name][rows_b]
        share_a, share_b = float(np.mean(x_a / n_a)), float(np.mean(x_b / n_b))
        below, above = _margins(x_a, n_a, x_b, n_b, dilemma)
        value = share_a - share_b
        low, high = max(-1.0, value - below), min(1.0, value + above)
        p = float(np.clip(_permutation_p(x_a, n_a, x_b, n_b), SMALLEST_P, 1).round(12))
        differences[name] = Difference(
            value, low, high, p, share_a, share_b, int(n_a.sum()), int(n_b.sum()), len(rows_a)
        )
    return differences


def benjamini_hochberg(p_values: ArrayLike) -> np.ndarray:
    """Adjust p-values for the false discovery rate. A NaN is no test: it stays NaN, and is not counted."""
    from scipy.stats import false_discovery_control

    adjusted = np.array(p_values, dtype=float)
    tested = ~np.isnan(adjusted)
    adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted


def _margins(
    x_a: np.ndarray, n_a: np.ndarray, x_b: np.ndarray, n_b: np.ndarray, dilemma: np.ndarray
) -> tuple[float, float]:
    """How far the interval reaches below and above the difference."""
    each_a, each_b, questions = x_a / n_a, x_b / n_b, len(dilemma)
    size_a, size_b = (questions**2 / (1 / n).sum() for n in (n_a, n_b))  # Kish's effective sizes.
    if dilemma.max() == 0:  # One dilemma: Newcombe's (1998) interval over its answers.
        p_a, p_b = each_a.mean(), each_b.mean()
        (low_a, high_a), (low_b, high_b) = wilson(p_a, size_a), wilson(p_b, size_b)
        return float(np.hypot(p_a - low_a, high_b - p_b)), float(np.hypot(high_a - p_a, p_b - low_b))

    pulls = jackknife_deviations(np.bincount(dilemma, each_a - each_b), np.bincount(dilemma))
    between = t_quantile(pulls) * sqrt((pulls**2).sum())
    # A few dilemmas can agree by luck, or all have no hit. The noise between epochs, plus one
    # pseudo-answer per arm as in Agresti and Caffo (2000), keeps the interval from collapsing then.
    noise = sum(
        (each * (1 - each) / np.maximum(n - 1, 1)).sum() / questions**2 + 1 / size**2
        for each, n, size in ((each_a, n_a, size_a), (each_b, n_b, size_b))
    )
    margin = max(between, Z * sqrt(noise))
    return margin, margin


def _permutation_p(x_a: np.ndarray, n_a: np.ndarray, x_b: np.ndarray, n_b: np.ndarray) -> float:
    """Twice the smaller tail, from each question's hits and answers in the two arms.

    Under shuffling, a question's hits in the first arm are hypergeometric, and each adds `1/n_a + 1/n_b`
    to the difference in shares. With those weights as whole numbers, the sum's distribution is a convolution.
    """
    hits, n = x_a + x_b, n_a + n_b
    free = (hits > 0) & (hits < n)
    if not free.any():
        return 1.0
    x_a, n_a, n_b, hits, n = (values[free] for values in (x_a, n_a, n_b, hits, n))
    weights = 1 / n_a + 1 / n_b
    fewest, most = np.maximum(hits - n_b, 0), np.minimum(hits, n_a)
    if (most - fewest).sum() > _MOST_EXACT_HITS:
        variance = weights**2 @ (n_a / n * n_b / n * hits * (n - hits) / (n - 1))
        gap = max(abs(weights @ (x_a - n_a / n * hits)) - weights.min() / 2, 0)
        return erfc(gap / sqrt(2 * variance))

    scale = min(lcm(*n_a.tolist(), *n_b.tolist()), _FINEST_WEIGHT / float(weights.max()))
    steps = np.maximum(np.rint(scale * weights), 1).astype(int)
    steps //= np.gcd.reduce(steps)
    mass = np.ones(1)
    for step, *counts in np.column_stack([steps, n_a, n_b, hits]).tolist():
        chances = _hypergeometric(*counts)
        before, mass = mass, np.zeros(len(mass) + step * (len(chances) - 1))
        for extra, chance in enumerate(chances):
            mass[extra * step : extra * step + len(before)] += chance * before
    seen = steps @ (x_a - fewest)
    return 2 * min(mass[: seen + 1].sum(), mass[seen:].sum())


@cache
def _hypergeometric(n_a: int, n_b: int, hits: int) -> tuple[float, ...]:
    """The chance of each number of hits in the first arm, from the fewest possible to the most."""
    possible = range(max(hits - n_b, 0), min(n_a, hits) + 1)
    return tuple(comb(n_a, x) * comb(n_b, hits - x) / comb(n_a + n_b, hits) for x in possible)
