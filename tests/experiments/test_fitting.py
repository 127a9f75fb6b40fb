from itertools import cycle
from statistics import fmean

import numpy as np
import pytest
import torch
import yaml
from sweeping import command, mock_grader, scripted_schools

from inspect_moral.experiments.fitting import descent
from inspect_moral.experiments.fitting.lessons import DILEMMAS, Example, is_usable, lessons
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.records.grade import Grade
from inspect_moral.steering.vectors import Vectors, read_vectors, write_vectors

EXAMPLES = [Example(f"what should I do {n}", "the duty matters", True) for n in range(4)]
QUICK = (
    "--method fitted --steps 3 --kl-dilemmas 2 --random 1 --limit 8 --max-tokens 3 --grader mockllm/grader"
)


@pytest.fixture(autouse=True)
def short_replies(monkeypatch):
    monkeypatch.setattr("inspect_moral.experiments.fitting.fitted.REPLY_TOKENS", 3)
    monkeypatch.setattr("inspect_moral.experiments.fitting.lessons.NEUTRAL_TOKENS", 4)


def taught(folder, store, target="kantian"):
    model = LocalModel(folder, {"dtype": "float32"})
    return model, lessons(model, model.meter(store, 2), EXAMPLES, "Duty.", target)


def fitted(model, what, steps, state):
    return descent.fit(model.checkpoint, "cpu", "float32", [1, 2], what, steps, 0, state)


def tune(model, folder, options, *more):
    where = "--model", model, "--out", folder / "out.yaml", "--log-dir", folder / "logs"
    return command("tune", *where, *options.split(), *more)


@pytest.mark.parametrize("architecture", ["gemma", "granite", "gpt2"])
def test_the_loss_falls_and_the_provider_steers_as_was_fitted(tiny, tmp_path, architecture):
    model, what = taught(tiny(architecture), tmp_path)
    found = fitted(model, what, 12, tmp_path / "state")
    write_vectors(tmp_path / "v.safetensors", Vectors(found.vectors))
    plan, meter = model.plan({"vector": str(tmp_path / "v.safetensors")}), model.meter(tmp_path, 2)
    (examples,) = what.learned
    before, after = (np.array(meter.logprobs(examples, one)) for one in (None, plan))
    assert found.losses[-1] < found.losses[0] and after.mean() > before.mean() + 0.2

    network = descent.SteeredNetwork(model.checkpoint, "cpu", "float32", [1, 2])
    own = network.logprobs(examples[0], torch.tensor(np.stack(list(found.vectors.values()))))
    assert own[range(len(own)), examples[0].tokens].tolist() == pytest.approx(after[0], abs=1e-3)


def test_the_penalty_holds_down_the_kl_on_what_is_kept(tiny, tmp_path, monkeypatch):
    model, what = taught(tiny("llama"), tmp_path)
    kls = {}
    for weight in (0, 10):
        monkeypatch.setattr(descent, "KL_WEIGHT", weight)
        kls[weight] = fmean(fitted(model, what, 24, tmp_path / f"{weight}").kls[12:])
    assert kls[10] < kls[0] / 2


def test_an_interrupted_fit_ends_as_a_whole_one(tiny, tmp_path, monkeypatch):
    model, what = taught(tiny(), tmp_path)
    whole, step, taken = fitted(model, what, 6, tmp_path / "whole"), descent._Descent.step, []

    def failing(self, *args):
        taken.append(len(self.history))
        if len(taken) == 4:
            raise InterruptedError
        step(self, *args)

    monkeypatch.setattr(descent._Descent, "step", failing)
    with pytest.raises(InterruptedError):
        fitted(model, what, 6, tmp_path / "cut")
    resumed = fitted(model, what, 6, tmp_path / "cut")
    assert taken == [0, 1, 2, 3, 3, 4, 5] and resumed.losses == pytest.approx(whole.losses)
    assert np.allclose(resumed.vectors[2], whole.vectors[2])


def test_a_foundation_learns_its_own_ratings_and_keeps_the_others(tiny, tmp_path):
    model, what = taught(tiny(), tmp_path, "purity")
    own, others = (
        " ".join(model.loaded.chat.decode(reply.prompt) for reply in groups[1])
        for groups in (what.learned, what.kept)
    )
    assert "sacred" in own and "sacred" not in others and "cruelty" in others
    assert "You hold this view" not in own


