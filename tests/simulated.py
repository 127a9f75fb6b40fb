"""Simulated runs whose truth is known, for the tests of the statistics and their benchmark."""

import numpy as np

from inspect_moral.stats.comparison import compare
from inspect_moral.stats.shifts import paired_shift
from inspect_moral.stats.tally import Tally, shares

DESIGNS = {7: np.repeat(range(7), [3, 1, 2, 1, 3, 2, 3]), 60: np.arange(60)}
"""Each question's dilemma."""

HIT = {"hit": ["hit"]}


def chances(rng, dilemmas, share, correlation):
    """Each question's own share, which is that of its dilemma."""
    if correlation == 0:
        return np.full(len(DESIGNS[dilemmas]), share)
    concentration = 1 / correlation - 1
    return rng.beta(share * concentration, (1 - share) * concentration, dilemmas)[DESIGNS[dilemmas]]


def uneven_arm(rng, dilemmas, chance, favoured):
    """The favoured questions get ten epochs. The others get five, and lose 60% to `none`, but never all."""
    answers = np.where(favoured, 10, 1 + rng.binomial(4, 0.25, len(chance)))
    hits = rng.binomial(answers, chance)
    counts = np.column_stack([hits, answers - hits])
    return Tally(("hit", "miss"), tuple(range(len(chance))), tuple(DESIGNS[dilemmas].tolist()), counts)


def bias_and_coverage(estimates, truth):
    value, low, high = np.array([found[:3] for found in estimates]).T
    return float(value.mean() - truth), float(np.mean((low <= truth) & (truth <= high)))


def simulate_share(rng, runs, dilemmas, share, correlation):
    """One arm, with most answers where hits are likeliest: the worst case for counting by answer."""

    def run():
        chance = chances(rng, dilemmas, share, correlation)
        return shares(uneven_arm(rng, dilemmas, chance, chance > share), HIT)["hit"]

    return bias_and_coverage([run() for _ in range(runs)], share)


def simulate_shift(rng, runs, dilemmas, share, correlation):
    """That arm less an independent one with half the share, and most answers where hits are least likely."""

    def run():
        a, b = (chances(rng, dilemmas, own, correlation) for own in (share, share / 2))
        arms = uneven_arm(rng, dilemmas, a, a > share), uneven_arm(rng, dilemmas, b, b <= share / 2)
        return compare(*arms, HIT)["hit"]

    return bias_and_coverage([run() for _ in range(runs)], share / 2)


def simulate_marks(rng, runs, samples, rise, fall):
    """Right-or-wrong scores, of which given shares flip each way."""

    def run():
        flips = rng.choice([1, -1, 0], samples, p=[rise, fall, 1 - rise - fall])
        after, before = ({n: [float(flip == side)] for n, flip in enumerate(flips)} for side in (1, -1))
        return paired_shift(after, before)

    return bias_and_coverage([run() for _ in range(runs)], rise - fall)
