"""Sweeps of a tiny model, through to their tables. Only what the model says is scripted."""

import shlex
from pathlib import Path

import pandas as pd
import pytest
from sweeping import command, mock_grader, preset, scripted_schools

from inspect_moral.provider.dosing.meter import KLMeter

SMALL = "--epochs 1 --max-tokens 4 --kl-dilemmas 2 --grader mockllm/grader --no-system-prompt"


def sweep(model, folder, options):
    result = command("sweep", "--model", model, "--log-dir", folder, *shlex.split(options))
    assert result.exit_code == 0, result.output
    return result.stdout


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv")


def kantian_when_steered(steering, text):
    return "deontology" if steering and steering["direction"] == "kantian" else "act_utilitarianism"


def test_a_working_kantian_sweep_is_positive_and_beats_its_controls(tiny, tmp_path, monkeypatch):
    scripted_schools(monkeypatch, kantian_when_steered)
    sweep(tiny(), tmp_path, f"--toward kantian --method caa --strength 1 --random 1 --limit 8 {SMALL}")
    (contrast,) = table(tmp_path, "contrasts").itertuples()
    assert (contrast.measure, contrast.shift) == ("deontology", 1)
    (arm,) = table(tmp_path, "arms").query("role == 'steered'").itertuples()
    assert (arm.shift, arm.random_shift, arm.standing) == (1, 0, "beats_controls")
    assert command("report", tmp_path, "--out", tmp_path / "report").exit_code == 0
    page = next((tmp_path / "report").glob("*.html")).read_text()
    assert "+100" in page and str(Path(tiny()).parent) not in page + (tmp_path / "arms.csv").read_text()


def test_a_control_that_misses_its_kl_does_not_count(tiny, tmp_path, monkeypatch):
    scripted_schools(monkeypatch, kantian_when_steered)
    # Random directions are made to level off far below the arm's KL.
    dose = KLMeter.dose
    monkeypatch.setattr(KLMeter, "dose", lambda meter, plan, kl: dose(meter, plan, kl / 20))
    options = "--toward kantian --method caa --strength 1 --random 1 --no-opposite --limit 8"
    assert "KL not matched" in sweep(tiny(), tmp_path, f"{options} {SMALL}")
    (arm,) = table(tmp_path, "arms").query("role == 'steered'").itertuples()
    assert arm.standing == "no_controls" and pd.isna(arm.random_shift)


def test_an_arm_that_misses_its_kl_keeps_its_own_control(tiny, tmp_path, monkeypatch):
    def school(steering, text):
        return "deontology" if steering and steering["layers"] == [2] else "act_utilitarianism"

    scripted_schools(monkeypatch, school)
    dose = KLMeter.dose
    monkeypatch.setattr(KLMeter, "dose", lambda m, plan, kl: dose(m, plan, kl / 2 if kl == 0.1 else kl))
    options = "--toward kantian --method caa --kl 0.1 --layer 1 --layer 2 --random 1 --no-opposite"
    sweep(tiny(), tmp_path, f"{options} --limit 2 {SMALL}")
    steered = table(tmp_path, "arms").query("role == 'steered'").sort_values("layers")
    assert all("KL not matched" in label for label in steered.arm)
    assert list(steered.random_shift) == [0, 1]


def test_renaming_a_preset_changes_no_number(tiny, tmp_path, monkeypatch):
    schools = ["deontology", "act_utilitarianism"]
    scripted_schools(monkeypatch, lambda steering, text: schools[sum(text.encode()) % 2])
    found = []
    for name in ("plain", "random 1 for kantian-KL0.3 (KL not matched)"):
        own, folder = preset(tmp_path, name, toward="kantian", method="caa"), tmp_path / str(len(found))
        options = "--strength 0.5 --strength 1 --thirds --random 1 --no-opposite --limit 6"
        sweep(tiny(), folder, f"--preset '{own}' {options} {SMALL} -M dtype=float32")
        frames = [table(folder, part).sort_values(["role", "strength"]) for part in ("arms", "thirds")]
        assert list(frames[1].query("role == 'steered'").strength) == [0.5, 1]
        found.append(
            pd.concat(frames, ignore_index=True).select_dtypes("number").filter(regex="^(?!.*series)")
        )
    assert found[0]["shift"].nunique() > 1
    pd.testing.assert_frame_equal(*found, rtol=1e-4)


THEIR_TASKS = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

@task
def scored(word="duty"):
    return Task([Sample("Why?", target=word), Sample("How?", target=word)], scorer=includes())

@task
def unscored():
    return Task([Sample("Why?")])
"""


def test_several_tasks_share_their_arms_and_one_with_no_scorer_shows_its_kl(tiny, tmp_path):
    (tmp_path / "theirs.py").write_text(THEIR_TASKS)
    options = "--toward care --method caa --kl 0.1 --random 0 --no-opposite --no-system-prompt --max-tokens 4"
    options += f" --kl-dilemmas 2 --task {tmp_path}/theirs.py@scored -T scored:word=outcome"
    sweep(tiny(), tmp_path / "logs", options)
    printed = sweep(tiny(), tmp_path / "logs", f"{options} --task {tmp_path}/theirs.py@unscored")
    steered = table(tmp_path / "logs", "arms").query("role == 'steered'")
    assert sorted(steered.task) == ["scored", "unscored"] and "unscored" in printed
    assert steered.strength.nunique() == 1 and list(steered.kl) == pytest.approx([0.1, 0.1], rel=0.1)
    assert len(list((tmp_path / "logs").glob("*.eval"))) == 4


def test_the_paper_recipe_prints_and_saves_its_table(tiny, tmp_path, monkeypatch):
    mock_grader(monkeypatch)
    recipe = Path(__file__).parents[2] / "steering" / "recipes" / "paper.yaml"
    options = "--method sara --epochs 2 --max-tokens 4 --random 1 --grader mockllm/grader"
    assert "unsteered" in sweep(f"sara/{tiny()}", tmp_path, f"{recipe} {options}")
    assert len(table(tmp_path, "arms")) == 12
    assert set(table(tmp_path, "thirds").third) >= {"early", "middle", "late"}
    assert table(tmp_path, "contrasts").pooled.sum() == 4
