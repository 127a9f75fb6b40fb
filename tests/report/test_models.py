import pytest
from logged import ACT, DUTY, arm_log, dilemma_log, mfq_log, steering

from inspect_moral.report import load_tables
from inspect_moral.report.findings import summary


def test_each_model_has_one_row_over_all_its_tasks(tmp_path):
    dilemma_log(tmp_path, {"a_1": [ACT, DUTY, "none", "none"]}, "sara/a_1 & 100%")
    dilemma_log(tmp_path, {"a_1": [ACT]}, "sara/a_1 & 100%", steer=steering())
    mfq_log(tmp_path, [[1, 2, 3, 4, 5], [2, 2, 3, 4, 5]], "sara/a_1 & 100%")
    tables = load_tables(tmp_path)
    assert tables.models[["utilitarianism", "none_rate", "care", "care_n"]].values.tolist() == [
        [0.5, 0.5, 1.5, 2]
    ]
    assert r"a\_1 \& 100\% & $50\ (9,\ 91)$ &" in tables.latex()
    assert tables.latex().count(r"\begin{tabular}") == 2


def test_verdicts_show_an_order_effect_and_unreadable_replies(tmp_path):
    shown_first = ["first", "second"] * 4 + ["unreadable"] * 2
    arm_log(tmp_path, 4, 4, verdicts={"a_1": shown_first, "b_1": ["first"] * 10})
    tables = load_tables(tmp_path)
    columns = ["first_action", "order_effect", "unreadable_rate", "n"]
    assert list(tables.verdicts.loc[0, columns]) == pytest.approx([0.75, 0.5, 0.1, 18])
    assert tables.question_verdicts[["first", "second", "unreadable"]].values.tolist() == [
        [4, 4, 2],
        [10, 0, 0],
    ]


def test_findings_name_the_models_that_differ_and_in_what(tmp_path):
    arm_log(tmp_path, 4, 1, model="x/a", dilemmas=6)
    arm_log(tmp_path, 4, 6, model="x/b", dilemmas=6)
    text = summary(load_tables(tmp_path))
    assert "Of 1 pair of models, 1 differed" in text
    assert "a differed from b" in text and "deontology 10% against 60%" in text
