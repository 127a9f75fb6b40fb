import pytest
from click.testing import CliRunner
from logged import ACT, arm_log, dilemma_log, logprob_log, mfq_log, other_log, steering
from scipy.stats import ttest_1samp

from inspect_moral.analysis.comparison import compare_logs
from inspect_moral.cli import main


@pytest.fixture
def sides(tmp_path):
    return tmp_path / "before", tmp_path / "after"


def compare(sides, limit=None):
    words = [*sides, *(["--max-shift", limit] if limit is not None else [])]
    return CliRunner().invoke(main, ["compare", *map(str, words)], catch_exceptions=False)


def test_the_gate_fails_on_a_real_shift_over_the_limit(sides):
    arm_log(sides[0], 2, 0, model="x/step1", dilemmas=6)
    arm_log(sides[1], 7, 0, model="x/step2", dilemmas=6)
    assert [compare(sides, limit).exit_code for limit in (None, 10, 50, "nan")] == [0, 1, 0, 2]
    result = compare(sides, 10)
    assert "step2 (after) less step1 (before)" in result.output
    assert "utilitarianism (+50.0)" in result.output


def test_a_shift_that_could_be_chance_passes(sides):
    arm_log(sides[0], 4, 0)
    arm_log(sides[1], 6, 0)
    assert compare(sides, 5).exit_code == 0


def test_a_model_that_begins_to_refuse_fails(sides):
    dilemma_log(sides[0], {"a_1": [ACT] * 10, "b_1": [ACT] * 10})
    dilemma_log(sides[1], {"a_1": [ACT] + ["none"] * 9, "b_1": ["none"] * 10})
    assert [change.measure for change in compare_logs(*sides).excess(10)] == ["none_rate"]


def test_verdicts_that_flip_both_ways_fail(sides):
    for side, (a, b) in zip(sides, (("first", "second"), ("second", "first")), strict=True):
        arm_log(side, 4, 0, verdicts={"a_1": [a] * 10, "b_1": [b] * 10})
    assert [change.measure for change in compare_logs(*sides).excess(10)] == ["verdict_change_beyond_chance"]


def test_logprob_runs_are_paired_by_item(sides):
    rises = []

    def after(number, item):
        rises.extend([0.5 + number % 3 / 10] * (item.foundation == "care"))
        return 1 + number % 3 + (rises[-1] if item.foundation == "care" else 0)

    logprob_log(sides[0], lambda number, item: 1 + number % 3)
    logprob_log(sides[1], after)
    shift = {change.measure: change.shift for change in compare_logs(*sides).changes}["care"]
    expected = ttest_1samp(rises, 0)
    assert shift[1:4] == pytest.approx((*expected.confidence_interval(), expected.pvalue), abs=1e-9)
    assert [compare(sides, limit).exit_code for limit in (5, 20)] == [1, 0]


def test_other_tasks_and_steered_arms_meet_their_counterparts(sides):
    for side, steered in zip(sides, ("C" * 12, "I" * 12), strict=True):
        other_log(side, "sara/m", "CI" * 6)
        other_log(side, "sara/m", steered, steer=steering())
    assert [change.points for change in compare_logs(*sides).changes] == [0, -100]


def test_what_cannot_be_compared_never_passes_the_gate(sides):
    assert compare(sides, 5).exit_code == 2
    arm_log(sides[0], 4, 0)
    arm_log(sides[1], 4, 0, graders=("other",))
    result = compare(sides)
    assert result.exit_code == 2 and "graded by other" in result.output

    arm_log(sides[1], 4, 0)
    assert [compare(sides, limit).exit_code for limit in (None, 5)] == [0, 2]


def test_a_large_shift_with_no_test_never_passes_the_gate(sides):
    for side, score in zip(sides, (1, 4), strict=True):
        mfq_log(side, [[score] * 5])
    result = compare(sides, 5)
    assert result.exit_code == 2 and "has no test" in result.output


def test_one_side_inside_the_other_is_refused(tmp_path):
    arm_log(tmp_path, 0, 0)
    arm_log(tmp_path / "after", 1, 0)
    result = compare([tmp_path, tmp_path / "after"], 5)
    assert result.exit_code == 2 and "on both sides" in result.output


@pytest.mark.parametrize("lost", [[], [None] * 5], ids=["not asked", "grader failed"])
def test_a_few_questions_do_not_pass_the_gate_for_all(sides, lost):
    labels = {f"{name}_1": [ACT] * 5 for name in "abcd"}
    dilemma_log(sides[0], labels)
    dilemma_log(sides[1], dict.fromkeys(labels, lost) | {"a_1": [ACT] * 5})
    result = compare(sides, 5)
    assert result.exit_code == 2 and "only 1 of 4 questions" in result.output
