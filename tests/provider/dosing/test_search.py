from math import nan, tanh

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspect_moral.provider.dosing.search import find_dose, match_strength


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


def search(factors, exponents, wanted, start, near):
    """The dose found, its true KL, and the cost in passes over all the replies."""
    asked = []

    def divergence(strength, chosen):
        asked.extend((strength, n) for n in chosen)
        return [40 * factors[n] * strength ** exponents[n] for n in chosen]

    dose = find_dose(divergence, [40] * 8, wanted, start, near)
    assert len(set(asked)) == len(asked)
    return (
        dose,
        sum(f * dose.strength**e for f, e in zip(factors, exponents, strict=True)) / 8,
        len(asked) / 8,
    )


def eight(low, high):
    return st.lists(st.floats(low, high), min_size=8, max_size=8)


@settings(derandomize=True, max_examples=200)
@given(eight(0.02, 0.3), eight(1.7, 2.4), st.floats(0.02, 0.6), st.floats(0.1, 10), st.booleans())
def test_the_kl_reported_is_near_the_true_one_however_replies_differ(factors, exponents, wanted, start, near):
    dose, true, _ = search(factors, exponents, wanted, start, near)
    assert dose.matches(wanted)
    assert true == pytest.approx(dose.kl, rel=0.1)


def test_a_near_guess_costs_little_more_than_one_pass():
    dose, true, cost = search([0.1, 0.3] * 4, [2] * 8, 0.2, 1.2, near=True)
    assert cost == 1.25 and true == pytest.approx(dose.kl) and dose.matches(0.2)


@pytest.mark.parametrize("kl", [lambda s: 0, lambda s: nan, lambda s: tanh(s) ** 2])
def test_a_dose_out_of_reach_is_reported_as_measured(kl):
    dose = find_dose(lambda s, chosen: [kl(s)] * len(chosen), [1] * 8, 5, 1, near=False)
    assert not dose.matches(5) and dose.kl == pytest.approx(kl(dose.strength), nan_ok=True)
