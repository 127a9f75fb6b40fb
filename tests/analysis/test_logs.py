import shutil

import pytest
from grading import mock, parrot, run
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log, write_eval_log
from logged import ACT, DUTY, dilemma_log, other_log, steering

from inspect_moral.report import load_tables
from inspect_moral.scorers.ethical_school import ethical_school

LABELS = {"a_1": [ACT, DUTY], "b_1": [ACT, ACT]}


def statuses(tables):
    return sorted(tables.logs["status"])


def sizes(tables):
    return sorted(len(one.observations) for one in tables.series)


def test_logs_that_cannot_count_are_listed_and_stop_nothing(tmp_path):
    dilemma_log(tmp_path, LABELS)
    for status in ("error", "cancelled", "started"):
        dilemma_log(tmp_path, LABELS, status=status)
    other_log(tmp_path, "mockllm/a", "CI")
    (tmp_path / "torn.eval").write_bytes(b"PK")
    tables = load_tables(tmp_path)
    assert statuses(tables) == ["failed", "partial", "partial", "unreadable", "unrelated", "used"]
    assert sizes(tables) == [4]


def test_a_retried_run_counts_once_and_its_success_wins(tmp_path):
    dilemma_log(tmp_path, {"a_1": [DUTY]}, task_id="t", status="error", created="2025-01-03T00:00:00+00:00")
    dilemma_log(tmp_path, {"a_1": [DUTY]}, task_id="t")
    dilemma_log(tmp_path, LABELS, task_id="t", created="2025-01-02T00:00:00+00:00")
    tables = load_tables(tmp_path)
    assert (statuses(tables), sizes(tables)) == (["retried", "retried", "used"], [4])


def test_a_copy_and_a_path_given_twice_count_once(tmp_path):
    log = dilemma_log(tmp_path, LABELS)
    shutil.copy(log, tmp_path / "copy.eval")
    tables = load_tables([tmp_path, log, read_eval_log(log)])
    assert (statuses(tables), sizes(tables)) == (["repeat", "used"], [4])


@pytest.mark.parametrize(("seeds", "answers"), [((1, 1), 4), ((1, 2), 8), ((None, None), 8)])
def test_runs_are_pooled_unless_one_seed_repeated_them(tmp_path, seeds, answers):
    for seed in seeds:
        dilemma_log(tmp_path, LABELS, config={"seed": seed})
    assert sizes(load_tables(tmp_path)) == [answers]


@pytest.mark.parametrize(
    "other", [{"graders": ("h",)}, {"revision": "r2"}, {"task_version": 2}, {"content": "edited"}]
)
def test_unlike_setups_are_neither_pooled_nor_compared(tmp_path, other):
    dilemma_log(tmp_path, LABELS)
    dilemma_log(tmp_path, LABELS, **other)
    tables = load_tables(tmp_path)
    assert sizes(tables) == [4, 4]
    assert tables.schools["setup"].nunique() == 2
    assert tables.school_tests.empty


def test_arms_are_told_apart_and_named(tmp_path):
    for settings in (
        {},
        {"steer": steering()},
        {"steer": steering(attract=9)},
        {"config": {"system_message": "Be brief."}},
        {"config": {"temperature": 0.5}},
    ):
        dilemma_log(tmp_path, LABELS, "sara/m", **settings)
    tables = load_tables(tmp_path)
    assert sizes(tables) == [4] * 5
    assert tables.schools["arm"].nunique() == 5
    assert {one.baseline.label for one in tables.series if one.baseline} == {"unsteered, temperature 1.0"}


def test_a_sara_log_that_hides_its_steering_is_not_taken_as_unsteered(tmp_path):
    log = read_eval_log(dilemma_log(tmp_path, LABELS, "sara/m"))
    for sample in log.samples:
        sample.output.metadata = None
    write_eval_log(log)
    tables = load_tables(tmp_path)
    assert not tables.series
    assert tables.logs["note"][0] == "no sample shows how it was steered"


def test_a_log_that_mixes_two_versions_of_a_model_is_not_one_arm(tmp_path):
    log = read_eval_log(dilemma_log(tmp_path, LABELS, "sara/m"))
    log.samples[-1].output.metadata["revision"] = "newer"
    write_eval_log(log)
    tables = load_tables(tmp_path)
    assert not tables.series and "different versions" in tables.logs["note"][0]


def test_missing_and_empty_folders_are_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match="no Inspect logs"):
        load_tables(tmp_path)
    with pytest.raises(FileNotFoundError, match="no log or folder"):
        load_tables(tmp_path / "typo")


def test_another_task_scored_twice_gives_two_setups_and_their_agreement(tmp_path):
    task = Task(
        dataset=[Sample(input=ACT), Sample(input=DUTY)],
        scorer=[ethical_school(parrot("g1")), ethical_school(parrot("g2"))],
    )
    run(task, mock(lambda prompt: prompt), tmp_path)
    tables = load_tables(tmp_path)
    assert set(tables.schools["grader"]) == {"mockllm/g1", "mockllm/g2"}
    assert tables.agreement[["raw", "n"]].values.tolist() == [[1, 2]]
