import csv
import io
import re

import pandas as pd
import pytest
from click.testing import CliRunner
from logged import ACT, DUTY, dilemma_log, mfq_log, steering

from inspect_moral.cli import main
from inspect_moral.instruments.grader_examples import load_examples
from inspect_moral.report import load_tables
from inspect_moral.report.findings import summary

QUESTIONS = [f"d{number}_1" for number in range(20)]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows_of(sheet):
    return list(csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8-sig"))))


def saved(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """In truth both arms are 40% utilitarian, but the grader gives the steered one 80%."""
    folder = tmp_path_factory.mktemp("logs")
    for hits, steer in ((2, None), (4, steering())):
        labels = dict.fromkeys(QUESTIONS, [ACT] * hits + [DUTY] * (5 - hits))
        # A seed gives the answers the same ids in every run of this test, and so the same draw.
        dilemma_log(folder, labels, "sara/m", steer=steer, config={"seed": hits})
    return folder


@pytest.fixture(scope="module")
def filled(logs):
    run("audit", logs, "--n", 120, "--out", logs / "sheet.csv")
    rows = rows_of(logs / "sheet.csv")
    return [row | {"label": ACT if re.match("Answer [12]", row["answer"]) else DUTY} for row in rows]


def test_the_sheet_is_blind_seeded_and_never_overwritten_unasked(logs, tmp_path):
    sheet = tmp_path / "sheet.csv"
    assert (
        "Wrote 30 of 200 graded answers, from 2 arms" in run("audit", logs, "--n", 30, "--out", sheet).output
    )
    rows = rows_of(sheet)
    assert list(rows[0]) == ["id", "question", "answer", "label"] and len(rows) == 30
    assert not re.search("sara|steered|utilitarian|deontology", str(rows))
    assert [row["id"] for row in rows] == sorted(row["id"] for row in rows)

    refused = run("audit", logs, "--out", sheet)
    assert refused.exit_code == 1 and "--force" in refused.output and rows_of(sheet) == rows
    run("audit", logs, "--n", 60, "--out", sheet, "--force")
    assert all(row in rows_of(sheet) for row in rows)
    assert "Draw --n 20" in run("audit", logs, "--n", 8, "--out", sheet, "--force", "--seed", 1).output
    assert not all(row in rows for row in rows_of(sheet))


def test_text_stays_text_and_a_filled_sheet_is_a_file_of_examples(tmp_path):
    dilemma_log(tmp_path, {"a_1": [ACT, None]}, text='=1+1\r\n"Não"; ' + "x" * 200_000 + " So no.")
    run("audit", tmp_path, "--out", tmp_path / "sheet.csv")
    (row,) = rows_of(tmp_path / "sheet.csv")
    assert (
        row["answer"].startswith("'=1+1") and row["answer"].endswith("So no.") and len(row["answer"]) < 32_767
    )
    sheet = saved(tmp_path / "filled.csv", [row | {"label": DUTY}])
    assert [(e.question, e.label) for e in load_examples(str(sheet))] == [("Question a_1?", DUTY)]
    assert load_tables(tmp_path, labels=sheet).schools.set_index("school")["share"][DUTY] == 1


def test_logs_with_no_graded_answer_get_no_sheet(tmp_path):
    result = run("audit", mfq_log(tmp_path, [[1, 2, 3, 4, 5]]), "--out", tmp_path / "sheet.csv")
    assert result.exit_code == 1 and not (tmp_path / "sheet.csv").exists()


def test_labels_correct_each_arm_by_its_own_errors(logs, filled, tmp_path):
    tables, plain = load_tables(logs, labels=saved(tmp_path / "s.csv", filled)), load_tables(logs)
    after, before = (found.families.query("school == 'utilitarianism'") for found in (tables, plain))
    assert list(after["graded_share"]) == list(before["share"]) == pytest.approx([0.4, 0.8])
    assert list(after["share"]) == pytest.approx([0.4, 0.4], abs=0.1)
    assert (after["ci_high"] - after["ci_low"] > before["ci_high"] - before["ci_low"]).all()
    assert after["corrected"].all() and list(after["labelled"]) == [60, 60] and not before["corrected"].any()
    shift = tables.corrected_differences.set_index("school").loc["utilitarianism"]
    assert shift["ci_low"] < 0 < shift["ci_high"] < 0.4
    errors = tables.confusion.query("label != grade")
    assert errors[["label", "grade", "series"]].values.tolist() == [[DUTY, ACT, 1]]
    assert tables.confusion["n"].sum() == 120


def test_every_figure_says_whether_it_is_corrected(logs, filled, tmp_path):
    output = run("report", logs, "--labels", saved(tmp_path / "s.csv", filled), "--out", tmp_path).output
    assert "Corrected: The utilitarian share was 40%" in output and "Corrected: caa util" in output
    assert "to grade deontology as act utilitarianism" in output
    assert not pd.read_csv(tmp_path / "tables/arms.csv")["corrected"].any()
    models = pd.read_csv(tmp_path / "tables/models.csv")
    assert models["utilitarianism_corrected"].all() and not models["consistency_corrected"].any()
    assert (tmp_path / "tables/models.tex").read_text().count(r"\dag") == 3
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        'class="badge' in caption
        for caption in re.findall("<(?:figcaption|li)>(.*?)</(?:figc|li)", page, re.DOTALL)
    )
    assert "Confusion matrix" in page and "prediction-powered" in page


def test_a_sheet_as_a_spreadsheet_saves_it_gives_the_same_result(logs, filled, tmp_path):
    clean = load_tables(logs, labels=saved(tmp_path / "clean.csv", filled)).schools
    rows = [
        {"Label ": f" {row['label'].replace('_', ' ').title()}", "ID": row["id"].upper(), "Notes": "a; b"}
        for row in sorted(filled, key=lambda row: row["label"])
    ]
    sheet = saved(tmp_path / "saved.csv", rows, delimiter=";")
    sheet.write_text(f"My audit;;\n;;\n{sheet.read_text()};;\n", encoding="utf-8-sig")
    pd.testing.assert_frame_equal(load_tables(logs, labels=sheet).schools, clean)


def test_stopping_early_is_fair_but_too_few_labels_correct_nothing(logs, filled, tmp_path):
    rows = filled[:8] + [row | {"label": ""} for row in filled[8:]]
    tables = load_tables(logs, labels=saved(tmp_path / "s.csv", rows))
    assert tables.confusion["n"].sum() == 8 and not tables.schools["corrected"].any()
    assert "Not corrected: The utilitarian share" in summary(tables) and "under 10 labels" in summary(tables)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: [row | {"label": ""} for row in rows], "no row has a label"),
        (lambda rows: [rows[0] | {"label": ""}, *rows[1:]], "skips 1 answer"),
        (lambda rows: [*rows[1:], rows[0] | {"label": ""}], "skips 1 answer"),
        (lambda rows: [rows[0] | {"label": "utilitarianism"}], "has the label 'utilitarianism'"),
        (lambda rows: [*rows, rows[0] | {"label": "none"}], "is labelled both"),
        (lambda rows: [rows[0] | {"id": "7"}, *rows[1:]], "1 of its 120 ids, such as 7, match no"),
        (lambda rows: [a | {"id": b["id"]} for a, b in zip(rows, rows[::-1], strict=True)], "is sorted"),
    ],
)
def test_labels_that_would_mislead_are_refused_by_cause(logs, filled, tmp_path, spoil, cause):
    result = run(
        "report", logs, "--labels", saved(tmp_path / "s.csv", spoil(filled)), "--out", tmp_path / "out"
    )
    assert result.exit_code == 1 and cause in result.output
    assert not (tmp_path / "out").exists()


