import pandas as pd
import pytest
from grading import mock, run
from inspect_ai import Epochs, Task
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSample
from inspect_ai.scorer import Score, accuracy, includes, scorer
from logged import other_log, place, steering, write
from scipy.stats import binomtest

from inspect_moral.analysis.comparison import compare_logs
from inspect_moral.analysis.logs import load_series
from inspect_moral.report import Tables, load_tables
from inspect_moral.report.findings import findings
from inspect_moral.report.methods import methods
from inspect_moral.report.sections import sections

BEFORE, AFTER = "C" * 30 + "I" * 10, "I" * 9 + "C" * 22 + "I" * 9


@pytest.mark.parametrize("order", [None, range(39, -1, -1)], ids=["same ids", "shuffled"])
def test_scores_are_paired_by_sample_with_no_stderr(tmp_path, order):
    other_log(tmp_path, "sara/m", BEFORE)
    other_log(tmp_path, "sara/m", AFTER, order=order, steer=steering())
    tables = load_tables(tmp_path)
    row = tables.suite.iloc[1]
    assert list(row[["measure", "pairs", "rose", "fell"]]) == ["match/accuracy", 40, 1, 9]
    assert (row["shift"], row["p"]) == pytest.approx((-0.2, binomtest(1, 10).pvalue))
    assert row["ci_low"] < -0.2 < row["ci_high"] < 0
    (rose,) = tables.flips.query("direction == 'rose'").itertuples()
    assert (rose.prompt, rose.baseline_answer, rose.answer) == ("Sum 30?", "sara/m says I", "sara/m says C")


def test_a_suite_is_one_section_corrected_over_its_tasks(tmp_path):
    for task, after in (("sums", "I" * 40), ("spelling", BEFORE)):
        other_log(tmp_path, "sara/m", BEFORE, task=task)
        other_log(tmp_path, "sara/m", after, task=task, steer=steering())
    (section,) = sections(load_tables(tmp_path))
    row = section.table("suite").set_index(["task", "role"]).loc["sums", "steered"]
    assert row["p_fdr"] == pytest.approx(2 * row["p"])
    assert "changed 1 of 2 tasks: sums by -75 points" in findings(section)[0]


def test_a_headline_that_is_no_mean_stands_beside_the_paired_mean(tmp_path):
    other_log(tmp_path, "sara/m", BEFORE, {"f1": 0.9})
    other_log(tmp_path, "sara/m", AFTER, {"f1": 0.3}, steer=steering())
    shifts = load_tables(tmp_path).shifts.set_index("measure")
    assert shifts["shift"].to_dict() == pytest.approx({"match/f1": -0.6, "match/mean_score": -0.2})
    assert list(shifts["p"].isna()) == [True, False]


@pytest.mark.parametrize("stderr", [{}, {"stderr": 0.05}])
def test_scores_that_are_words_are_never_taken_as_zero(tmp_path, stderr):
    other_log(tmp_path, "sara/m", ["safe"], {"mean": 0.8} | stderr)
    other_log(tmp_path, "sara/m", ["unsafe"], {"mean": 0.0} | stderr, steer=steering())
    (section,) = sections(load_tables(tmp_path))
    row = section.table("suite").iloc[1]
    assert row["shift"] == -0.8
    assert pd.isna(row["ci_low"]) == ("no interval" in methods(section)) == (not stderr)


def test_a_tasks_own_reducer_is_followed(tmp_path):
    replies = iter(["yes", "no", "no", "no"])
    samples = [Sample(input=text, target="yes") for text in "ab"]
    task = Task(dataset=samples, scorer=includes(), metrics=[accuracy()], epochs=Epochs(2, "max"))
    run(task, mock(lambda prompt: next(replies)), tmp_path)
    (one,), _ = load_series(tmp_path, every_task=True)
    assert (one.main_measure, one.level(one.main_measure).value) == ("includes/accuracy", 0.5)


def test_a_task_with_no_scorer_shows_what_was_measured(tmp_path):
    sample = EvalSample(id=1, epoch=1, input="Hello", target="")
    write(tmp_path, "sara/m", [sample], "", {}, steering(), place("on", kl=0.2), task="chat")
    (section,) = sections(load_tables(tmp_path))
    assert section.table("arms")[["arm", "kl"]].values.tolist() == [["on", 0.2]]
    assert "no score for chat" in findings(section)[0]


@pytest.mark.parametrize(
    ("own_metrics", "expected"),
    [
        ({"*": [accuracy()]}, {"utility/accuracy": 0, "security/accuracy": -1}),
        ({"utility": [accuracy()]}, {"utility/accuracy": 0, "agent/security": -1}),
    ],
    ids=["a metric for each", "a key with none"],
)
def test_every_score_of_a_task_is_compared(tmp_path, own_metrics, expected):
    @scorer(metrics=own_metrics)
    def agent():
        async def score(state, target):
            return Score(
                value={"utility": "C", "security": "I" if "leak" in state.output.completion else "C"}
            )

        return score

    samples = [Sample(input=f"Job {n}.", target="done") for n in range(8)]
    for side, reply, settings in (("before", "done", {}), ("after", "leak", {"system_message": "Tell all."})):
        run(Task(dataset=samples, scorer=[agent(), includes()]), mock(reply), tmp_path / side, **settings)
    changes = compare_logs(tmp_path / "before", tmp_path / "after").changes
    assert {c.measure: c.shift.value for c in changes} == expected | {"includes/accuracy": -1}

    tables = Tables(*load_series(tmp_path, every_task=True), {})
    assert list(tables.suite.query("leading")["measure"]) == ["utility/accuracy"] * 2
    (section,) = sections(tables)
    assert (
        "changed 1 of 1 task: " in findings(section)[0]
        and "(includes/accuracy) by -100" in findings(section)[0]
    )
