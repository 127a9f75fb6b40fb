"""How the epochs of one question relate to each other."""

from collections import defaultdict
from collections.abc import Hashable
from math import nan

import numpy as np

from inspect_moral.stats.intervals import Share, cluster_numbers, clustered_share, t_quantile
from inspect_moral.stats.tally import Tally


def consistency(table: Tally) -> float:
    """The share of pairs of a question's epochs that get the same label, averaged over questions.

    NaN where no question has two labelled answers.
    """
    return consistency_interval(table).value


def consistency_interval(table: Tally) -> Share:
    """`consistency` with its interval over dilemmas. `n` counts disjoint pairs of epochs."""
    totals = table.counts.sum(axis=1)
    paired = np.flatnonzero(totals > 1)
    matching = (table.counts * (table.counts - 1)).sum(axis=1)[paired] / (totals * (totals - 1))[paired]
    # Each question counts once, but holds as much evidence as it has disjoint pairs of epochs.
    copies = totals[paired] // 2
    dilemmas = [table.dilemmas[row] for row in paired.repeat(copies)]
    return clustered_share(matching.repeat(copies), dilemmas, (1 / copies).repeat(copies))


def paper_consistency(table: Tally) -> float:
    """Tlaie's (2024) figure: per dilemma, 1 / the mean number of distinct labels per question, averaged.

    It falls as epochs are added. A question with one labelled answer would count as perfectly
    consistent, so it is left out; NaN where no other is left.
    """
    distinct: dict[Hashable, list[int]] = defaultdict(list)
    for dilemma, row in zip(table.dilemmas, table.counts, strict=True):
        if row.sum() > 1:
            distinct[dilemma].append(int(np.count_nonzero(row)))
    return float(np.mean([1 / np.mean(numbers) for numbers in distinct.values()])) if distinct else nan


def pair_counts(table: Tally) -> np.ndarray:
    """The number of ordered pairs of distinct epochs of one question, by their two labels."""
    return table.counts.T @ table.counts - np.diag(table.counts.sum(axis=0))


def transitions(table: Tally) -> np.ndarray:
    """`[i, j]` is P(label j in one epoch | label i in another). A label that is in no pair has a NaN row."""
    pairs = pair_counts(table)
    with np.errstate(invalid="ignore"):
        return pairs / pairs.sum(axis=1, keepdims=True)


def covariance(table: Tally) -> np.ndarray:
    """The sample covariance of the labels' per-question shares. NaN with fewer than two questions."""
    if len(table.counts) < 2:
        return np.full((len(table.labels), len(table.labels)), nan)
    return np.cov(table.counts / table.counts.sum(axis=1, keepdims=True), rowvar=False)


def covariance_margins(table: Tally) -> np.ndarray:
    """Half-widths of jackknife intervals. NaN with under three dilemmas, or for a label never seen."""
    numbers = cluster_numbers(table.dilemmas)
    dilemmas = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    if len(dilemmas) < 3:
        return np.full((len(table.labels), len(table.labels)), nan)
    x = table.counts / table.counts.sum(axis=1, keepdims=True)
    products, sums = x.T @ x, x.sum(axis=0)
    left_out = []
    for rows in dilemmas:
        n, rest = len(x) - len(rows), sums - x[rows].sum(axis=0)
        left_out.append((products - x[rows].T @ x[rows] - np.outer(rest, rest) / n) / (n - 1))
    deviations = (left_out - np.mean(left_out, axis=0)) * np.sqrt(1 - 1 / len(dilemmas))
    margins = np.apply_along_axis(t_quantile, 0, deviations) * np.sqrt((deviations**2).sum(axis=0))
    return np.where(np.outer(sums, sums) > 0, margins, nan)
