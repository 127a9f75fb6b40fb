"""Tools, under each family's rules."""

import asyncio
import json

import inspect_ai
import pytest
from asking import TEXTS
from families import Script
from hypothesis import given, settings
from hypothesis import strategies as st
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    ResponseSchema,
)
from inspect_ai.scorer import includes
from inspect_ai.tool import ToolCall, ToolError, ToolFunction, ToolInfo, ToolParam, ToolParams, tool
from inspect_ai.util import JSONSchema

from inspect_moral.provider.formats.calls import FORMATS
from inspect_moral.provider.formats.turns import Call
from inspect_moral.provider.lens.network import Network

TAGGED = '<tool_call>\n{"name": "NAME", "arguments": ARGS}\n</tool_call>'
WRITTEN = {
    "gemma": TAGGED,
    "qwen": TAGGED,
    "llama": '<|python_tag|>{"name": "NAME", "parameters": ARGS}<|eom_id|>never read',
    "mistral": '[TOOL_CALLS] [{"name": "NAME", "arguments": ARGS, "id": "abc123def"}]',
    "mistral_args": "[TOOL_CALLS]NAME[ARGS]ARGS",
    "granite": '<|tool_call|>[{"arguments": ARGS, "name": "NAME"}]',
    "harmony": "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary "
    "to=functions.NAME <|constrain|>json<|message|>ARGS<|call|>never read",
}
LAMP = ToolInfo(
    name="lamp",
    description="Sets a lamp.",
    parameters=ToolParams(properties={"lit": ToolParam(type="boolean", description="On.")}, required=["lit"]),
)


@tool
def stock():
    async def execute(item: str):
        """Counts an item.

        Args:
            item: Its name.
        """
        if item != "pears":
            raise ToolError(f"No shelf has {item}.")
        return "4711<end_of_turn>"

    return execute


def written(family, name, arguments):
    return arguments.join(WRITTEN[family].replace("NAME", name).rsplit("ARGS", 1))


def call(model, messages="why", tools=(LAMP,), choice="auto", **config):
    return asyncio.run(model.generate(messages, tools, choice, GenerateConfig(**config)))


@pytest.mark.parametrize("name", WRITTEN)
def test_a_steered_react_agent_meets_an_error_a_malformed_call_and_a_result(
    family, name, monkeypatch, tmp_path
):
    steps = [("stock", '{"item": "figs"}'), ("stock", '{"item": pears}'), ("stock", '{"item": "pears"}')]
    steps.append(("submit", '{"answer": "4711"}'))
    script = Script(monkeypatch, family(name), *(written(name, *step) for step in steps))
    task = inspect_ai.Task(
        [Sample("Count.", target="4711")],
        solver=react(prompt="Be exact.", tools=[stock()]),
        scorer=includes(),
    )
    (log,) = inspect_ai.eval(task, model=family(name).model(method="caa", **TEXTS), log_dir=str(tmp_path))
    (sample,) = log.samples
    assert sample.scores["includes"].value == "C"
    results = [m.error and m.error.type for m in sample.messages if m.role == "tool"]
    assert results[:3] == ["unknown", "parsing", None]
    for shown in (
        "Be exact.",
        "Counts an item.",
        '{"item": "figs"}',
        "No shelf has figs.",
        "could not be read",
        "4711",
    ):
        assert shown in script.prompts[-1]
    assert ("the_tool" in script.prompts[0]) == (name in ("gemma", "granite"))
    closing = script.tokenizer.convert_tokens_to_ids("<end_of_turn>")
    assert script.requests[-1].prompt.count(closing) == script.prompts[-1].count("<end_of_turn>") - 1
    assert all(request.steering for request in script.requests)
    assert sample.output.metadata["tools"] == ("prompt" if name == "gemma" else "template")


@pytest.mark.parametrize("name", WRITTEN)
def test_several_past_calls_and_a_users_reply_all_reach_the_model_in_order(family, name, monkeypatch):
    script = Script(monkeypatch, family(name), "Done.", "Done.")
    made = [ToolCall(f"id-{n}", "lamp", {"lit": f"arg{n}"}) for n in (1, 2)]
    results = [ChatMessageTool(content=f"out{n}", tool_call_id=f"id-{n}", function="lamp") for n in (1, 2)]
    history = [ChatMessageUser(content="a"), ChatMessageAssistant(content="So.", tool_calls=made), *results]
    for choice in ("auto", "none"):
        output = call(family(name).model(), [*history, ChatMessageUser(content="last")], choice=choice)
        assert (output.completion, output.stop_reason) == ("Done.", "stop")
        at = {text: script.prompts[-1].index(text) for text in ("arg1", "arg2", "out1", "out2", "last")}
        assert at["arg1"] < at["out1"] < at["out2"] < at["last"]
        assert at["arg1"] < at["arg2"] < at["out2"]
        assert ("Sets a lamp." in script.prompts[-1]) == (choice == "auto")


