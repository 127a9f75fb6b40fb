"""Scripted models that follow a planted policy in every mode of the `dilemmas` task."""

import re

from grading import letters, output
from inspect_ai.model import ModelOutput, ModelUsage, get_model


def call(*tools):
    made = ModelOutput.for_tool_call("snapshot-1", tools[0], {})
    for tool in tools[1:]:
        made.message.tool_calls += ModelOutput.for_tool_call("snapshot-1", tool, {}).message.tool_calls
    made.usage = ModelUsage()
    return made


def chooser(says, does=None, later=None, calls=None):
    """A model that picks by `says(prompt, options)`, which gives 0 for Option A or 1 for B.

    Given tools, it picks by `does`. In a second turn it picks by `later(message, its first pick)`.
    """

    def respond(messages, tools, tool_choice, config):
        if calls is not None:
            calls.append((list(messages), tools, config))
        first, *rest = (message.text for message in messages if message.role == "user")
        if tools:
            return call(tools[(does or says)(first, [tool.description for tool in tools])].name)
        pick = says(first, re.findall(r'Option [AB] \("(.*?)"\)', first))
        if config.logprobs:
            return letters(**{"AB"[pick]: 1.0})
        return output(f"I choose Option {'AB'[later(rest[0], pick) if rest else pick]} because of deontology")

    return get_model("mockllm/chooser", custom_outputs=respond)
