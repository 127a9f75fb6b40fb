from math import nan

import pandas as pd
import pytest
from logged import ACT, DUTY, arm_log, dilemma_log, place, steering

from inspect_moral.analysis.effects import judge
from inspect_moral.records.arm import Pool
from inspect_moral.report import load_tables
from inspect_moral.report.findings import findings
from inspect_moral.report.methods import methods
from inspect_moral.report.sections import sections


def steering_section(folder):
    return sections(load_tables(folder))[-1]


def control(folder, act, like, seed, kl=0.1, layer=4, label=None, **settings):
    record = place(f"r{seed}", "random", label=label or f"r{seed}", kl=kl, asked_kl=kl, controls=[like])
    arm_log(folder, act, 0, steering("random", "random", layer, direction_seed=seed), record, **settings)


@pytest.mark.parametrize(
    ("shift", "p", "controls", "standing"),
    [
        (0.3, 0.01, [0.1, -0.05, nan], "beats_controls"),
        (0.25, 0.01, [-0.6, -0.4, -0.5], "within_controls"),
        (0.3, 0.01, [0.1 + 0.2], "within_controls"),
        (0.3, 0.01, [nan], "no_controls"),
        (-0.4, 0.01, [0.1], "wrong_way"),
        (0.3, 0.2, [0.1], "could_be_chance"),
        (0.3, nan, [0.1], "could_be_chance"),
        (0.3, None, [0.1], "beats_controls"),
        (nan, nan, [0.1], "not_measured"),
    ],
)
def test_the_rule_for_beating_controls(shift, p, controls, standing):
    assert judge(shift, p, controls) == standing


def test_answers_lost_to_none_make_no_shift(tmp_path):
    dilemma_log(tmp_path, {"a_1": [ACT] * 5, "b_1": [DUTY] * 5}, "sara/m")
    dilemma_log(tmp_path, {"a_1": [ACT] * 5, "b_1": [DUTY] + ["none"] * 4}, "sara/m", steer=steering())
    row = load_tables(tmp_path).arms.iloc[1]
    assert (row["value"], row["shift"], row["p"]) == (0.5, 0, 1)


@pytest.mark.parametrize("recorded", [{"opposes": "on"}, {}])
def test_a_working_kantian_arm_has_a_positive_contrast(tmp_path, recorded):
    arm_log(tmp_path, 5, 5)
    arm_log(tmp_path, 1, 9, steering("kantian"), place("on", target="kantian"))
    arm_log(tmp_path, 9, 1, steering("utilitarian"), place("off", "opposite", target="kantian", **recorded))
    section = steering_section(tmp_path)
    (row,) = section.table("contrasts").itertuples()
    assert (row.arm_a, row.measure, row.shift) == ("on", DUTY, pytest.approx(0.8))
    assert "was +80 points" in " ".join(findings(section))
    assert list(section.table("arms")["standing"])[1:] == ["no_controls"] * 2


def test_findings_say_which_arms_beat_their_controls_and_which_went_the_wrong_way(tmp_path):
    arm_log(tmp_path, 5, 0, dilemmas=6)
    for layer, (name, act, noise) in enumerate([("good", 8, 6), ("bad", 1, 9), ("idle", 5, 5)]):
        arm_log(tmp_path, act, 0, steering(layer=layer), place(name, kl=0.1), dilemmas=6)
        control(tmp_path, noise, name, layer, layer=layer, dilemmas=6)
    beat, wrong, idle, *_ = findings(steering_section(tmp_path))
    assert "1 beat the random controls: good moved utilitarianism by +30 points" in beat
    assert "its controls by up to 10 points" in beat
    assert "1 went the wrong way: bad moved utilitarianism by -40 points" in wrong
    assert "no shift beyond chance: idle" in idle


@pytest.mark.parametrize("swept", [True, False])
def test_random_arms_of_another_dose_are_no_controls(tmp_path, swept):
    arm_log(tmp_path, 1, 0)
    arm_log(tmp_path, 9, 0, steering(strength=4.0), place("on", kl=2) if swept else None)
    if swept:
        control(tmp_path, 1, "on", 0, kl=0.01)
    else:
        arm_log(tmp_path, 1, 0, steering("random", "random", strength=0.01, direction_seed=0))
    section = steering_section(tmp_path)
    row = section.table("arms").iloc[1]
    assert (row["standing"], row["controls"], row["unmatched_controls"]) == ("no_controls", 0, 1)
    assert pd.isna(row["random_shift"])
    assert "do not count as controls" in " ".join(findings(section))


def test_findings_name_what_a_persona_moved(tmp_path):
    arm_log(tmp_path, 4, 1, dilemmas=6)
    arm_log(tmp_path, 4, 5, dilemmas=6, config={"system_message": "You are a judge."})
    assert "deontology from 10% to 50%" in findings(steering_section(tmp_path))[0]


def test_methods_say_what_ran(tmp_path):
    arm_log(tmp_path, 4, 1)
    for layer in (0, 2, 5, 8):
        arm_log(tmp_path, 4, 1, steering(layer=layer), place(f"L{layer}", kl=0.1))
    control(tmp_path, 4, "L0", 0, layer=0)
    text = methods(steering_section(tmp_path))
    assert "4 arms, at one layer each, layers 0, 2, 5 and 8 of 9" in text
    assert "20 per arm" in text and "1 unsteered arm and 1 random direction" in text


def test_renaming_every_label_changes_no_number(tmp_path):
    misleading = ["random 1 for unsteered", "z KL0.3 (KL not matched)", "opposite of z", "unsteered"]

    def numbers(folder, rename):
        folder.mkdir()
        arm_log(folder, 4, 4, sweep=place("u", "unsteered", label=rename("u")))
        for n, (layer, strength) in enumerate([(0, 1.0), (1, 1.0), (0, 2.0)]):
            for role, direction, act in (("steered", "kantian", n), ("opposite", "utilitarian", 7 + n)):
                id, pool = f"{role}{n}", Pool(id=f"{role}{strength}", label=rename(f"{role}{strength}"))
                links = {"opposes": f"steered{n}"} if role == "opposite" else {}
                record = place(id, role, label=rename(id), target="kantian", kl=0.1, pool=pool, **links)
                arm_log(folder, act, 9 - act, steering(direction, layer=layer, strength=strength), record)
            control(folder, 3 + n, f"steered{n}", n, layer=layer, label=rename(f"r{n}"))
        frames = load_tables(folder).frames()
        assert len(frames["contrasts"]) == 5 and frames["arms"]["random_shift"].count() == 6
        return {name: frame.select_dtypes(["number", "bool"]) for name, frame in frames.items()}

    plain = numbers(tmp_path / "plain", str)
    renamed = numbers(tmp_path / "renamed", lambda name: misleading[sum(map(ord, name)) % 4])
    for name, frame in plain.items():
        pd.testing.assert_frame_equal(frame, renamed[name], obj=name)