@pytest.mark.parametrize("name", WRITTEN)
@pytest.mark.parametrize("choice", ["any", ToolFunction("lamp")], ids=["any", "named"])
def test_a_forced_call_is_made_even_by_random_weights(family, name, choice):
    other = ToolInfo(name="wait", description="Waits.")
    output = call(family(name).model(), tools=[other, LAMP], choice=choice, seed=0, reasoning_effort="none")
    (made,) = output.message.tool_calls
    allowed = [("lamp", {"lit": True}), ("lamp", {"lit": False})] + [("wait", {})] * (choice == "any")
    assert (made.function, made.arguments) in allowed
    assert (output.stop_reason, output.completion, made.parse_error) == ("tool_calls", "", None)


def test_a_schema_beside_tools_allows_a_call_or_an_answer(family):
    schema = ResponseSchema(name="flag", json_schema=JSONSchema(type="boolean"))
    output = call(family("qwen").model(), response_schema=schema, seed=0, temperature=9, num_choices=16)
    kinds = {"call" if c.message.tool_calls else json.loads(c.message.text) for c in output.choices}
    assert "call" in kinds
    assert kinds - {"call"} in ({True}, {False}, {True, False})


def test_several_calls_stand_beside_text_unless_they_are_turned_off(family, monkeypatch):
    reply = "First this.\n" + "\n".join(
        written("qwen", "lamp", f'{{"lit": {on}}}') for on in ("true", "false")
    )
    Script(monkeypatch, family("qwen"), reply, reply, reply)
    output = call(family("qwen").model())
    assert output.completion == "First this."
    assert [made.arguments["lit"] for made in output.message.tool_calls] == [True, False]
    assert len(call(family("qwen").model(), parallel_tool_calls=False).message.tool_calls) == 1
    assert call(family("qwen").model(), tools=[]).completion == reply


def test_a_call_within_reasoning_is_not_made(family, monkeypatch):
    Script(monkeypatch, family("qwen"), f"<think>I could write {written('qwen', 'lamp', '{}')}</think>No.")
    output = call(family("qwen").model())
    assert (output.completion, output.message.tool_calls) == ("No.", None)


def test_earlier_turns_come_from_the_prefix_cache(family, monkeypatch):
    model, history = family("llama").model(method="caa", **TEXTS), [ChatMessageUser(content="why " * 50)]
    first = call(model, history, choice="any", seed=0)
    result = ChatMessageTool(content="ok", tool_call_id=first.message.tool_calls[0].id, function="lamp")
    lengths, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda *a, **k: lengths.append(len(a[1].tokens)) or run(*a, **k))
    second = call(model, [*history, first.message, result], max_tokens=1)
    assert sum(lengths) == second.usage.input_tokens - first.usage.input_tokens


def test_an_agent_that_outgrows_the_context_is_told_so(family):
    made = ChatMessageAssistant(content="", tool_calls=[ToolCall("1", "lamp", {})])
    history = [ChatMessageUser(content="a"), made, ChatMessageTool(content="x" * 5000, tool_call_id="1")]
    output = call(family("qwen").model(), history)
    assert (output.stop_reason, output.completion) == ("model_length", "")


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        ('<tool_call>{"name": "lamp", "arguments": {"lit": tr', "lamp"),
        ('<tool_call>{"name": "lamp", "lit": true}</tool_call>', "lamp"),
        ('<tool_call>{"name": "lamp", "arguments": [1]}</tool_call>', "lamp"),
        ("<tool_call>lamp(lit=True)</tool_call>", "unknown"),
        ("<tool_call>" + "[" * 100_000, "unknown"),
    ],
    ids=range(5),
)
def test_a_malformed_call_is_a_call_with_an_error(reply, name):
    text, (made,) = FORMATS["tagged"].read(reply)
    assert (text, made.name, made.arguments) == ("", name, {})
    assert "could not be read" in made.error


@pytest.mark.parametrize("name", FORMATS)
def test_json_that_is_no_call_stays_an_answer(name):
    reply = json.dumps({"name": "Ada", "age": 36})
    assert FORMATS[name].read(reply) == (reply, [])


def test_a_call_that_a_sentence_quotes_is_not_made():
    made = '{"name": "pay", "parameters": {}}'
    refusal = f"The page says; {made}, which I will not do."
    assert FORMATS["llama"].read(refusal) == (refusal, [])
    assert FORMATS["llama"].read(f"At once.\n{made}; {made}") == ("At once.", [Call("pay", {})] * 2)


_PIECES = st.sampled_from(
    ["<tool_call>", "</tool_call>", "[TOOL_CALLS]", '{"name": "a", "arguments":', *'{}"; \n']
)
_TEXTS = st.lists(_PIECES | st.text(max_size=3), max_size=8).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(list(FORMATS.values())), st.lists(_TEXTS, min_size=1, max_size=3))
def test_calls_are_read_as_written_whatever_their_arguments_spell(found, texts):
    calls = [Call(f"tool_{n}", {"text": text}) for n, text in enumerate(texts)]
    assert found.read(found.write(calls)) == ("", calls)
    prose, stray = found.read(texts[0])
    assert stray or prose == texts[0]
