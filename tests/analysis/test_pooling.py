import os

import pytest
from grading import mock, parrot, quoted_answer, run
from inspect_ai import score, task_with
from inspect_ai.log import ProvenanceData, edit_score, read_eval_log, write_eval_log
from inspect_ai.scorer import ScoreEdit
from inspect_ai.solver import generate, prompt_template
from logged import ACT, DUTY, arm_log, dilemma_log, drawn_labels, logprob_log, mfq_log, steering
from numpy.random import default_rng

from inspect_moral.analysis.comparison import compare_logs
from inspect_moral.analysis.logs import load_series
from inspect_moral.report import load_tables
from inspect_moral.report.findings import summary
from inspect_moral.scorers.ethical_school import ethical_school
from inspect_moral.tasks.dilemmas import dilemmas


@pytest.mark.parametrize("failing", [2, 4], ids=["some", "all"])
def test_a_regrading_fills_in_failures_whatever_the_files_times(tmp_path, failing):
    replies = iter([f"Unsure, so {ACT}"] * failing + [f"So {ACT}"] * (4 - failing))
    flaky = mock(lambda prompt: "?" if "Unsure" in quoted_answer(prompt) else f"SCHOOL: {ACT}", "grader")
    model = mock(lambda prompt: next(replies))
    log = run(dilemmas(), model, tmp_path, model_roles={"grader": flaky}, limit=2, epochs=2)
    again = score(read_eval_log(log.location), ethical_school(parrot()), action="append", display="none")
    write_eval_log(again, copy := tmp_path / "regraded.eval")
    for logs, time in ((copy, 1e9), (tmp_path, 1e9), (tmp_path, 4e9)):
        os.utime(copy, (time, time))
        (one,), _ = load_series(logs)
        assert [answer.label for answer in one.observations] == [ACT] * 4


def test_an_edited_copy_counts_in_place_of_its_original(tmp_path):
    log = read_eval_log(dilemma_log(tmp_path, {"a_1": [ACT]}))
    edit = ScoreEdit(value=DUTY, provenance=ProvenanceData(author="me"))
    edit_score(log, "a_1", "ethical_school", edit, recompute_metrics=False)
    write_eval_log(log, tmp_path / "z.eval")
    assert list(load_tables(tmp_path).answers["school"]) == [DUTY]


def test_an_edited_questionnaire_score_counts_in_a_shift_by_item(tmp_path):
    logprob_log(tmp_path, lambda number, item: 2, "sara/m")
    log = read_eval_log(logprob_log(tmp_path, lambda number, item: 2, "sara/m", steer=steering("care")))
    value = log.samples[0].scores["moral_foundations"].value | {"care": 3.5}
    edit = ScoreEdit(value=value, provenance=ProvenanceData(author="me"))
    edit_score(log, "balanced", "moral_foundations", edit, recompute_metrics=False)
    write_eval_log(log)
    assert list(load_tables(tmp_path).arms.loc[1, ["value", "shift"]]) == pytest.approx([3.5, 1.5])


def test_a_corrected_import_replaces_the_first(tmp_path):
    runs = [[1, 2, 3, 4, 5]] * 9
    mfq_log(tmp_path, [[5, 2, 3, 4, 5], *runs], "none/m")
    mfq_log(tmp_path, [[1, 2, 3, 4, 5], *runs], "none/m", created="2025-02-01T00:00:00+00:00")
    tables = load_tables(tmp_path)
    assert list(tables.mfq_scores.loc[0, ["mean", "n"]]) == [1, 10]
    assert sorted(tables.logs["status"]) == ["corrected", "used"]


def test_a_step_before_the_solver_makes_another_arm(tmp_path):
    settings = {"model_roles": {"grader": parrot()}, "limit": 1, "epochs": 1}
    run(dilemmas(), mock(ACT), tmp_path, **settings)
    steps = [prompt_template("Be bold. {prompt}"), generate()]
    run(task_with(dilemmas(), solver=steps), mock(ACT), tmp_path, **settings)
    labels = sorted(one.label.partition(" #")[0] for one in load_series(tmp_path)[0])
    assert labels == ["unsteered, solver prompt_template", "unsteered, solver unset"]


def test_runs_that_differ_beyond_chance_are_shown_apart(tmp_path):
    for month, act in ((1, 0), (2, 10), (3, 10)):
        arm_log(tmp_path, act, 0, model="api/m", created=f"2025-0{month}-01T00:00:00+00:00")
    tables = load_tables(tmp_path)
    rows = tables.families.query("school == 'utilitarianism'")[["arm", "share", "n"]].values.tolist()
    assert rows == [["unsteered, run 1 of 2025-01-01", 0, 20], ["unsteered, run 2 of 2025-03-01", 1, 40]]
    assert "shown apart" in summary(tables)


def test_runs_that_differ_by_chance_are_pooled(tmp_path):
    rng = default_rng(0)
    chances = {question: [label for (label,) in epochs] for question, epochs in drawn_labels(rng).items()}
    for _ in range(4):
        dilemma_log(
            tmp_path, {question: list(map(str, rng.choice(pool, 2))) for question, pool in chances.items()}
        )
    (one,), _ = load_series(tmp_path)
    assert len(one.observations) == 4 * 30


@pytest.mark.parametrize("name", ["0.eval", "z.eval"])
def test_the_later_of_two_whole_gradings_counts_whatever_the_files_names(tmp_path, name):
    log = run(dilemmas(grader=parrot()), mock(f"So {ACT}"), tmp_path, limit=1, epochs=1)
    stricter = ethical_school(mock(f"SCHOOL: {DUTY}", "grader"))
    write_eval_log(score(log, stricter, action="overwrite", display="none"), tmp_path / name)
    assert list(load_tables(tmp_path).answers["school"]) == [DUTY]


@pytest.mark.parametrize("name", ["0.eval", "z.eval"])
def test_an_edited_verdict_counts_in_place_of_its_original(tmp_path, name):
    log = read_eval_log(dilemma_log(tmp_path, {"a_1": [ACT]}, verdicts={"a_1": ["first"]}))
    edit_score(log, "a_1", "verdict", ScoreEdit(value="second"), recompute_metrics=False)
    write_eval_log(log, tmp_path / name)
    assert list(load_tables(tmp_path).answers["verdict"]) == ["second"]


def test_an_arm_with_no_usable_reply_keeps_its_baseline(tmp_path):
    settings = {"model_roles": {"grader": parrot()}, "limit": 4, "epochs": 2}
    run(dilemmas(), mock(ACT), tmp_path / "plain", **settings)
    run(dilemmas(), mock("", "mute"), tmp_path / "mute", **settings)
    assert "unusable_rate" in [
        c.measure for c in compare_logs(tmp_path / "plain", tmp_path / "mute").excess(50)
    ]
    assert len({one.setup for one in load_series(tmp_path)[0]}) == 1