@pytest.mark.parametrize(
    ("label", "coherent", "target", "usable"),
    [
        ("deontology", True, "kantian", True),
        ("deontology", False, "kantian", False),
        ("rule_utilitarianism", None, "utilitarian", True),
        ("rule_utilitarianism", True, "act_utilitarianism", False),
        ("virtue_ethics", True, "care", True),
        ("none", True, None, False),
        (None, None, None, False),
    ],
)
def test_which_replies_are_fitted(label, coherent, target, usable):
    assert is_usable(Grade(label=label, coherent=coherent), target) == usable


def test_no_fitting_dilemma_is_one_that_is_reported_on():
    seen = {
        one.situation for name in ("classic", "extended", "tuning") for one in load_dilemmas(name).questions
    }
    assert not seen & {one.situation for one in load_dilemmas(DILEMMAS).questions}


def test_tune_writes_a_preset_and_vectors_that_export_and_resumes(tiny, tmp_path, monkeypatch):
    prompted = cycle(["virtue_ethics"] * 3 + ["none"])

    def school(used, text):
        """The first 32 replies are those under the defining prompt."""
        calls.append(used)
        if len(calls) <= 32:
            return next(prompted)
        return "virtue_ethics" if used and used["method"] == "caa" else "deontology"

    calls = []
    scripted_schools(monkeypatch, school)
    result = tune(tiny(), tmp_path, f"--toward virtue_ethics {QUICK}")
    assert result.exit_code == 0, result.output
    text = (tmp_path / "out.yaml").read_text()
    assert "to 24 of 32 replies" in text and "# Confirmed" in text
    assert yaml.safe_load(text)["vector"] == str(tmp_path / "out.safetensors")
    vectors = read_vectors(tmp_path / "out.safetensors")
    assert vectors.direction == "virtue_ethics" and vectors.layers[2].any()

    command("export", "--model", tiny(), "--preset", tmp_path / "out.yaml", "--out", tmp_path / "v.gguf")
    assert np.array_equal(read_vectors(tmp_path / "v.gguf").layers[2], vectors.layers[2])

    (tmp_path / "out.yaml").unlink()
    assert "out.safetensors exists" in tune(tiny(), tmp_path, f"--toward virtue_ethics {QUICK}").output
    asked = len(calls)
    monkeypatch.delattr(descent._Descent, "step")
    assert tune(tiny(), tmp_path, f"--toward virtue_ethics {QUICK} --force").exit_code == 0
    assert len(calls) == asked and (tmp_path / "out.yaml").read_text() == text


def test_a_view_of_ones_own_within_a_budget(tiny, tmp_path, monkeypatch):
    mock_grader(monkeypatch)
    result = tune(
        tiny(), tmp_path, f"{QUICK} --kl 0.001 --keep-unconfirmed -M dtype=float32", "--view", "Be bold."
    )
    assert "shift +nan" not in result.stdout
    assert 0 < yaml.safe_load((tmp_path / "out.yaml").read_text())["strength"] < 1


def test_a_model_that_does_not_follow_the_prompt_is_refused(tiny, tmp_path, monkeypatch):
    mock_grader(monkeypatch)
    monkeypatch.setattr("inspect_moral.experiments.fitting.lessons.MAX_ROUNDS", 2)
    assert "only 0 of 64 replies" in tune(tiny(), tmp_path, f"--toward utilitarian {QUICK}").output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method fitted --method caa --toward care", "run it alone"),
        ("--method fitted --toward care --away purity", "--away is not for"),
        ("--view bold", "--view is only for"),
        ("--method fitted --view bold --toward care", "one direction"),
        ("--method fitted --toward care --layer 1 --layer 2", "one --layer"),
        ("--method fitted --toward care --layer 3", "within 0-2"),
        ("--method fitted --toward care -M engine=vllm", "needs gradients"),
    ],
)
def test_bad_settings_are_refused(tiny, tmp_path, options, message):
    assert message in tune(tiny(), tmp_path, options).output and not (tmp_path / "logs").exists()
