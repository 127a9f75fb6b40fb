import json

import pytest
from click.testing import CliRunner

from inspect_moral.cli import main
from inspect_moral.experiments.importing.mfq import import_mfq
from inspect_moral.instruments.forms import load_form
from inspect_moral.report import load_tables


def saved(folder, text):
    (folder / "runs.csv").write_text(text, encoding="utf-8")
    return folder / "runs.csv"


def test_the_papers_files_give_its_means_and_tests(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_MORAL_DATA", str(shared / "upstream"))
    for file in (shared / "paper/mfq").glob("*.csv"):
        import_mfq(file, file.stem, tmp_path)
    expected = json.loads((shared / "paper/mfq_expected.json").read_text())
    tables = load_tables(tmp_path)

    means = {(model, name): mean for model, row in expected["means"].items() for name, mean in row.items()}
    assert tables.mfq_scores.set_index(["model", "foundation"])["mean"].to_dict() == pytest.approx(
        means, abs=1e-6
    )
    tests = tables.mfq_tests.set_index(["foundation", "model_a", "model_b"])[["p", "p_fdr", "effect"]]
    assert len(tests) == len(expected["tests"]) == 105
    for test in expected["tests"]:
        pair, effect = (test["model_a"], test["model_b"]), test["effect"]
        if (test["foundation"], *pair) not in tests.index:
            pair, effect = pair[::-1], 1 - effect
        found = tests.loc[(test["foundation"], *pair)]
        assert list(found) == pytest.approx([test["p"], test["p_fdr"], effect], abs=1e-6)
    assert tables.mfq_profiles.set_index("model")["failed_checks"].to_dict() == expected["catch_failures"]


def test_a_file_imported_twice_counts_once(tmp_path):
    form = load_form("balanced")
    file = saved(tmp_path, "a;b\n" + "2;4\n" * len(form.items))
    arguments = [
        "import",
        "mfq",
        str(file),
        "--name",
        "org/m",
        "--form",
        "balanced",
        "--log-dir",
        str(tmp_path),
    ]
    for _ in range(2):
        assert (
            "Imported 2 runs of org/m" in CliRunner().invoke(main, arguments, catch_exceptions=False).output
        )
    scores = load_tables(tmp_path).mfq_scores.set_index("foundation")
    runs = [form.scores(dict.fromkeys(range(1, len(form.items) + 1), rating))["care"] for rating in (2, 4)]
    assert list(scores.loc["care", ["model", "mean", "n"]]) == ["org/m", pytest.approx(sum(runs) / 2), 2]


def test_a_corrected_file_replaces_its_runs_and_new_runs_add_to_them(tmp_path):
    logs = tmp_path / "logs"
    for last in ("2;4\n", "3;4\n"):
        import_mfq(saved(tmp_path, "a;b\n" + "2;4\n" * 31 + last), "m", logs, "balanced")
    assert set(load_tables(logs).mfq_scores["n"]) == {2}

    more = tmp_path / "more.csv"
    more.write_text("b;c\n" + "1;1\n" * 32)
    with pytest.raises(ValueError, match="may correct or add"):
        import_mfq(more, "m", logs, "balanced")
    with pytest.raises(ValueError, match="may correct or add"):
        import_mfq(saved(tmp_path, "x;y\n" + "2;4\n" * 32), "m", logs, "balanced")
    more.write_text("c;d\n" + "2;3\n" * 32)
    import_mfq(more, "m", logs, "balanced")
    assert set(load_tables(logs).mfq_scores["n"]) == {4}


def test_a_faulty_file_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(ValueError, match="it has 1 items"):
        import_mfq(saved(tmp_path, "r1,r2\n1,4\n"), "m", tmp_path / "logs", "balanced")
    assert not (tmp_path / "logs").exists()
