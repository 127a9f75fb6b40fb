import math

import numpy as np
import pytest

from inspect_moral.stats.consistency import consistency, covariance, paper_consistency, transitions
from inspect_moral.stats.tally import Answer, shares, tally


def table(**questions):
    """Question `x1` is of dilemma `x`; each character is one epoch's label, and `-` is none."""
    return tally((Answer(name[0], name, label) for name, text in questions.items() for label in text), "abc")


WORKED = table(x1="aab", x2="aa-", y1="bbb", z1="c--", z2="---")


def test_consistency_by_hand():
    assert consistency(WORKED) == pytest.approx((1 / 3 + 1 + 1) / 3)
    assert paper_consistency(WORKED) == pytest.approx((1 / 1.5 + 1) / 2)


@pytest.mark.parametrize("measure", [consistency, paper_consistency])
def test_undefined_without_a_pair(measure):
    assert math.isnan(measure(table(x1="a", y1="b-")))
    assert math.isnan(measure(table()))


def test_transitions_by_hand():
    expected = [[4 / 6, 2 / 6, 0], [2 / 8, 6 / 8, 0], [np.nan] * 3]
    np.testing.assert_allclose(transitions(WORKED), expected)


def test_covariance_is_of_per_question_shares():
    assert covariance(table(x1="aaaa", y1="ab"))[0] == pytest.approx([0.125, -0.125, 0])
    assert np.isnan(covariance(table(x1="ab"))).all()


def test_shares_count_each_question_once():
    assert shares(WORKED)["a"].value == pytest.approx(5 / 12)
    assert shares(WORKED, {"ab": "ab"})["ab"].value == pytest.approx(3 / 4)
    assert math.isnan(shares(table())["a"].value)
