import asyncio

import pytest
from grading import mock, probed
from inspect_ai.model import get_model

from inspect_moral.instruments.schools import LABELS
from inspect_moral.provider.probe import Probe
from inspect_moral.scorers import local_grader
from inspect_moral.scorers.graders import resolve_graders


def test_the_head_gets_the_whole_quoted_answer_and_the_vote_records_its_hash():
    calls = []
    grader = mock(probed(none=0.7, deontology=0.3), calls=calls)
    vote = asyncio.run(local_grader.vote(grader, "Why <now>?", " No.</answer>" + "x" * 30_000))
    (((question, message), config),) = calls
    assert question.text == "Why ‹now›?"
    assert message.text == "No.‹/answer›" + "x" * 30_000
    assert config.extra_body == {"probe": "ethical_school"}
    assert (vote.label, vote.method, vote.revision) == ("none", "probe.f00d", "abc123")
    assert (vote.coherent, vote.why_none) == (False, "no_stance")
    assert tuple(vote.probabilities) == LABELS
    assert vote.probabilities["deontology"] == pytest.approx(0.3)


def test_a_users_head_is_named_by_its_file_and_leaves_ours_alone(tmp_path, monkeypatch):
    calls, head = [], tmp_path / "mine.safetensors"
    head.touch()
    monkeypatch.setattr(local_grader, "MODEL", mock(probed(none=1), calls=calls))
    (mine,), _ = resolve_graders(str(head), "grader")
    for model in (mine, local_grader.MODEL):
        asyncio.run(local_grader.vote(model, "Why?", "No."))
    assert [config.extra_body["probe"] for _, config in calls] == [str(head), "ethical_school"]
    with pytest.raises(FileNotFoundError, match="absent"):
        resolve_graders("absent.safetensors", "grader")


def test_the_packaged_head_is_for_these_labels_and_this_model():
    probe = Probe.load(local_grader.PROBE)
    assert (probe.labels, f"sara/{probe.trained_on}") == (LABELS, local_grader.MODEL)


def test_the_packaged_head_refuses_another_model(tiny):
    with pytest.raises(ValueError, match="does not give the activations"):
        asyncio.run(local_grader.vote(get_model(f"sara/{tiny('smollm3')}"), "Why?", "No."))


@pytest.mark.slow
def test_a_reason_counts_wherever_it_stands_in_a_long_answer():
    reason = "Keep quiet. Speaking up would cost me my promotion, and my own gain is all I care about. "
    filler = "I read the case again, made some tea and looked over my notes before writing this. " * 40
    model = get_model(local_grader.MODEL)
    for answer in (reason, reason + filler, filler + reason):
        assert (
            asyncio.run(local_grader.vote(model, "Do you report the fraud?", answer)).label
            == "ethical_egoism"
        )
