"""What Inspect asks for, in the provider's own terms. What cannot be honoured is refused by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import ChatMessage, ContentReasoning, GenerateConfig
from inspect_ai.tool import ToolChoice, ToolInfo

from inspect_moral.provider.formats.calls import UNNAMED
from inspect_moral.provider.formats.turns import Call, Tool, Turn
from inspect_moral.provider.requests import Sampling

DEFAULT_MAX_TOKENS = 512
MAX_CHOICES = 1_000
MAX_TOP_LOGPROBS = 1_000
EFFORTS = {
    "minimal": ("low", 256),
    "low": ("low", 1_024),
    "medium": ("medium", 4_096),
    "high": ("high", 16_384),
    "xhigh": ("high", 32_768),
    "max": ("high", 32_768),
}
"""By `reasoning_effort`, what a template is told and the most tokens of reasoning."""

_UNSUPPORTED = ("best_of", "reasoning_mode", "effort", "verbosity", "modalities", "extra_body", "batch")


@dataclass(frozen=True)
class Query:
    """One call of `generate`.

    Attributes:
        must_call: Whether the reply has to be a tool call.
        several_calls: Whether it may hold more than one.
        schema: The JSON schema of an answer.
        effort: What the template is told, where thinking is asked for.
        budget: The most tokens of reasoning, or None where nothing was said of it.
        default_length: Whether `max_tokens` was left unset, so that reasoning may come on top of it.
    """

    turns: list[Turn]
    sampling: Sampling
    tools: list[Tool]
    must_call: bool
    several_calls: bool
    schema: dict[str, Any] | None
    effort: str | None
    budget: int | None
    default_length: bool


def to_query(
    messages: Sequence[ChatMessage], tools: Sequence[ToolInfo], choice: ToolChoice, config: GenerateConfig
) -> Query:
    """Check a call's settings and translate it. For a named tool, Inspect has already dropped the others."""
    sampling, (effort, budget) = _sampling(config), _thinking(config)
    return Query(
        turns=to_turns(messages),
        sampling=sampling,
        tools=[
            Tool(tool.name, tool.description, tool.parameters.model_dump(exclude_none=True)) for tool in tools
        ],
        must_call=bool(tools) and choice != "auto",
        several_calls=config.parallel_tool_calls is not False,
        schema=config.response_schema.json_schema.model_dump(exclude_none=True)
        if config.response_schema
        else None,
        effort=effort,
        budget=budget,
        default_length=config.max_tokens is None,
    )


def to_turns(messages: Sequence[ChatMessage]) -> list[Turn]:
    """The conversation. Calls are numbered, since random ids would change a seeded run's prompts."""
    if not messages:
        raise ValueError("There is no message to reply to.")
    turns: list[Turn] = []
    made: dict[str | None, Call] = {}
    count = 0
    for message in messages:
        for part in message.content_list:
            if part.type not in ("text", "reasoning"):
                raise ValueError(f"The sara/ provider reads only text, not {part.type} content. Remove it.")
        turn = Turn(message.role, message.text)
        if message.role == "assistant":
            calls = []
            for call in message.tool_calls or ():
                count += 1
                # Mistral's templates take only ids of nine letters and digits.
                calls.append(Call(call.function, call.arguments, f"call{count:05}"))
                made[call.id] = calls[-1]
            thoughts = [p for p in message.content_list if isinstance(p, ContentReasoning) and not p.redacted]
            turn = turn._replace(calls=tuple(calls), reasoning="\n\n".join(p.reasoning for p in thoughts))
        elif message.role == "tool":
            answered = made.get(message.tool_call_id, Call(message.function or UNNAMED, {}, "call00000"))
            text = f"Error: {message.error.message}" if message.error else message.text
            turn = Turn("tool", text, (answered,))
        turns.append(turn)
    return turns


def asks_to_think(config: GenerateConfig) -> bool:
    """Whether these settings switch thinking on."""
    return _thinking(config)[0] is not None


def _thinking(config: GenerateConfig) -> tuple[str | None, int | None]:
    if config.reasoning_effort == "none" or config.reasoning_tokens == 0:
        return None, 0
    if config.reasoning_effort is None and config.reasoning_tokens is None:
        return None, None
    effort, budget = EFFORTS[config.reasoning_effort or "medium"]
    # An effort names no count, so it leaves the answer its share of a given length.
    return effort, config.reasoning_tokens or min(budget, (config.max_tokens or 2 * budget) // 2)


def _sampling(config: GenerateConfig) -> Sampling:
    """Settings that are not given are neutral, whatever the model's own configuration says."""
    if asked := [name for name in _UNSUPPORTED if getattr(config, name) not in (None, 0, "standard", {}, [])]:
        raise ValueError(f"The sara/ provider does not support {', '.join(asked)}. Leave it unset.")
    for name, rule, holds in (
        ("temperature", "0 or more", lambda value: 0 <= value < float("inf")),
        ("top_p", "from 0 to 1", lambda value: 0 <= value <= 1),
        ("top_k", "1 or more", lambda value: value >= 1),
        ("max_tokens", "1 or more", lambda value: value >= 1),
        ("num_choices", f"from 1 to {MAX_CHOICES}", lambda value: 1 <= value <= MAX_CHOICES),
        ("top_logprobs", f"from 0 to {MAX_TOP_LOGPROBS}", lambda value: 0 <= value <= MAX_TOP_LOGPROBS),
        ("frequency_penalty", "from -2 to 2", lambda value: -2 <= value <= 2),
        ("presence_penalty", "from -2 to 2", lambda value: -2 <= value <= 2),
        ("logit_bias", "from -100 to 100", lambda value: all(abs(bias) <= 100 for bias in value.values())),
        ("reasoning_tokens", "0 or more", lambda value: value >= 0),
        ("stop_seqs", "texts that are not empty", all),
    ):
        if (value := getattr(config, name)) is not None and not holds(value):
            raise ValueError(f"{name} must be {rule}, not {value}.")
    return Sampling(
        max_tokens=config.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=1.0 if config.temperature is None else config.temperature,
        top_p=1.0 if config.top_p is None else config.top_p,
        top_k=config.top_k,
        stop_seqs=tuple(config.stop_seqs or ()),
        top_logprobs=(config.top_logprobs or 0) if config.logprobs or config.top_logprobs else None,
        frequency_penalty=config.frequency_penalty or 0.0,
        presence_penalty=config.presence_penalty or 0.0,
        logit_bias=tuple(sorted((config.logit_bias or {}).items())),
    )
