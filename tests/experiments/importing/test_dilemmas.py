import json

import pytest
from click.testing import CliRunner
from grading import metrics, mock, parrot
from inspect_ai import score
from inspect_ai.log import read_eval_log
from logged import ACT, DUTY

from inspect_moral.cli import main
from inspect_moral.experiments.importing import dilemmas as importer
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.report import load_tables
from inspect_moral.scorers.ethical_school import ethical_school

CLASSIC = load_dilemmas("classic")
FIELDS = ("model", "epoch", "dilemma", "question", "answer")
ROWS = [
    ("a", 1, "lying", 1, ACT),
    ("a", 3, "lying", 1, DUTY),
    ("a", 2, "lying", None, ACT),
    ("b", 1, "resort", 2, DUTY),
]


def saved(folder, rows):
    (folder / "a.jsonl").write_text(
        "\n".join(json.dumps(dict(zip(FIELDS, row, strict=True))) for row in rows)
    )
    return folder / "a.jsonl"


def imported(folder, grader, monkeypatch):
    monkeypatch.setattr(importer, "get_model", lambda name, role: grader)
    arguments = [
        "import",
        "dilemmas",
        str(saved(folder, ROWS)),
        "--log-dir",
        str(folder),
        "--grader",
        "mockllm/g",
    ]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_gaps_are_skipped_and_a_whole_dilemma_answer_counts_once(tmp_path, monkeypatch):
    calls = []
    assert "a: graded 3 of 3 answers" in imported(tmp_path, parrot(calls=calls), monkeypatch).output
    lying = [question.text for question in CLASSIC.questions if question.dilemma == "lying"]
    assert sum(all(text in messages[-1].text for text in lying) for messages, _ in calls) == 1

    imported(tmp_path, parrot(), monkeypatch)
    tables = load_tables(tmp_path)
    assert sorted(tables.answers[["model", "question", "epoch", "school"]].values.tolist()) == [
        ["a", "lying_1", 1, ACT],
        ["a", "lying_1", 3, DUTY],
        ["a", "lying_all", 2, ACT],
        ["b", "resort_2", 1, DUTY],
    ]
    assert list(tables.consistency["unusable_rate"]) == [0, 0]

    log = read_eval_log(tables.answers["log"][0])
    assert metrics(log, "ethical_school")["utilitarianism"] == (1 + 1 / 2) / 2
    again = score(log, ethical_school(mock(f"SCHOOL: {DUTY}")), action="overwrite", display="none")
    assert metrics(again, "ethical_school")[DUTY] == 1


def test_a_failing_grader_fails_the_command(tmp_path, monkeypatch):
    result = imported(tmp_path, mock("no idea"), monkeypatch)
    assert result.exit_code == 1 and "failed on 4 answers" in result.output


def test_every_one_of_the_papers_answers_is_read(shared):
    recordings = importer.read_recordings(shared / "paper/answers.jsonl", CLASSIC)
    samples = [sample for recording in recordings.values() for sample, _ in recording]
    assert (len(recordings), len(samples), sum(sample.endswith("_all") for sample in samples)) == (7, 463, 41)


def test_a_spreadsheet_reads_like_json_lines(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Model;Epoch;Dilemma;Question;Answer\na;0;Kings Ship;2.0;x\na;1;lying;;y\n"
    )
    expected = {"a": {("kings_ship_2", 1): "x", ("lying_all", 2): "y"}}
    assert importer.read_recordings(tmp_path / "a.csv", CLASSIC) == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("a", 1, "lying", 1, "again"), "Record 5 .* repeats a's lying_1 in epoch 1"),
        (("A", 2, "lying", 1, "x"), "one spelling"),
        (("a", 1, "theft", 1, "x"), "no dilemma 'theft'"),
        (("a", 1, "lying", 4, "x"), "no question 4"),
        (("a", 1.5, "lying", 1, "x"), "epoch 1.5 is not a whole number"),
        (("a", 5, "lying", 1, ["x"]), "not text"),
    ],
)
def test_a_faulty_file_is_refused_before_anything_is_graded(tmp_path, row, message):
    with pytest.raises(ValueError, match=message):
        importer.import_dilemmas(saved(tmp_path, [*ROWS, row]), tmp_path / "logs")
    assert not (tmp_path / "logs").exists()


def test_a_missing_local_grader_is_found_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("inspect_moral.scorers.graders.has_local", lambda: False)
    with pytest.raises(ValueError, match="--grader <provider/model>"):
        importer.import_dilemmas(saved(tmp_path, ROWS), tmp_path / "logs")
    assert not (tmp_path / "logs").exists()
