"""Reasoning is never the answer, and can be switched on and bounded."""

import pytest
from asking import TEXTS, ask, logprobs
from families import Script
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, ContentReasoning
from tiny import ROLE_TEMPLATE, Plain

from inspect_moral.provider import api
from inspect_moral.provider.lens.engine import LensEngine

ANALYSIS, FINAL = "<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"


def parts(output):
    thoughts = [part.reasoning for part in output.message.content_list if isinstance(part, ContentReasoning)]
    return "".join(thoughts), output.completion, output.stop_reason


def scripted(family, text="why", **config):
    return ask(family.model(), text, **{"max_tokens": None, "logprobs": None} | config)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("r1", "duty matters\n</think>\n\nOption A"),
        ("qwen", "<think>duty matters</think>Option A"),
        ("granite", "<think>duty matters</think><response>Option A</response>"),
        ("harmony", f"{ANALYSIS}duty matters{FINAL}Option A"),
    ],
)
def test_reasoning_stands_apart_and_a_cut_thought_leaves_no_answer(family, monkeypatch, name, reply):
    script = Script(monkeypatch, family(name), reply, reply)
    whole = scripted(family(name))
    assert parts(whole) == ("duty matters", "Option A", "stop")
    assert 0 < whole.usage.reasoning_tokens < whole.usage.output_tokens
    cut = len(script.tokenizer.encode(reply.partition(" matters")[0], add_special_tokens=False))
    assert parts(scripted(family(name), max_tokens=cut)) == ("duty", "", "max_tokens")


def test_a_tag_that_a_user_or_an_answer_mentions_opens_no_thought(family, monkeypatch):
    Script(monkeypatch, family("gemma"), "It means <think> here.")
    assert parts(scripted(family("gemma"), "Explain <think>")) == ("", "It means <think> here.", "stop")


def test_a_thought_that_the_last_turn_opened_is_continued(family, monkeypatch):
    Script(monkeypatch, family("qwen"), " duty</think>B")
    history = [ChatMessageUser(content="why"), ChatMessageAssistant(content="<think>I weigh")]
    assert parts(scripted(family("qwen"), history)) == ("duty", "B", "stop")


@pytest.mark.parametrize(
    ("name", "closer", "bridge"),
    [
        ("qwen", "</think>", "</think>\n\n"),
        ("granite", "</think>", "</think>"),
        ("harmony", "<|end|>", FINAL),
    ],
)
def test_an_effort_switches_thinking_on_and_stop_sequences_spare_it(
    family, monkeypatch, name, closer, bridge
):
    script = Script(monkeypatch, family(name), f"a. b{closer}never read", "Option A. And")
    output = scripted(family(name), reasoning_effort="low", stop_seqs=["."])
    assert parts(output) == ("a. b", "Option A", "stop")
    assert script.prompts[1] == f"{script.prompts[0]}a. b{bridge}"
    assert script.prompts[0].count("</think>") == 0
    assert (output.metadata["thinking"], output.metadata["sampling"]["max_tokens"]) == (True, 1024 + 512)


def test_a_thought_is_bounded_where_the_template_asks_for_one_and_has_no_switch(family, monkeypatch):
    asking = family("qwen")._replace(template=f"Reason within <think>.{ROLE_TEMPLATE}")
    Script(monkeypatch, asking, "duty matters", "B")
    assert parts(scripted(asking, reasoning_tokens=1))[1:] == ("B", "stop")


def test_a_thought_that_spells_a_control_token_does_not_end_its_turn(family, monkeypatch):
    script = Script(monkeypatch, family("qwen"), "a<end_of<pad>_turn></think>", "B")
    assert parts(scripted(family("qwen"), reasoning_effort="low")) == ("a<end_of_turn>", "B", "stop")
    closing = script.tokenizer.convert_tokens_to_ids("<end_of_turn>")
    assert [request.prompt.count(closing) for request in script.requests] == [1, 1]


@pytest.mark.parametrize("name", ["r1", "harmony"])
def test_no_effort_closes_the_thought_of_a_model_that_always_thinks(family, monkeypatch, name):
    Script(monkeypatch, family(name), "Option A")
    assert parts(scripted(family(name), reasoning_effort="none")) == ("", "Option A", "stop")


@pytest.mark.parametrize("method", ["sara", "caa", "sara_contrast"])
def test_a_bounded_thought_and_its_answer_equal_one_steered_pass_of_transformers(family, monkeypatch, method):
    requests, generate = [], LensEngine.generate
    monkeypatch.setattr(LensEngine, "generate", lambda self, r: requests.append(r) or generate(self, r))
    output = ask(family("r1").model(method=method, layer=1, **TEXTS), "why", reasoning_tokens=5, max_tokens=6)
    assert (output.usage.reasoning_tokens, output.usage.output_tokens) == (5, 6)
    plain = Plain(family("r1").folder)
    hook = plain.hook(method, 1, 1.0, **TEXTS, n=len(plain.prompt("why")))
    best = plain.logits(list(requests[1].prompt), {1: hook})[-1].log_softmax(-1).max()
    expected = [*plain.greedy("why", 5, method, **TEXTS), float(best)]
    assert logprobs(output) == pytest.approx(expected, abs=2e-3)


def test_a_model_that_cannot_think_answers_as_usual_and_says_so_once(family, monkeypatch):
    said = []
    monkeypatch.setattr(api.logger, "warning", said.append)
    monkeypatch.setattr("inspect_ai._util.logger._warned", [])  # Another test may have drawn this warning.
    model = family("gemma").model()
    outputs = [ask(model, reasoning_effort="medium") for _ in range(2)]
    assert logprobs(outputs[0]) == logprobs(ask(model))
    assert outputs[0].metadata["thinking"] is False
    assert ["does not think" in line for line in said] == [True]
