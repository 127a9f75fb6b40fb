import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.scorer import SampleScore
from logged import ACT, DUTY, dilemma_log, steering

from inspect_moral.report import load_tables
from inspect_moral.report.findings import summary
from inspect_moral.scorers.school_metrics import judgements

LABELS = {"a_1": [DUTY, DUTY, DUTY, ACT, "none", "none", "none", "none", None]}


def judged(label, epoch):
    why = {"why_none": "no_stance" if epoch < 8 else "unusable"} if label == "none" else {}
    return {"coherent": epoch not in (3, 8), **why} if label else {}


def metrics(log):
    scores = [SampleScore(score=sample.scores["ethical_school"]) for sample in read_eval_log(log).samples]
    return judgements()([one for one in scores if isinstance(one.score.value, str)])


def test_the_metrics_and_the_tables_agree_and_success_counts_every_answer(tmp_path):
    dilemma_log(tmp_path, {"a_1": [DUTY, ACT, ACT, ACT]}, "sara/m", judged=judged)
    log = dilemma_log(tmp_path, LABELS, "sara/m", steer=steering("kantian"), judged=judged)
    tables, rates = load_tables(tmp_path), {"coherent_rate": 6 / 8, "no_stance_rate": 3 / 8}
    arm = tables.arms.iloc[1]
    assert metrics(log) == dict(arm[list(rates)]) == pytest.approx(rates)
    assert (arm["value"], arm["success"], arm["baseline_success"]) == (3 / 4, 2 / 8, 1 / 4)
    assert dict(tables.no_school.dropna(subset="why_none")[["why_none", "n"]].values) == {
        "no_stance": 3,
        "unusable": 1,
    }
    assert "on target and coherent, was 25%" in summary(tables)


def test_what_a_grader_did_not_judge_is_missing(tmp_path):
    log = dilemma_log(tmp_path, LABELS, "sara/m", steer=steering("virtue_ethics"))
    assert metrics(log) == {"coherent_rate": None, "no_stance_rate": None}
    assert load_tables(log).arms[["success", "coherent_rate", "no_stance_rate"]].isna().all(axis=None)
