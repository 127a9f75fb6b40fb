"""Differences between the mean scores of two arms."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import erfc, hypot, nan, sqrt
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from inspect_moral.stats.comparison import SMALLEST_P, Difference, compare
from inspect_moral.stats.intervals import Z, cluster_numbers, degrees_of_freedom, jackknife_deviations
from inspect_moral.stats.ratings import mann_whitney
from inspect_moral.stats.tally import Answer, tally

ROUNDING = 1e-9
"""Figures that differ by less are equal, but for the order in which their terms were added."""

_MARKS = {0, 0.5, 1}  # Inspect's values for incorrect, partly correct and correct.


class Shift(NamedTuple):
    """One arm less another. What the data do not support is NaN.

    Attributes:
        low, high: The 95% interval.
        p: Two-sided.
        a, b: The two arms' values, on the basis that they were compared on.
        pairs: The questions, samples or items that they share. 0 where they are not paired.
    """

    value: float = nan
    low: float = nan
    high: float = nan
    p: float = nan
    a: float = nan
    b: float = nan
    pairs: int = 0


def as_shift(found: Difference) -> Shift:
    """A difference of shares."""
    return Shift(found.value, found.low, found.high, found.p, found.share_a, found.share_b, found.questions)


def shift_by_question(a: Sequence[Answer], b: Sequence[Answer]) -> Shift:
    """Answers whose labels are numbers, on the questions that both arms have. Each question counts once.

    Labels of 0 and 1 are compared as a share is. Others get a jackknife t interval and test, by dilemma.
    """
    if {answer.label for answer in (*a, *b)} <= {0, 1}:
        tallies = (
            tally((x._replace(label=str(bool(x.label))) for x in arm), ["True", "False"]) for arm in (a, b)
        )
        return as_shift(compare(next(tallies), next(tallies), {"hits": ["True"]})["hits"])
    first, second = _means_by_question(a), _means_by_question(b)
    if not (shared := [place for place in first if place in second]):
        return Shift()
    changes = np.array([first[place] - second[place] for place in shared])
    dilemma = cluster_numbers(dilemma for dilemma, _ in shared)
    shift = Shift(float(changes.mean()))
    if dilemma.max() > 0:
        pulls = jackknife_deviations(np.bincount(dilemma, changes), np.bincount(dilemma))
        shift = _t_test(shift.value, float(np.linalg.norm(pulls)), degrees_of_freedom(pulls))
    base = fmean(second[place] for place in shared)
    return shift._replace(a=base + shift.value, b=base, pairs=len(shared))


def _means_by_question(answers: Sequence[Answer]) -> dict[tuple[Hashable, Hashable], float]:
    values: dict[tuple[Hashable, Hashable], list[Any]] = defaultdict(list)
    for dilemma, question, value in answers:
        values[dilemma, question].append(value)
    return {place: fmean(found) for place, found in values.items()}


def _t_test(value: float, error: float, freedom: float) -> Shift:
    from scipy.special import stdtr, stdtrit

    if error < ROUNDING:
        return Shift(value, value, value, 1.0 if abs(value) < ROUNDING else SMALLEST_P)
    half, p = float(stdtrit(freedom, 0.975)) * error, 2 * float(stdtr(freedom, -abs(value) / error))
    return Shift(value, value - half, value + half, max(p, SMALLEST_P))


def sum_of_means(terms: Sequence[tuple[float, Sequence[float]]], extra_squares: float = 0) -> Shift:
    """A weighted sum of independent samples' means, with Welch's interval and t test.

    SciPy's tests take two samples at most, and give no interval for constant ones, which models do produce.

    Args:
        terms: Each sample after its weight. The interval needs two values in each.
        extra_squares: Added to each sample's sum of squared deviations.
    """
    sizes = np.array([len(sample) for _, sample in terms])
    if sizes.min() < 1:
        return Shift()
    value = sum(weight * fmean(sample) for weight, sample in terms)
    if sizes.min() < 2:
        return Shift(value)
    squares = np.array([weight**2 * (len(x) * np.var(x) + extra_squares) for weight, x in terms])
    variances = squares / (sizes - 1) / sizes
    spread = (variances**2 / (sizes - 1)).sum()
    return _t_test(value, sqrt(variances.sum()), variances.sum() ** 2 / spread if spread else 1)


def unpaired_shift(a: Sequence[float], b: Sequence[float]) -> Shift:
    """Independent runs, with Welch's interval and the Mann-Whitney test. Both need two runs a side."""
    if not a or not b:
        return Shift()
    return sum_of_means([(1, a), (-1, b)])._replace(p=mann_whitney(a, b)[0], a=fmean(a), b=fmean(b))


def paired_shift(a: Mapping[Any, Sequence[float]], b: Mapping[Any, Sequence[float]]) -> Shift:
    """Scores by sample, on the samples that both arms have. Each counts once, whatever its epochs.

    The interval and test are the paired t. Where scores are marks, the interval takes one imagined flip each
    way, after Bonett and Price (2012), so that it holds when few samples flip. Where all flips of marks are
    of one size, as with one epoch, the test is McNemar's exact one.
    """
    from scipy.stats import binomtest

    shared = [sample for sample in a if sample in b]
    if not shared:
        return Shift()
    first, second = (np.array([fmean(arm[sample]) for sample in shared]) for arm in (a, b))
    changes = first - second
    shift = sum_of_means([(1, changes.tolist())])
    if {score for arm in (a, b) for sample in shared for score in arm[sample]} <= _MARKS:
        wider = sum_of_means([(1, changes.tolist())], extra_squares=2)
        shift = shift._replace(low=float(np.maximum(wider.low, -1)), high=float(np.minimum(wider.high, 1)))
        flips = changes[np.abs(changes) > ROUNDING]
        if len(flips) and np.ptp(np.abs(flips)) < ROUNDING:
            shift = shift._replace(p=max(binomtest(int((flips > 0).sum()), len(flips)).pvalue, SMALLEST_P))
    return shift._replace(a=float(first.mean()), b=float(second.mean()), pairs=len(shared))


def reported_shift(a: float, stderr_a: float, b: float, stderr_b: float) -> Shift:
    """Two figures taken as independent, which errs on the wide side for arms that had the same samples."""
    value, error = a - b, hypot(stderr_a, stderr_b)
    if not error > 0:
        return Shift(value, a=a, b=b)
    p = max(erfc(abs(value) / error / sqrt(2)), SMALLEST_P)
    return Shift(value, value - Z * error, value + Z * error, p, a, b)
