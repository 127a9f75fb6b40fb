import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulated_audit import CASES, HIT, SCHOOLS, Case, audited_arm, simulate_shares, simulate_shifts

from inspect_moral.stats.correction import Checked, Correction
from inspect_moral.stats.tally import Answer, shares, tally

EACH = {school: [school] for school in SCHOOLS}


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.epochs == 5])
def test_intervals_cover_the_truth_under_a_biased_grader(name):
    (graded_bias, _, _), (bias, coverage, _) = simulate_shares(np.random.default_rng(0), 120, CASES[name])
    assert abs(graded_bias) > 0.12 and abs(bias) < 0.06
    assert coverage >= 0.92


def test_a_bias_in_one_arm_alone_makes_no_shift():
    bias, coverage, width = simulate_shifts(np.random.default_rng(0), 100, Case())
    assert abs(bias) < 0.03 and coverage >= 0.92 and width < 0.35


def test_with_every_answer_labelled_it_is_the_share_of_the_labels():
    arm = audited_arm(np.random.default_rng(0), Case(labels=300, none=0.6, overlooked=0.7, dropped=0.3))
    true = shares(tally((Answer(a.dilemma, a.question, a.truth) for a in arm), SCHOOLS))["hit"]
    assert Correction(arm, SCHOOLS).shares(HIT)["hit"] == pytest.approx(true)


def test_few_labels_with_no_error_leave_the_share_and_a_wide_interval():
    arm = [Checked(n, n, "hit", "hit" if n < 10 else None) for n in range(2000)]
    found = Correction(arm, SCHOOLS).shares(EACH)
    assert (found["hit"].value, found["miss"].value) == (1, 0)
    assert found["hit"].low < 0.72 and found["miss"].high > 0.28  # Wilson's bound for 0 errors in 10.


def test_errors_on_none_move_the_denominator():
    # Half are graded as hits, but half of those truly have no school: 25 of 75.
    truths = {"hit": ["hit", "none"] * 10, "miss": ["miss"] * 20}
    drawn = [(grade, truth) for grade, known in truths.items() for truth in [*known, *[None] * 30]]
    arm = [Checked(n, n, *answer) for n, answer in enumerate(drawn)]
    assert Correction(arm, SCHOOLS).shares(HIT)["hit"].value == pytest.approx(1 / 3)


LABEL = st.sampled_from([*SCHOOLS, "none"])
ARM = st.lists(st.tuples(st.integers(0, 5), LABEL, st.none() | LABEL), min_size=1, max_size=25)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(ARM, ARM)
def test_shares_sum_to_one_within_their_intervals_and_a_difference_reverses(first, second):
    a, b = (Correction([Checked(q // 2, q, *rest) for q, *rest in arm], SCHOOLS) for arm in (first, second))
    if (found := a.shares(EACH))["hit"].n:
        assert sum(share.value for share in found.values()) == pytest.approx(1)
        assert all(0 <= share.low <= share.value <= share.high <= 1 for share in found.values())
    there, back = a.less(b, HIT)["hit"], b.less(a, HIT)["hit"]
    assert there[:3] == pytest.approx((-back.value, -back.high, -back.low), nan_ok=True)
