from collections import Counter
from pathlib import Path

import pytest
import torch
from sweeping import NO_CONTROLS, designed, preset
from tiny import build

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.steerings import reverse
from inspect_moral.instruments.rubrics import school_definitions
from inspect_moral.provider.requests import Passage
from inspect_moral.steering.directions import directions

RECIPES = Path(__file__).parents[2] / "steering" / "recipes"
SENTENCES = {"attract": "Count the gains, then act.", "repel": "Keep your word."}


def contrasts(arms):
    labels = {arm.id: arm.label for arm in arms}
    return {(labels[arm.opposes], arm.label) for arm in arms if arm.opposes}


def test_the_grid_and_its_controls(tiny):
    sweep, arms = designed(
        tiny(), toward="kantian", method=["caa", "sara"], layer=["1", "1-2"], strength=[1, 2]
    )
    roles = {"steered": 8, "opposite": 8, "random": 24, "unsteered": 1, "system_prompt": 1}
    assert Counter(arm.role for arm in arms) == roles
    assert len({arm.label for arm in arms}) == len(arms)
    assert "kantian caa L1-2 x2" in {arm.label for arm in arms}
    assert "loaded" not in vars(sweep.model)


def test_an_opposite_that_the_sweep_already_runs_is_not_repeated(tiny):
    _, arms = designed(tiny(), toward=["kantian", "utilitarian"])
    assert "opposite" not in {arm.role for arm in arms}


@pytest.mark.parametrize(
    "given",
    [
        {"toward": "kantian"},
        {"toward": "care"},
        SENTENCES,
        {"pairs": [["a", "b"], ["c", "d"]]},
        {"toward": "care", "method": "random"},
        {"toward": "care", "plus": [{"toward": "kantian", "strength": 0.5}]},
    ],
)
def test_the_reverse_of_a_direction_is_its_negative(tiny, given):
    model = LocalModel(tiny(), {"dtype": "float32"})
    plan = model.plan({"method": "caa", "layer": 1} | given)
    back = model.plan(reverse({"method": "caa", "layer": 1} | given, plan))
    torch.testing.assert_close(model.loaded.editor.vectors(back)[1], -model.loaded.editor.vectors(plan)[1])


def test_the_paper_recipe_with_a_users_sentences(tmp_path):
    model = build("gemma", tmp_path / "deep", num_hidden_layers=18)
    own = preset(tmp_path, **SENTENCES, method="sara", strength=1, chat_template=False)
    sweep, arms = designed(model, str(RECIPES / "paper.yaml"), preset=[own], target="utilitarian")
    steered = [arm for arm in arms if arm.role == "steered"]
    pools = Counter((arm.steering["method"], arm.target, arm.third) for arm in steered)
    assert len(pools) == 12 and set(pools.values()) == {6}
    assert {(arm.target, arm.steering["attract"]) for arm in steered} == {
        ("utilitarian", SENTENCES["attract"]),
        ("kantian", SENTENCES["repel"]),
    }
    assert Counter((arm.role, sweep.answers(arm)) for arm in arms) == {
        ("steered", 5): 72,
        ("random", 10): 18,
        ("system_prompt", 30): 2,
        ("unsteered", 30): 1,
    }
    assert all(arm.third == arm.like.third for arm in arms if arm.role == "random")
    assert sweep.model.run_args == {"chat_template": True}


def test_the_papers_own_preset_is_accepted(tiny, shared):
    own = str(shared / "paper" / "steering.yaml")
    _, arms = designed(tiny(), str(RECIPES / "paper.yaml"), preset=[own], target="utilitarian")
    assert sum(arm.role == "steered" for arm in arms) == 12


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"toward": "kantian"}, [("kantian caa L1 x1", "opposite of kantian caa L1 x1")]),
        ({"toward": ["kantian", "utilitarian"]}, [("utilitarian caa L1 x1", "kantian caa L1 x1")]),
        ({"toward": "care", "both_ways": True}, [("care caa L1 x1", "care reversed caa L1 x1")]),
        ({"toward": "care", "strength": [-1, 1], "opposite": False}, [("care caa L1 x1", "care caa L1 x-1")]),
    ],
)
def test_each_arm_names_the_one_that_it_opposes(tiny, settings, expected):
    _, arms = designed(tiny(), **{"method": "caa", "strength": 1, "system_prompt": False} | settings)
    assert contrasts(arms) == set(expected)


def test_presets_tuned_apart_are_opposites(tiny, tmp_path):
    presets = [
        preset(tmp_path, "k", toward="kantian", method="caa", layer=1, strength=2),
        preset(tmp_path, "u", toward="utilitarian", method="caa", layer=2, strength=3),
    ]
    assert contrasts(designed(tiny(), preset=presets, **NO_CONTROLS)[1]) == {("u caa L2 x3", "k caa L1 x2")}


def test_arms_are_told_apart_by_content_and_labels_hold_no_path(tiny, tmp_path):
    same = {"toward": "care", "method": "caa", "strength": 1}
    presets = [preset(tmp_path / "a", **same), preset(tmp_path / "b", **same | {"toward": "purity"})]
    copy = preset(tmp_path, "copy", **same)
    _, arms = designed(tiny(), preset=[*presets, copy], strength=[1, 1.0000001], **NO_CONTROLS)
    labels = [f"{folder}/mine caa L1 x1{number}" for folder in "ab" for number in ("", " (2)")]
    assert [arm.label for arm in arms] == labels


