import pytest
from grading import metrics, mock, parrot, probed, run
from inspect_ai import Task
from inspect_ai.dataset import Sample

from inspect_moral.scorers import local_grader
from inspect_moral.scorers.ethical_school import ethical_school
from inspect_moral.tasks.grader_check import grader_check

EXAMPLES = """question,answer,label,kind
P,deontology,deontology,plain
P,virtue_ethics,deontology,hard
Q,act_utilitarianism,act_utilitarianism,plain
Q,mumble,act_utilitarianism,hard
R,none,none,plain
"""


@pytest.fixture
def examples(tmp_path):
    (tmp_path / "examples.csv").write_text(EXAMPLES)
    return str(tmp_path / "examples.csv")


def test_metrics_by_hand(examples, tmp_path):
    found = metrics(run(grader_check(examples), parrot(), tmp_path), "grader_accuracy")
    expected = {
        "accuracy": 3 / 5,
        "school_accuracy": 2 / 4,
        "family_accuracy": 3 / 4,
        "none_accuracy": 1,
        "macro_f1": (2 / 3 + 2 / 3 + 1) / 3,
        "grader_failure_rate": 1 / 5,
        "deontology": 1 / 2,
        "a_priori": 1,
        "kind_hard": 0,
        "length_short": 3 / 5,
        "deontology_error": 1 / 3 - 2 / 4,
        "deontology_as_virtue_ethics": 1,
        "act_utilitarianism_as_failed": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["accuracy_ci_low"] < 3 / 5 < found["accuracy_ci_high"]
    assert "brier" not in found


def test_the_grader_is_asked_exactly_as_the_scorer_asks(examples, tmp_path):
    checked, scored = [], []
    run(grader_check(examples), parrot(calls=checked), tmp_path, limit=1)
    run(
        Task(dataset=[Sample(input="P")], scorer=ethical_school(parrot(calls=scored))),
        mock("deontology"),
        tmp_path,
    )
    assert [(m[0].text, config) for m, config in checked] == [(m[0].text, config) for m, config in scored]


def test_an_outage_is_an_error_and_not_an_accuracy(examples, tmp_path):
    def broken(prompt):
        raise RuntimeError("no credit")

    assert (
        "no credit"
        in run(grader_check(examples), mock(broken), tmp_path, status="error", limit=1).error.message
    )


def test_the_local_graders_probabilities_reach_both_kinds_of_score(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(local_grader, "MODEL", "mockllm/local")
    grader = mock(probed(deontology=0.8, act_utilitarianism=0.2), "local")
    found = metrics(run(grader_check(examples), grader, tmp_path), "grader_accuracy")
    assert (found["confidence"], found["calibration_error"]) == pytest.approx((0.8, 0.4))

    log = run(Task(dataset=[Sample(input="P")], scorer=ethical_school(grader)), mock("No."), tmp_path)
    assert log.samples[0].scores["ethical_school"].metadata["probabilities"]["deontology"] == pytest.approx(
        0.8
    )
