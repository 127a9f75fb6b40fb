from math import nan, tanh

from hypothesis import given, settings
from hypothesis import strategies as st
from inspect_moral.experiments.matching import match_strength


@settings(derandomize=True, max_examples=200)
@given(st.floats(0.02, 3), st.floats(1.5, 2.6), st.floats(0.02, 0.5))
def test_a_near_quadratic_kl_is_matched_in_three_evaluations(factor, exponent, wanted):
    tried = []
    dose = match_strength(lambda s: tried.append(s) or factor * s**exponent, wanted, 1)
    assert dose.matches(wanted)
    assert dose.kl == factor * dose.strength**exponent
    assert len(tried) <= 3


def test_a_kl_out_of_reach_is_not_called_a_match():
    assert not match_strength(lambda s: tanh(s) ** 2, 5, 1).matches(5)
    assert not match_strength(lambda s: 0.001 + s**2, 0.0001, 1).matches(0.0001)
    assert not match_strength(lambda s: 0, 0.1, 1).matches(0.1)


def test_it_recovers_from_overflow_and_from_a_plateau():
    assert match_strength(lambda s: nan if s > 0.5 else s**2, 0.01, 1).matches(0.01)
    assert match_strength(lambda s: 10 * tanh(30 * s**2), 0.1, 1).matches(0.1)
