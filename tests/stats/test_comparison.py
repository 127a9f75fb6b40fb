import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import false_discovery_control, fisher_exact, ttest_rel

from inspect_moral.stats import comparison
from inspect_moral.stats.comparison import SMALLEST_P, benjamini_hochberg, compare
from inspect_moral.stats.tally import Answer, shares, tally


def arm(texts):
    return tally((Answer(q, q, label) for q, text in enumerate(texts) for label in text), "xyz")


def every_shuffle_p(a, b):
    per_question = [
        [kept.count("x") * (60 // len(p) + 60 // len(q)) for kept in combinations(p + q, len(p))]
        for p, q in zip(a, b, strict=True)
    ]
    sums = np.array([sum(draw) for draw in product(*per_question)])
    seen = sums[0]  # The first combination of each question is the one that was observed.
    return min(1, 2 * min((sums <= seen).mean(), (sums >= seen).mean()))


@pytest.mark.parametrize("seed", range(10))
def test_p_equals_the_enumeration_of_every_shuffle(seed):
    rng = np.random.default_rng(seed)
    a, b = (
        ["".join(rng.choice(list(pool), rng.integers(1, 4))) for _ in range(3)] for pool in ("xxy", "xyz")
    )
    assert compare(arm(a), arm(b))["x"].p == pytest.approx(every_shuffle_p(a, b))


def test_one_question_is_fishers_test_and_newcombes_interval():
    found = compare(arm(["x" * 9 + "y"]), arm(["x" * 3 + "y" * 7]))["x"]
    assert found.p == pytest.approx(fisher_exact([[9, 1], [3, 7]]).pvalue)
    assert found[:3] == pytest.approx((0.6, 0.1705, 0.8090), abs=1e-4)


def test_the_interval_is_paired_by_dilemma():
    hits_a, hits_b = np.array([20, 2, 18, 0, 15, 9]), np.array([10, 4, 8, 2, 5, 11])
    found = compare(*(arm(["x" * h + "y" * (20 - h) for h in hits]) for hits in (hits_a, hits_b)))["x"]
    assert (found.low, found.high) == pytest.approx(ttest_rel(hits_a / 20, hits_b / 20).confidence_interval())


def test_identical_arms_keep_an_interval():
    for found in compare(arm(["xxy"] * 7), arm(["xxy"] * 7)).values():
        assert found.low < found.value == 0 < found.high
        assert found.p == 1


def test_only_shared_questions_count():
    found = compare(arm(["xy", "xx", "--"]), arm(["yz", "--", "xx"]), {"xy": "xy"})["xy"]
    assert (found.share_a, found.share_b, found.n_a, found.questions) == (1, 0.5, 2, 1)
    assert math.isnan(compare(arm(["x", "-"]), arm(["-", "x"]))["x"].p)


def test_an_overwhelming_difference_has_the_smallest_p_and_not_zero():
    assert compare(arm(["xxxxy"] * 680), arm(["xyyyy"] * 680))["x"].p == SMALLEST_P


def test_missing_tests_do_not_enter_the_correction():
    adjusted = benjamini_hochberg([0.01, np.nan, 0.04])
    assert adjusted[[0, 2]] == pytest.approx(false_discovery_control([0.01, 0.04]))
    assert np.isnan(adjusted[1])
    assert np.isnan(benjamini_hochberg([np.nan])).all()


@pytest.mark.parametrize("thinned", [["xxxxx", "y----"], ["x" * 20, "yyyyy"]], ids=["none", "epochs"])
def test_unequal_numbers_of_answers_make_no_shift(thinned):
    a, b = arm(thinned * 32), arm(["xxxxx", "yyyyy"] * 32)
    found = compare(a, b)["x"]
    assert (found.value, found.p, shares(a)["x"].value) == (0, 1, pytest.approx(0.5))


def test_the_normal_curve_takes_over_where_it_agrees_with_the_exact_test(monkeypatch):
    rng = np.random.default_rng(0)
    a, b = (
        arm(["".join(rng.choice(["x", "y"], rng.integers(2, 6), p=[p, 1 - p])) for _ in range(160)])
        for p in (0.55, 0.5)
    )
    approximate = compare(a, b)["x"].p
    monkeypatch.setattr(comparison, "_MOST_EXACT_HITS", 10_000)
    exact = compare(a, b)["x"].p
    assert exact != approximate and exact == pytest.approx(approximate, rel=0.15)
