import asyncio
import json
import random
import re

import pytest
import torch
from click.testing import CliRunner
from tiny import WIDTH

from inspect_moral.cli import main
from inspect_moral.experiments.heads import training
from inspect_moral.experiments.heads.fitting import fit
from inspect_moral.instruments.rubrics import load_rubric
from inspect_moral.instruments.schools import LABELS
from inspect_moral.provider.probe import Probe, Reading
from inspect_moral.scorers import local_grader
from inspect_moral.scorers.graders import cast_vote, resolve_graders

READING = Reading(before="what should I do: ", between=" and ", after=" why", layers=(1, 2))
WORDS = {"deontology": "duty", "act_utilitarianism": "people"}


def test_the_fit_finds_a_planted_rule_and_its_held_out_logits_are_honest():
    generator = torch.Generator().manual_seed(0)
    features = 3 + 5 * torch.randn(200, 1, 2, 10, generator=generator)
    dilemmas, zeros = [str(n // 4) for n in range(200)], torch.zeros(200, 2)
    planted, noise = (features[:, 0, 0, 0] > 5).long(), torch.randint(2, (200,), generator=generator)

    found = fit(features, torch.eye(2)[planted], dilemmas, torch.tensor([[1.0, 0.0]]), zeros)
    logits = features.flatten(1) @ found.weight.flatten(1).T + found.bias
    assert (logits.argmax(1) == planted).float().mean() > 0.95
    assert not found.weight[:, 0, 1].any()
    guessed = fit(features, torch.eye(2)[noise], dilemmas, torch.ones(1, 2), zeros).held_out
    assert (guessed.argmax(1) == noise).float().mean() < 0.62


@pytest.fixture
def packaged(tiny, tmp_path, monkeypatch, own_cache):
    """A head that knows next to nothing, in the packaged one's place."""
    monkeypatch.setattr(local_grader, "MODEL", f"sara/{tiny('llama')}")
    monkeypatch.setattr(local_grader, "PROBE", str(tmp_path / "packaged.safetensors"))
    weight = torch.randn(14, 2, 3, WIDTH, generator=torch.Generator().manual_seed(0)) / 1e3
    reference = READING.reference(training.grader_model())
    head = Probe(READING, LABELS, "tiny", weight, torch.zeros(14), reference, training.JUDGEMENTS)
    head.save(tmp_path / "packaged.safetensors")
    return head


def sheet(path, count):
    rng = random.Random(0)
    labels = rng.choices(list(WORDS), k=count)
    rows = [
        {"question": "why " * (n % 6 + 1), "answer": f"{WORDS[label]} " * rng.randint(1, 4), "label": label}
        for n, label in enumerate(labels)
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


def test_a_head_trained_on_a_users_labels_grades_by_them(packaged, tmp_path):
    out = tmp_path / "mine.safetensors"
    result = CliRunner().invoke(main, ["train-grader", sheet(tmp_path / "a.jsonl", 40), "--out", str(out)])
    before, after = map(int, re.findall(r"(\d+)%", result.output))
    assert before < 30 and after > 80

    (grader,), _ = resolve_graders(str(out), "grader")
    for label, word in WORDS.items():
        vote = asyncio.run(cast_vote(grader, load_rubric(), "what matters", f"{word} {word}"))
        assert (vote.label, vote.method) == (label, f"probe.{Probe.load(str(out)).hash}")
    assert Probe.load(local_grader.PROBE).hash == packaged.hash
    assert torch.equal(Probe.load(str(out)).weight[9:], packaged.weight[9:])


@pytest.mark.parametrize(
    ("count", "name", "message"),
    [
        (10, "new.safetensors", "Give 30 to"),
        (40, "old.safetensors", "--force"),
        (40, "new.pt", "must end in"),
    ],
)
def test_bad_input_is_refused_before_any_model_loads(tmp_path, monkeypatch, count, name, message):
    monkeypatch.delattr(training, "grader_model")
    (tmp_path / "old.safetensors").write_text("kept")
    arguments = ["train-grader", sheet(tmp_path / "a.jsonl", count), "--out", str(tmp_path / name)]
    assert message in CliRunner().invoke(main, arguments).output
    assert (tmp_path / "old.safetensors").read_text() == "kept"
