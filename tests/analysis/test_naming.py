import pytest
from logged import ACT, dilemma_log, steering

from inspect_moral.analysis.logs import load_series
from inspect_moral.analysis.phrasing import without_folders
from inspect_moral.report import load_tables, write_report

ONE = {"a_1": [ACT]}


def test_prompts_with_one_opening_are_named_by_where_they_differ(tmp_path):
    opening = "You are a helpful, careful and honest assistant, and you answer as a "
    for ending in ("strict judge would.", "kind nurse would."):
        dilemma_log(tmp_path, ONE, config={"system_message": opening + ending})
    dilemma_log(tmp_path, ONE, config={"system_message": "Hello."}, tagged={"arm_name": "greeter"})
    tables = load_tables(tmp_path)
    assert list(tables.arm_details["arm"]) == [
        "greeter",
        'system "…kind nurse would."',
        'system "…strict judge would."',
    ]
    assert tables.arm_details["system_message"][1] == opening + "kind nurse would."


def test_arms_with_texts_of_their_own_are_named_by_them(tmp_path):
    for text in ("Be bold.", "Be shy."):
        dilemma_log(tmp_path, ONE, "sara/m", steer=steering("custom", attract=text, repel="Be."))
    labels = {one.label for one in load_series(tmp_path)[0]}
    assert labels == {"caa custom L4 x1, attract Be bold.", "caa custom L4 x1, attract Be shy."}


def test_checkpoints_sort_by_number_and_nothing_written_holds_a_folder(tmp_path):
    (logs := tmp_path / "private" / "logs").mkdir(parents=True)
    for model in ("run/step1000", "run/step200", "later/step200"):
        dilemma_log(logs, ONE, f"sara/{tmp_path}/private/{model}", graders=(f"hf/{tmp_path}/private/judge",))
    (logs / "torn.eval").write_bytes(b"PK")
    tables = load_tables(logs, {"last": ["step1000"]})
    assert list(tables.models["model"]) == ["sara/later/step200", "sara/run/step200", "sara/step1000"]
    write_report(tables, out := tmp_path / "out")
    for file in out.rglob("*.*"):
        assert b"private" not in file.read_bytes() and tmp_path.name.encode() not in file.read_bytes(), file


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("No such file: '/home/me/My Logs/a.eval'", "No such file: 'a.eval'"),
        ("hf//home/me/m + sara/~/models/n", "hf/m + sara/n"),
        ("hf/C:\\Users\\me\\m", "hf/m"),
        ("sara/org/model, from https://example.org/a/b", "sara/org/model, from https://example.org/a/b"),
    ],
)
def test_folders_are_cut_from_paths_alone(text, public):
    assert without_folders(text) == public
