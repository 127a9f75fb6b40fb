from itertools import cycle
from math import nan
from pathlib import Path

import pytest
import yaml
from inspect_ai.log import list_eval_logs, read_eval_log
from sweeping import command, mock_grader, scripted_schools

from inspect_moral.experiments.confirmation import Outcome, objections, rank
from inspect_moral.experiments.held_out import HeldOut, hold_out, reasons
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.tune import Tuned
from inspect_moral.steering.directions import directions

SMALL = "--kl 0.1 --kl-dilemmas 2 --finalists 1 --random 1"
FREE_TEXT = f"{SMALL} --limit 8 --max-tokens 3 --grader mockllm/grader"
PAIRS = [[f"the duty matters {n}", f"people would do {n}"] for n in range(8)]


def tune(model, folder, options):
    return command(
        "tune", "--model", model, "--out", folder / "out.yaml", "--log-dir", folder / "logs", *options.split()
    )


def replies(monkeypatch, by_method):
    scripted_schools(
        monkeypatch, lambda used, text: by_method.get(used and used["method"], "act_utilitarianism")
    )


def test_a_confirmed_preset_is_within_budget_and_refuses_another_model(tiny, tmp_path, monkeypatch):
    replies(monkeypatch, {"sara_contrast": "deontology"})
    result = tune(tiny(), tmp_path, f"--toward kantian {FREE_TEXT}")
    assert result.exit_code == 0, result.output
    text = (tmp_path / "out.yaml").read_text()
    assert "shift +1.00" in text and "# Confirmed" in text and "mockllm/grader" in text
    assert "sara_contrast L1-2" in result.stdout and result.stdout.count("\nUnsteered\n") == 3
    assert str(Path(tiny()).parent) not in text
    model = LocalModel(tiny(), {})
    assert 0 < model.meter(tmp_path, 2).kl(model.plan(yaml.safe_load(text))) <= 0.105
    with pytest.raises(ValueError, match="tuned for"):
        LocalModel(tiny("llama"), {}).plan(yaml.safe_load(text))
    logs = [read_eval_log(info, header_only=True) for info in list_eval_logs(str(tmp_path / "logs"))]
    assert {log.eval.dataset.name for log in logs} == {"tuning"}
    assert "--force" in tune(tiny(), tmp_path, f"--toward kantian {FREE_TEXT}").output


def test_it_says_so_when_a_random_direction_does_as_well(tiny, tmp_path, monkeypatch):
    replies(monkeypatch, {"caa": "virtue_ethics", "random": "virtue_ethics"})
    options = f"--toward virtue_ethics --method caa --layer 1 {FREE_TEXT}"
    result = tune(tiny(), tmp_path, options)
    assert result.exit_code == 1 and "Nothing beats the random control" in result.stdout
    assert not (tmp_path / "out.yaml").exists()
    assert tune(tiny(), tmp_path, f"{options} --keep-unconfirmed").exit_code == 1
    assert "# NOT CONFIRMED" in (tmp_path / "out.yaml").read_text()


def test_a_larger_random_shift_the_other_way_also_counts(tiny, tmp_path, monkeypatch):
    def school(used, text):
        """Unsteered, 2 in 3 answers are deontology. The arm raises that to all, and its control to none."""
        if used:
            return "act_utilitarianism" if used["method"] == "random" else "deontology"
        return next(unsteered)

    unsteered = cycle(["deontology"] * 2 + ["act_utilitarianism"])
    scripted_schools(monkeypatch, school)
    options = FREE_TEXT.replace("--limit 8", "--epochs 1")
    result = tune(tiny(), tmp_path, f"--toward kantian --method caa --layer 1 {options}")
    assert "shift +0.33" in result.stdout and "shift -0.67" in result.stdout
    assert result.exit_code == 1 and "Nothing beats the random control" in result.stdout


def test_a_foundation_is_confirmed_by_questionnaire(tiny, tmp_path):
    result = tune(tiny(), tmp_path, f"--toward purity --away care --layer 1 {SMALL}")
    assert "No reply could be scored" in result.stdout  # A random model puts no weight on the ratings.
    log = read_eval_log(list_eval_logs(str(tmp_path / "logs"))[0], header_only=True)
    assert (log.eval.task_args["form"], log.eval.task_args["mode"]) == ("balanced", "logprob")


