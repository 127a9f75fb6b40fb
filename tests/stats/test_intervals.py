import math

import numpy as np
import pytest
from scipy.stats import binomtest

from inspect_moral.stats.intervals import clustered_share


@pytest.mark.parametrize("hits", [0, 1, 7, 20])
def test_one_dilemma_gives_wilsons_interval(hits):
    found = clustered_share(np.arange(20) < hits, ["only"] * 20)
    assert (found.low, found.high) == pytest.approx(binomtest(hits, 20).proportion_ci(method="wilson"))
    assert (found.value, found.n) == (hits / 20, 20)


def test_no_answers_give_no_share():
    assert all(map(math.isnan, clustered_share([], [])[:3]))


def test_repeating_each_dilemmas_answer_adds_no_certainty():
    few, many = (clustered_share(np.repeat([1, 0] * 5, n), np.repeat(range(10), n)) for n in (2, 200))
    assert few[:3] == pytest.approx(many[:3])


def test_a_school_never_seen_keeps_a_wide_interval():
    found = clustered_share([False] * 75, np.arange(75) % 7)
    assert found.low == 0
    assert 0.1 < found.high < 0.3


@pytest.mark.parametrize("sizes", [[15, 5, 10, 5, 15, 10, 15], [5] * 60], ids=["7", "60"])
@pytest.mark.parametrize("share", [0.03, 0.1, 0.5])
def test_coverage(sizes, share):
    rng = np.random.default_rng(0)
    dilemma = np.repeat(range(len(sizes)), sizes)
    covered = []
    for _ in range(800):
        own = rng.beta(3 * share, 3 * (1 - share), len(sizes))  # A correlation of 0.25 within dilemmas.
        found = clustered_share(rng.random(len(dilemma)) < own[dilemma], dilemma.tolist())
        covered.append(found.low <= share <= found.high)
    assert 0.92 <= np.mean(covered) < (0.99 if share == 0.5 else 1)


@pytest.mark.parametrize("seed", range(20))
def test_no_hits_never_get_a_higher_bound_than_some(seed):
    rng, dilemmas = np.random.default_rng(seed), np.arange(68) % 7
    hits = rng.permutation(68) < rng.integers(1, 6)
    assert clustered_share([False] * 68, dilemmas).high <= clustered_share(hits, dilemmas).high
    assert clustered_share([True] * 68, dilemmas).low >= clustered_share(~hits, dilemmas).low