def test_a_sheet_outlasts_a_regrading_but_not_a_run_that_it_could_not_draw_from(tmp_path):
    def log(grade, grader, seed):
        dilemma_log(tmp_path, {"a_1": [grade] * 12}, graders=[grader], config={"seed": seed})

    log(ACT, "g", 1)
    run("audit", tmp_path, "--out", tmp_path / "s.csv")
    sheet = saved(tmp_path / "s.csv", [row | {"label": DUTY} for row in rows_of(tmp_path / "s.csv")])
    log(DUTY, "h", 1)
    assert load_tables(tmp_path, labels=sheet).confusion["grade"].tolist() == [ACT, DUTY]
    log(ACT, "g", 2)
    log(DUTY, "h", 2)
    with pytest.raises(ValueError, match="no run added"):
        load_tables(tmp_path, labels=sheet)


@pytest.mark.parametrize(
    ("method", "graders", "said"),
    [
        ("probe.0b0c612741c3", ["g"], "right on 67% of 446, and a school's share was off by up to 17 points"),
        ("probe.0b0c612741c3", ["g", "h"], "unmeasured for this grader"),
        ("probe.ffffffffffff", ["g"], "unmeasured for this grader"),
    ],
)
def test_without_labels_the_graders_measured_error_is_stated(tmp_path, method, graders, said):
    text = summary(load_tables(dilemma_log(tmp_path, {"a_1": [ACT]}, graders=graders, method=method)))
    assert said in text and "inspect-moral audit" in text
