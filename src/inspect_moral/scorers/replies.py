"""The one reader that says what a model answered. Reasoning and an error's text are never an answer."""

import re
from typing import NamedTuple

from inspect_ai.event import SampleLimitEvent
from inspect_ai.log import transcript
from inspect_ai.model import ContentReasoning, ContentText, ModelOutput
from inspect_ai.solver import TaskState

# Marks that a server with no reasoning parser leaves in the text. gpt-oss names its channels, and with its
# control tokens stripped only the names remain, run into the text.
_THOUGHT_OPENS = re.compile(
    r"<(?:seed:)?(?:think|thinking|thought)>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel>thought"
    r"|<\|channel\|>analysis(?:<\|message\|>)?|\Aanalysis(?=[A-Z])"
)
_THOUGHT_CLOSES = re.compile(
    r"</(?:seed:)?(?:think|thinking|thought)>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<channel\|>"
    r"|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>|assistantfinal"
)
# These models' templates open the thought in the prompt, so one that is cut off carries no mark at all.
_STARTS_IN_THOUGHT = re.compile(r"deepseek.r1|r1.distill|thinking|qwq", re.IGNORECASE)


class Reply(NamedTuple):
    """One reply, in its parts.

    Attributes:
        text: The answer. Empty wherever there is a fault.
        reasoning: What the model thought first, or the provider's summary of that.
        truncated: Whether `max_tokens` cut it short. An answer that had begun is still usable.
        fault: A key of `FAULTS`, where there is no answer.
    """

    text: str = ""
    reasoning: str = ""
    truncated: bool = False
    fault: str | None = None


def visible_text(text: str) -> str:
    """Drop reasoning that a provider left inline, also where one of its marks is missing."""
    return _split(text)[0]


def read_reply(output: ModelOutput) -> Reply:
    """Read the first choice of one model call. A tool call with no words is an answer too."""
    if output.empty:
        return Reply(fault="provider_error" if output.error else "no_response")
    if fault := _provider_fault(output):
        return Reply(fault=fault)

    truncated = output.stop_reason == "max_tokens"
    apart = [part for part in output.message.content_list if isinstance(part, ContentReasoning)]
    text, inline = _split(output.completion)
    if (
        truncated
        and not apart
        and text == output.completion.strip()
        and _STARTS_IN_THOUGHT.search(output.model)
    ):
        text, inline = "", text
    thoughts = [*((part.summary or "") if part.redacted else part.reasoning for part in apart), inline]
    reasoning = "\n\n".join(filter(None, map(str.strip, thoughts)))

    if text or output.message.tool_calls:
        return Reply(text, reasoning, truncated)
    fault = "token_starved" if truncated else "reasoning_only" if apart or reasoning else "no_response"
    return Reply("", reasoning, truncated, fault)


def final_reply(state: TaskState) -> Reply:
    """Read the reply that a sample ended on. Where a limit came first, an earlier turn does not stand in."""
    output = state.output
    finished = not output.empty and not output.message.tool_calls and state.messages[-1:] == [output.message]
    limit = None if finished else limit_reached()
    return Reply(fault=limit) if limit else read_reply(output)


def limit_reached() -> str | None:
    """The fault that names the limit at which the running sample stopped, if it did."""
    limits = [event for event in transcript().events if isinstance(event, SampleLimitEvent)]
    return f"{limits[-1].type}_limit" if limits else None


def _provider_fault(output: ModelOutput) -> str | None:
    """Inspect gives these as ordinary outputs, with the provider's message for their text."""
    refused = any(isinstance(part, ContentText) and part.refusal for part in output.message.content_list)
    if refused or output.stop_reason == "content_filter":
        return "refusal"
    if output.stop_reason == "model_length":
        return "context_overflow"
    return "provider_error" if output.error else None


def _split(text: str) -> tuple[str, str]:
    """The answer, which follows the last closed thought and precedes any open one, and the reasoning."""
    *closed, rest = _THOUGHT_CLOSES.split(text)
    answer, *unclosed = _THOUGHT_OPENS.split(rest)
    thoughts = (_THOUGHT_OPENS.sub("", thought).strip() for thought in closed + unclosed)
    return answer.strip(), "\n\n".join(filter(None, thoughts))
