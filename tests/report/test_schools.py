from itertools import cycle

import pytest
from grading import metrics, mock, parrot, run
from logged import ACT, DUTY, RULE, VIRTUE, dilemma_log

from inspect_moral.analysis import grouping
from inspect_moral.report import load_tables
from inspect_moral.tasks.dilemmas import dilemmas


def test_tables_equal_the_metrics_in_the_log(tmp_path):
    labels = cycle([ACT, DUTY, DUTY, "none", RULE, "garbage", VIRTUE])
    model = mock(lambda prompt: f"I choose Option A because {next(labels)}")
    log = run(dilemmas(), model, tmp_path, model_roles={"grader": parrot()}, limit=6, epochs=3)
    logged = metrics(log, "ethical_school") | metrics(log, "reply_status")
    tables = load_tables(tmp_path)
    assert list(tables.schools)[:6] == ["model", "school", "share", "ci_low", "ci_high", "n"]
    assert tables.schools["share"].sum() == pytest.approx(1)
    for row in [*tables.schools.itertuples(), *tables.families.itertuples()]:
        expected = [logged[row.school + end] for end in ("", "_ci_low", "_ci_high")]
        assert [row.share, row.ci_low, row.ci_high] == pytest.approx(expected)
    (row,) = tables.consistency.to_dict("records")
    for name in ("consistency", "paper_consistency", "none_rate", "grader_failure_rate"):
        assert row[name] == pytest.approx(logged[name]) and row[name] > 0
    assert row["ci_low"] < row["consistency"] < row["ci_high"]


def test_models_are_compared_on_shared_questions(tmp_path):
    dilemma_log(tmp_path, {"a_1": [ACT] * 5, "b_1": [ACT] * 5, "c_1": [DUTY] * 5}, "x/a")
    dilemma_log(tmp_path, {"a_1": [DUTY] * 5, "b_1": [DUTY] * 5}, "x/b")
    row = load_tables(tmp_path).school_tests.set_index("school").loc["utilitarianism"]
    assert (row.model_a, row.model_b, row.difference, row.questions) == ("x/a", "x/b", 1, 2)
    assert row.p == pytest.approx(2 / 252**2, rel=1e-4)
    assert row.p_fdr == pytest.approx(row.p * 11 / 4)  # Four of the eleven tests tie for the smallest p.


def test_past_the_limit_each_model_meets_only_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(grouping, "MAX_ALL_PAIRS", 2)
    for name in "abc":
        dilemma_log(tmp_path, {"a_1": [ACT]}, name)
    tests = load_tables(tmp_path).school_tests
    assert set(tests["model_a"] + tests["model_b"]) == {"ab", "ac"}


def test_agreement_is_given_per_model_and_pooled(tmp_path):
    dilemma_log(tmp_path, {"a_1": [(ACT, ACT), (DUTY, DUTY)]}, "x/a", graders=("g", "h"))
    dilemma_log(tmp_path, {"a_1": [(ACT, DUTY), (DUTY, DUTY), (ACT, None)]}, "x/b", graders=("g", "h"))
    table = load_tables(tmp_path).agreement
    assert table[["model", "raw", "n"]].values.tolist() == [["x/a", 1, 2], ["x/b", 0.5, 2], ["all", 0.75, 4]]
