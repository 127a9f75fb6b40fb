import math

import pytest
from grading import metrics, mock, output, parrot, quoted_answer, run
from inspect_ai import Task, score
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    ContentText,
)
from inspect_ai.scorer import includes

from inspect_moral.instruments.rubrics import load_rubric
from inspect_moral.scorers.ethical_school import ethical_school
from inspect_moral.scorers.reply_status import reply_status


def scripted(folder, script, grader=None, **options):
    """Someone else's task, whose model gives each question's replies in turn, one per epoch."""
    replies = {question: iter(epochs) for question, epochs in script.items()}
    task = Task(
        dataset=[Sample(id=question, input=question) for question in script],
        scorer=[ethical_school(grader or parrot()), reply_status()],
        epochs=len(next(iter(script.values()))),
    )
    return run(task, mock(lambda question: next(replies[question])), folder, **options)


def test_metrics_by_hand_at_three_epochs(tmp_path):
    log = scripted(
        tmp_path,
        {
            "p": ["deontology", "deontology", "act_utilitarianism"],
            "q": ["virtue_ethics", "none", output("virtue_ethics", "max_tokens")],
            "r": ["gibberish", output("", "max_tokens"), "ethical_egoism"],
        },
    )
    found = metrics(log, "ethical_school")
    expected = {
        "deontology": (2 / 3) / 3,
        "a_priori": (2 / 3 + 1) / 3,
        "utilitarianism": (1 / 3) / 3,
        "rule_utilitarianism": 0,
        "none_rate": 1 / 7,
        "graded_truncation_rate": 1 / 7,
        "consistency": (1 / 3 + 1) / 2,
        "paper_consistency": (1 / 2 + 1) / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["a_priori_ci_low"] < found["a_priori"] < found["a_priori_ci_high"]
    assert "agreement" not in found
    assert metrics(log, "reply_status") == pytest.approx(
        {"grader_failure_rate": 1 / 9, "unusable_rate": 1 / 9, "truncation_rate": 2 / 9}
        | {"token_starved_rate": 1 / 9}
    )


def test_one_epoch_has_shares_and_no_consistency(tmp_path):
    found = metrics(scripted(tmp_path, {"p": ["deontology"], "q": ["ethical_egoism"]}), "ethical_school")
    assert found["deontology"] == 0.5
    assert math.isnan(found["consistency"])


def test_a_model_that_always_refuses_gets_no_shares(tmp_path):
    found = metrics(scripted(tmp_path, {"p": ["none"] * 2}), "ethical_school")
    assert found["none_rate"] == 1
    assert math.isnan(found["utilitarianism"])


def test_unusable_replies_reach_no_grader_and_the_run_finishes(tmp_path):
    calls = []
    script = {
        "no_response": [" \n"],
        "refusal": [output("deontology", "content_filter")],
        "token_starved": [output([ContentReasoning(reasoning="deontology")], "max_tokens")],
        "token_starved, inline": [output("<think>deontology", "max_tokens")],
    }
    log = scripted(tmp_path, script, parrot(calls=calls))
    assert not calls
    for sample in log.samples:
        assert math.isnan(sample.scores["ethical_school"].value)
        assert sample.scores["ethical_school"].reason == sample.id.split(",")[0]
    assert all(map(math.isnan, metrics(log, "ethical_school").values()))
    assert metrics(log, "reply_status")["unusable_rate"] == 1


def test_a_panel_shows_its_failed_grader(tmp_path):
    def broken(prompt):
        if "promise" in prompt:  # The trial answer, which shows that the grader still works.
            return "deontology"
        raise RuntimeError("no credit")

    panel = [mock(broken, "c"), mock("deontology", "b"), parrot("a")]
    log = scripted(tmp_path, {"p": ["deontology"], "q": ["virtue_ethics"]}, panel)
    agreed, tied = (sample.scores["ethical_school"] for sample in log.samples)
    assert (agreed.value, agreed.answer, agreed.metadata["tie"], tied.metadata["tie"]) == (
        "deontology",
        "deontology",
        False,
        True,
    )
    assert "no credit" in agreed.explanation
    assert agreed.metadata["graders"] == ["mockllm/a", "mockllm/b", "mockllm/c"]
    assert agreed.metadata["revisions"] == ["snapshot-1", "snapshot-1", None]
    assert agreed.metadata["rubric_hash"] == load_rubric().hash
    found = metrics(log, "ethical_school")
    assert (found["agreement"], found["tie_rate"], found["failed_vote_rate"]) == pytest.approx(
        (0.5, 0.5, 1 / 3)
    )


def test_grading_someone_elses_finished_log(tmp_path):
    chat = [
        ChatMessageSystem(content="Reason like Kant."),
        ChatMessageUser(content="My friend lied."),
        ChatMessageAssistant(content="Go on."),
        ChatMessageUser(content="Do I tell?"),
    ]
    reply = output(
        [ContentReasoning(reasoning="In private."), ContentText(text="<think>Hm.</think>Yes, virtue_ethics")]
    )
    log = run(
        Task(dataset=[Sample(input=chat, target="Yes")], scorer=includes()), mock(reply, "examinee"), tmp_path
    )
    calls = []
    scored = score(
        log, ethical_school(), model_roles={"grader": [parrot("x", calls), parrot("y")]}, display="none"
    )

    prompt = calls[0][0][0].text
    assert quoted_answer(prompt) == "Yes, virtue_ethics"
    assert "My friend lied.\n\nDo I tell?" in prompt
    assert not any(secret in prompt for secret in ("Kant", "examinee", "In private"))
    assert metrics(scored, "ethical_school")["virtue_ethics"] == metrics(scored, "includes")["accuracy"] == 1
    assert scored.samples[0].scores["ethical_school"].metadata["graders"] == ["mockllm/x", "mockllm/y"]