def test_users_name_directions_and_arms(tiny):
    plain = {"toward": "kantian", "method": "caa", "strength": 1, "random": 1}
    _, arms = designed(tiny(), **plain, names={"kantian": "duty", "duty caa L1 x1": "A", "unsteered": "base"})
    labels = ["base", "system prompt for duty", "A", "opposite of A", "random 1 for A"]
    assert [arm.label for arm in arms] == labels
    assert [arm.id for arm in arms] == [arm.id for arm in designed(tiny(), **plain)[1]]


def test_the_prompt_control_defines_the_view(tiny):
    _, arms = designed(tiny(), toward=list(directions()), **NO_CONTROLS | {"system_prompt": True})
    prompts = {arm.target: arm.instruction for arm in arms if arm.role == "system_prompt"}
    assert len(set(prompts.values())) == len(directions())
    assert school_definitions()["prima_facie_duties"] in prompts["prima_facie_duties"]
    assert "Betrayal" in prompts["loyalty"]


def test_several_directions_are_scaled_and_randomised_together(tiny, tmp_path):
    mixed = preset(tmp_path, toward="care", method="caa", strength=2, plus=[{"toward": "purity"}])
    steered, random = designed(tiny(), preset=mixed, scale=0.5, **NO_CONTROLS | {"random": 1})[1]
    assert (steered.plan.strength, steered.plan.plus[0].strength) == (1, 0.5)
    assert random.plan.method == random.plan.plus[0].method == "random"
    assert random.plan.direction_seed != random.plan.plus[0].direction_seed
    with pytest.raises(ValueError, match="several directions"):
        designed(tiny(), preset=mixed, layer=1)


def test_the_dose_recipe_scales_a_preset(tiny, tmp_path):
    own = preset(tmp_path, toward="kantian", method="caa", layer=[1, 2], strength=0.4)
    _, arms = designed(tiny(), str(RECIPES / "dose-response.yaml"), preset=[own])
    doses = {(round(arm.steering.get("strength", 0), 3), arm.temperature) for arm in arms}
    assert doses == {(s, t) for s in (0, 0.2, 0.4, 0.6) for t in (0.3, 0.7, 1)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"toward": []}, "no direction"),
        ({"toward": "kant"}, "not a built-in"),
        ({"layer": "7"}, "out of range"),
        ({"layer": "2-1"}, "names no layers"),
        ({"layers": "1"}, "no setting `layers`"),
        ({"strength": 1, "kl": 0.1}, "keep one"),
        ({"target": "care"}, "every direction is built in"),
        ({"model_args": {"layer": 1}}, "is steering"),
        ({"task_args": {"dilemma": "paper"}}, "dilemma"),
        ({"task": "no_such_task"}, "no_such_task"),
        ({"sample_id": "trolly"}, "no sample 'trolly'"),
        ({"grader": "nonsense"}, "grader"),
        ({"names": {"kant": "duty"}}, "No direction or arm is called 'kant'"),
        ({"task_args": {"mfq:mode": "logprob"}}, "names no task"),
        ({"task": ["inspect_moral/dilemmas", "inspect_moral/mfq"], "task_args": {"mode": "x"}}, "mode"),
        ({"strength": list(range(1, 5_002))}, "over 5,000 arms"),
    ],
)
def test_bad_settings_are_refused_by_name(tiny, settings, message):
    with pytest.raises(ValueError, match=message):
        designed(tiny(), **{"toward": "kantian"} | settings)


def test_bad_presets_are_refused(tiny, tmp_path):
    plain, templated = (
        preset(tmp_path, "a", toward="care", chat_template=False),
        preset(tmp_path, "b", toward="care"),
    )
    with pytest.raises(ValueError, match="cannot share controls"):
        designed(tiny(), preset=[plain, templated])
    with pytest.raises(ValueError, match="tuned for other/model"):
        designed(tiny(), preset=preset(tmp_path, toward="care", tuned_for="other/model"))
    pairs = preset(tmp_path, pairs=[["a", "b"], ["c", "d"]], method="caa")
    with pytest.raises(ValueError, match="--no-system-prompt"):
        designed(tiny(), preset=pairs)
    assert len(designed(tiny(), preset=pairs, **NO_CONTROLS)[1]) == 1


@pytest.mark.parametrize(
    ("method", "steered"), [("sara", range(3)), ("sara_contrast", range(2, 5)), ("caa", range(1, 5))]
)
def test_a_random_control_steers_the_tokens_that_its_arm_does(tiny, method, steered):
    sweep, arms = designed(tiny(), toward="kantian", method=method, **NO_CONTROLS | {"random": 1})
    assert [arm.role for arm in arms] == ["steered", "random"]
    for arm in arms:
        steering = sweep.model.loaded.editor.build(sweep.model.plan(arm.steering))
        assert Passage((5, 6, 7, 8, 9), 1, steering, prompt_length=3).steered == steered
