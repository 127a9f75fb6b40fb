"""Replies as Inspect holds them."""

import uuid
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from inspect_ai.model import (
    ChatCompletionChoice,
    ChatMessageAssistant,
    Content,
    ContentReasoning,
    ContentText,
    Logprob,
    Logprobs,
    ModelUsage,
    TopLogprob,
)
from inspect_ai.tool import ToolCall

from inspect_moral.provider.requests import Sampling, Scored
from inspect_moral.provider.writing import Writer, Written

if TYPE_CHECKING:
    from inspect_moral.provider.chat import Chat
    from inspect_moral.provider.loading import Loaded


def to_choice(reply: Written, sampling: Sampling, chat: "Chat", model: str) -> ChatCompletionChoice:
    """One reply, with its reasoning apart from its answer."""
    content: str | list[Content] = reply.answer
    if reply.reasoning:
        content = [ContentReasoning(reasoning=reply.reasoning), ContentText(text=reply.answer)]
    calls = [ToolCall(uuid.uuid4().hex, call.name, call.arguments, call.error) for call in reply.calls]
    scored = (
        (token, (logprob, top))
        for done in reply.drawn
        for token, logprob, top in zip(done.tokens, done.logprobs, done.alternatives, strict=True)
    )
    return ChatCompletionChoice(
        message=ChatMessageAssistant(
            content=content, tool_calls=calls or None, model=model, source="generate"
        ),
        stop_reason="tool_calls" if calls and reply.stop_reason == "stop" else reply.stop_reason,
        logprobs=None if sampling.top_logprobs is None else to_logprobs(scored, chat),
    )


def to_logprobs(scored: Iterable[tuple[int, Scored]], chat: "Chat") -> Logprobs:
    """Tokens with their scores."""

    def spell(token: int) -> str:
        return str(chat.tokenizer.decode([token]))

    return Logprobs(
        content=[
            Logprob(
                token=spell(token),
                logprob=logprob,
                top_logprobs=[TopLogprob(token=spell(other), logprob=value) for other, value in top] or None,
            )
            for token, (logprob, top) in scored
        ]
    )


def to_usage(read: int, replies: list[Written]) -> ModelUsage:
    """The tokens of a prompt and of all its replies. The output's include the reasoning's."""
    written = sum(len(done.tokens) for reply in replies for done in reply.drawn)
    return ModelUsage(
        input_tokens=read,
        output_tokens=written,
        total_tokens=read + written,
        reasoning_tokens=sum(reply.reasoning_tokens for reply in replies) or None,
    )


def to_metadata(model: "Loaded", engine: str, writer: Writer, seed: int | None) -> dict[str, Any]:
    """How the replies to one query were written."""
    metadata = {
        "steering": model.plan.record().model_dump(mode="json") if model.plan else None,
        "revision": model.chat.checkpoint.revision,
        "engine": engine,
        "dtype": model.engine.dtype,
        "device": model.engine.device,
        "chat_template": model.chat.templated,
        "sampling": _settings_used(writer.sampling, writer.budget, seed),
    }
    if writer.query.tools:
        metadata["tools"] = "template" if model.chat.tool_support else "prompt"
    if writer.query.effort:
        metadata["thinking"] = writer.prompt.thinks
    return metadata


def _settings_used(sampling: Sampling, budget: int | None, seed: int | None) -> dict[str, Any]:
    """The sampling settings as JSON, less the penalties and bounds that are off."""
    used = asdict(sampling) | {"stop_seqs": list(sampling.stop_seqs), "seed": seed}
    used["logit_bias"] = {str(token): bias for token, bias in sampling.logit_bias}
    for name in ("frequency_penalty", "presence_penalty", "logit_bias"):
        if not used[name]:
            del used[name]
    return used if budget is None else used | {"reasoning_tokens": budget}
