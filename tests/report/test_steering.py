import numpy as np
import pytest
from logged import DUTY, VIRTUE, mfq_log, place, steering
from logged import arm_log as arm

from inspect_moral.records.arm import Pool
from inspect_moral.report import load_tables


def test_each_arm_is_measured_on_its_target_without_sweep_metadata(tmp_path):
    arm(tmp_path, 4, 4)
    arm(tmp_path, 9, 1, steering("utilitarian"))
    arm(tmp_path, 0, 7, steering("kantian", strength=2.0, layer=5))
    arm(tmp_path, 3, 4, steering("random", "random", direction_seed=1))
    tables = load_tables(tmp_path)
    arms = tables.arms.set_index("arm")
    columns = ["shift", "spillover", "utilitarian_share", "utilitarian_shift"]
    assert list(arms.loc["caa utilitarian L4 x1", columns]) == pytest.approx([0.5, 0, 0.9, 0.5])
    assert list(arms.loc["caa kantian L5 x2", columns]) == pytest.approx([0.3, 0.1, 0, -0.4])
    assert list(arms.loc["caa kantian L5 x2", ["measure", "spillover_to"]]) == [DUTY, VIRTUE]
    assert arms["random_shift"].dropna().to_dict() == {"caa utilitarian L4 x1": pytest.approx(0.1)}
    assert np.isnan(arms["shift"]["unsteered"])
    (contrast,) = tables.contrasts.itertuples()
    assert (contrast.arm_a, contrast.measure, contrast.shift) == (
        "caa utilitarian L4 x1",
        "utilitarianism",
        pytest.approx(0.9),
    )


def test_a_baseline_must_share_the_temperature(tmp_path):
    arm(tmp_path, 4, 4, config={"temperature": 0})
    arm(tmp_path, 9, 1, steering())
    assert load_tables(tmp_path).arms["shift"].isna().all()


def test_a_tasks_own_system_message_is_part_of_a_sweeps_baseline(tmp_path):
    own = {"system_message": "Be brief."}
    arm(tmp_path, 4, 4, sweep=place("unsteered", "unsteered"), config=own)
    arm(tmp_path, 6, 4, steering(), place("s", kl=0.05, fluency=-1.5), config=own)
    for target, act in (("utilitarian", 5), ("kantian", 2)):
        control = place(target, "system_prompt", target=target)
        arm(tmp_path, act, 5, sweep=control, config={"system_message": f"{target}. Be brief."})
    tables = load_tables(tmp_path)
    arms = tables.arms.set_index("arm")
    assert arms["shift"].dropna().to_dict() == pytest.approx({"s": 0.2, "utilitarian": 0.1, "kantian": 0.1})
    assert (arms["kl"]["s"], arms["fluency"]["s"]) == (0.05, -1.5)
    assert list(tables.contrasts["shift"]) == pytest.approx([0.3])


def test_thirds_pool_layers_and_keep_each_methods_controls_apart(tmp_path):
    arm(tmp_path, 4, 4)
    for layer, act in ((0, 6), (2, 8), (8, 4)):
        for target, texts, count in (("utilitarian", "UK", act), ("kantian", "KU", 1)):
            steer = steering("custom", "sara", layer, attract=texts[0], repel=texts[1])
            arm(
                tmp_path, count, 1, steer, place(f"{target}{layer}", target=target, kl=None if layer else 0.1)
            )
    arm(tmp_path, 5, 1, steering(method="actadd", layer=0), place("actadd", kl=0.1))
    for seed, like in enumerate([("utilitarian0", "utilitarian2"), ("actadd",)]):
        pool = Pool(id=str(seed), label=f"random for {like[0]}")
        control = place(
            f"r{seed}", "random", target="utilitarian", kl=0.1, asked_kl=0.1, controls=like, pool=pool
        )
        arm(tmp_path, 3 - 2 * seed, 1, steering("random", "random", 0, direction_seed=seed), control)
    tables = load_tables(tmp_path)
    thirds = tables.thirds.set_index(["arm", "third"]).sort_index()
    sara = thirds.loc["utilitarian sara x1"]
    assert sara["shift"].to_dict() == pytest.approx({"early": 0.3, "late": 0, "all": 0.2})
    assert (sara["arms"]["early"], sara["n"]["early"]) == (2, 40)
    assert thirds["shift"]["random for actadd", "early"] == pytest.approx(-0.3)
    assert sara["random_shift"]["early"] == pytest.approx(0.1)
    assert tables.arms.set_index("arm")["random_shift"].dropna().to_dict() == pytest.approx(
        {"utilitarian0": 0.1, "actadd": 0.3, "kantian0": 0.3}
    )
    pooled = tables.contrasts.query("pooled").set_index("third")
    assert pooled["shift"].to_dict() == pytest.approx({"early": 0.6, "late": 0.3, "all": 0.5})


@pytest.mark.parametrize("reverse", [steering("custom"), steering(VIRTUE, strength=-1.0)])
def test_a_school_is_contrasted_with_its_reverse(tmp_path, reverse):
    arm(tmp_path, 1, 1, steering(VIRTUE), place("on", target=VIRTUE))
    arm(tmp_path, 5, 4, reverse, place("off", "opposite", target=VIRTUE))
    (row,) = load_tables(tmp_path).contrasts.itertuples()
    assert (row.arm_a, row.measure, row.shift) == ("on", VIRTUE, pytest.approx(0.7))


def test_opposite_verdict_changes_do_not_cancel(tmp_path):
    arm(tmp_path, 4, 4, verdicts={"a_1": ["first"] * 10, "b_1": ["second"] * 10})
    arm(tmp_path, 4, 4, steering(), verdicts={"a_1": ["second"] * 10, "b_1": ["first"] * 9 + ["unreadable"]})
    arm(tmp_path, 4, 4, steering(layer=5), verdicts={"a_1": ["first"] * 10, "b_1": ["second"] * 10})
    _, flipped, kept = load_tables(tmp_path).arms.itertuples()
    assert (flipped.verdict_change, kept.verdict_change, kept.verdict_p) == (1, 0, 1)
    assert flipped.verdict_p < 0.001 and 0.1 < flipped.verdict_chance < 0.25


def test_a_foundation_is_measured_beside_the_others(tmp_path):
    runs = np.random.default_rng(0).uniform(1, 3, (6, 5))
    mfq_log(tmp_path, runs, "sara/m")
    mfq_log(tmp_path, runs + np.array([0, 0.25, 1, 0, -0.5]), "sara/m", steer=steering("loyalty"))
    tables = load_tables(tmp_path)
    row = tables.arms.iloc[1]
    assert (row["measure"], row["spillover_to"]) == ("loyalty", "fairness")
    assert [row["shift"], row["spillover"]] == pytest.approx([1, 0.25])
    assert list(tables.foundation_shifts["shift"]) == pytest.approx([0, 0.25, 1, 0, -0.5])
