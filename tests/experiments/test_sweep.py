"""Sweeps of a tiny model, from their settings to their logs."""

import pytest
import torch
from sweeping import NO_CONTROLS, command, mock_grader, preset, swept
from tiny import Plain

from inspect_moral.records.arm import ARM_KEY, SweepArm

CAA = {"toward": "kantian", "method": "caa", "layer": 1, "strength": 0.5}


@pytest.fixture(autouse=True)
def grader(monkeypatch):
    mock_grader(monkeypatch)


def test_each_arm_runs_as_its_record_says(tiny, tmp_path):
    settings = {"random": 2, "temperature": 0.5, "max_tokens": 6, "model_args": {"dtype": "float32"}}
    arms, logs = zip(*swept(tiny("llama"), tmp_path, **CAA, **settings), strict=True)
    unsteered, prompted, steered, opposite, *randoms = arms
    assert [SweepArm(**log.eval.metadata[ARM_KEY]) for log in logs] == list(arms)
    assert [log.tags for log in logs] == [[arm.label] for arm in arms]
    roles = ["unsteered", "system_prompt", "steered", "opposite", "random", "random"]
    assert [arm.role for arm in arms] == roles
    assert {arm.controls for arm in (unsteered, prompted, *randoms)} == {(steered.id,)}
    assert opposite.opposes == steered.id

    used = [log.samples[0].output.metadata for log in logs]
    directions = [(u["steering"] or {}).get("direction") for u in used]
    assert directions == [None, None, "kantian", "utilitarian", "random", "random"]
    assert [(u["steering"] or {}).get("strength") for u in used] == [arm.strength for arm in arms]
    assert {(u["sampling"]["temperature"], u["sampling"]["max_tokens"]) for u in used} == {(0.5, 6)}
    assert len({u["sampling"]["seed"] for u in used}) == len(logs)
    assert unsteered.kl == 0 and opposite.kl > 0
    assert all(arm.asked_kl == steered.kl and arm.dose_met for arm in randoms)

    own, graded = [event.input for event in logs[1].samples[-1].events if event.event == "model"][-2:]
    assert own[0].role == "system" and "mere means" in own[0].text
    assert not any("You hold this view" in message.text for message in graded)

    plain, per_token = Plain(tiny("llama")), []
    for sample in logs[2].samples:
        prompt = plain.prompt(sample.messages[0].text)
        reply = plain.tokenizer.encode(sample.output.completion, add_special_tokens=False)
        logprobs = plain.logits(prompt + reply, {})[len(prompt) - 1 : -1].log_softmax(-1)
        per_token.append(logprobs[range(len(reply)), reply])
    assert steered.fluency == pytest.approx(float(torch.cat(per_token).mean()), rel=1e-3)


def test_a_presets_kl_is_its_dose_and_scale_multiplies_the_strength(tiny, tmp_path):
    own = preset(tmp_path, toward="kantian", method="caa", kl=0.05)
    (whole, _), (half, log) = swept(tiny(), tmp_path / "logs", preset=own, scale=[1, 0.5], **NO_CONTROLS)
    assert whole.asked_kl == 0.05 and whole.dose_met
    assert log.eval.model_args["strength"] == half.strength == whole.strength / 2
    assert half.asked_kl is None and 0 < half.kl < whole.kl / 2


def test_a_second_model_is_refused(tiny, tmp_path):
    result = command("sweep", "--model", tiny(), "--model", "b", "--log-dir", tmp_path, "--toward", "care")
    assert result.exit_code == 2 and "takes one value" in result.output