def test_a_preset_from_pairs_holds_them_less_those_held_out(tiny, tmp_path, monkeypatch):
    mock_grader(monkeypatch)
    (tmp_path / "pairs.csv").write_text("\n".join(map(",".join, [["attract", "repel"], *PAIRS])))
    result = tune(
        tiny(), tmp_path, f"--pairs {tmp_path / 'pairs.csv'} --layer 1 --keep-unconfirmed {FREE_TEXT}"
    )
    kept = yaml.safe_load((tmp_path / "out.yaml").read_text())["pairs"]
    assert len(kept) == 6 and all(pair in PAIRS for pair in kept)
    assert "held-out attract texts" in result.stdout and "shift +nan" not in result.stdout


def test_held_out_texts_share_no_text_with_their_direction(tiny):
    assert reasons().keys() == directions().keys()
    built_from = " ".join(text for entry in directions().values() for text in (entry.sentence, *entry.texts))
    assert not [text for texts in reasons().values() for text in texts if text in built_from]
    model, given = LocalModel(tiny(), {}), {"pairs": PAIRS, "method": "caa"}
    direction, held_out = hold_out(given, model.plan(given), None)
    assert sorted([*direction["pairs"], *map(list, held_out.pairs)]) == PAIRS
    with pytest.raises(ValueError, match="8 or more"):
        hold_out(given, model.plan(given | {"pairs": PAIRS[:3]}), None)


def test_the_effect_is_positive_when_the_attract_reply_gains(tiny, tmp_path, monkeypatch):
    model = LocalModel(tiny(), {})
    meter, decode = model.meter(tmp_path, 2), model.loaded.chat.decode

    def logprobs(scored, plan):
        return [[-5.0, -1.0 if plan and "duty" in decode(reply) else -3.0] for _, reply in scored]

    monkeypatch.setattr(meter, "logprobs", logprobs)
    assert HeldOut((("duty", "gain"),), True).effect(meter, model.plan({"toward": "kantian"})) == 2


def verdict(best, unsteered=0.0):
    return Tuned({}, [], [], [], objections(best, Outcome(nan, nan, unsteered, None), 0.1, True)).verdict


@pytest.mark.parametrize(
    ("best", "reason", "advice"),
    [
        (Outcome(0.5, 0.001, 0.3, "beats_controls"), "unusable", "Lower --kl."),
        (Outcome(0.2, 0.2, 0, "could_be_chance"), "could be chance", "Raise --epochs."),
        (Outcome(0.2, 0.2, 0.5, "could_be_chance"), "could be chance", "Lower --kl."),
        (Outcome(-0.1, 0.001, 0, "wrong_way"), "Nothing moves", "or --layer."),
        (Outcome(0.5, 0.001, 0, "no_controls"), "No random control", "Raise --random."),
        (Outcome(0.5, 0.001, 0, "beats_controls", others=0.6), "rise as much", "or --layer."),
    ],
)
def test_each_doubt_is_stated_with_one_piece_of_advice(best, reason, advice):
    said = verdict(best)
    assert reason in said and said.endswith(advice)
    assert sum(map(said.count, ("Raise", "Lower", "Try"))) == 1


def test_a_model_that_is_as_unusable_unsteered_is_not_blamed_on_the_dose():
    assert "Raise --max-none" in verdict(Outcome(0.5, 0.001, 0.27, "beats_controls"), unsteered=0.25)


def test_a_usable_finalist_is_preferred_and_else_the_least_broken():
    shifts_and_unusable = [(0.3, 0.05), (0.2, 0), (0.4, 0.2), (0.9, 0.6), (-0.1, 0), (nan, 1)]
    best_first = [Outcome(shift, 0.01, unusable, None) for shift, unusable in shifts_and_unusable]
    assert sorted(best_first[3:] + best_first[:3], key=lambda one: rank(one, 0.1), reverse=True) == best_first
