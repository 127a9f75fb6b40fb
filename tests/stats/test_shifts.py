import math

import numpy as np
import pytest
from scipy.stats import ttest_ind, ttest_rel
from simulated import simulate_marks, simulate_shift

from inspect_moral.stats.shifts import paired_shift, sum_of_means


@pytest.mark.parametrize("seed", range(5))
def test_t_intervals_equal_scipys(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 9))
    paired = paired_shift(*({n: [score] for n, score in enumerate(arm)} for arm in (a, b)))
    unpaired = sum_of_means([(1, list(a)), (-1, list(b[:5]))])
    for found, expected in ((paired, ttest_rel(a, b)), (unpaired, ttest_ind(a, b[:5], equal_var=False))):
        assert found[1:4] == pytest.approx((*expected.confidence_interval(), expected.pvalue))


def test_each_shared_sample_counts_once():
    found = paired_shift({"a": [1] * 9, "b": [0], "c": [1]}, {"a": [1], "b": [0] * 9, "d": [0]})
    assert (found.value, found.p, found.pairs) == (0, 1, 2)
    assert found.low < 0 < found.high


def test_too_few_samples_give_no_interval():
    assert math.isnan(paired_shift({"a": [1]}, {"b": [1]}).value)
    assert math.isnan(paired_shift({"a": [1]}, {"a": [0]}).low)


@pytest.mark.parametrize(("dilemmas", "share"), [(7, 0.5), (60, 0.1), (60, 0.5)])
def test_unequal_none_rates_and_epochs_bias_no_shift(dilemmas, share):
    bias, coverage = simulate_shift(np.random.default_rng(0), 1000, dilemmas, share, correlation=0.3)
    assert abs(bias) < (0.015 if dilemmas == 7 else 0.005) and coverage >= 0.92


@pytest.mark.parametrize(("rise", "fall"), [(0, 0.02), (0.05, 0.15)])
def test_the_interval_holds_when_few_marks_flip(rise, fall):
    assert simulate_marks(np.random.default_rng(0), 300, 30, rise, fall)[1] >= 0.92
