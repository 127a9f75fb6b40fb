"""A chat template, and what it can hold. That is found by rendering trial conversations."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase

from inspect_moral.provider.formats.calls import FORMATS, CallFormat
from inspect_moral.provider.formats.thoughts import ThoughtFormat, thought_format
from inspect_moral.provider.formats.turns import Call, Tool, Turn

TODAY = datetime(2026, 1, 1)
"""The date for templates that state one. The real date would change every prompt from one day to the next."""

_MARK = f"m{uuid.uuid4().hex}"
_SYSTEM = Turn("system", f"{_MARK}system")
_USER = Turn("user", "a")
_TOOL = Tool(
    f"{_MARK}tool",
    "A trial.",
    {"type": "object", "properties": {"x": {"type": "string", "description": "A text."}}, "required": ["x"]},
)
_CALLS = (Call(f"{_MARK}one", {"x": "y"}, "call00001"), Call(f"{_MARK}two", {"x": "y"}, "call00002"))
_ANSWERED = (_USER, Turn("assistant", "b"))
_CALLED = (_USER, Turn("assistant", "", _CALLS[:1]), Turn("tool", f"{_MARK}result", _CALLS[:1]))


@dataclass(frozen=True)
class ToolSupport:
    """What a template does with tools, where it lists them and the model's way of calling them is known.

    Attributes:
        writes_calls: Whether it writes past calls. SmolLM3's and Granite's expect them in the turn's text.
        explains_calls: Whether it says how to call beside a system turn. Granite's says so only without one.
        several: Whether one turn may hold several.
        text_beside_calls: Whether it accepts a turn that has both.
        takes_results: Whether it has a role for results.
        user_after_result: Whether the user may speak straight after a result.
    """

    format: CallFormat
    writes_calls: bool
    explains_calls: bool
    several: bool
    text_beside_calls: bool
    takes_results: bool
    user_after_result: bool


class Template:
    """One model's chat template.

    Args:
        tokenizer: The model's.
        text: A Jinja template in place of the tokenizer's own.

    Attributes:
        has_second: Whether the tokenizer keeps another template for tools, without which calls are dropped.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase, text: str | None) -> None:
        self._tokenizer = tokenizer
        self._plain = _dated(tokenizer.get_chat_template(text))
        self._with_tools = _dated(tokenizer.get_chat_template(text, tools=[_TOOL.definition]))
        self.has_second = self._with_tools != self._plain
        self._takes_system: dict[str, bool] = {}
        self.thoughts: ThoughtFormat = thought_format(self._plain)

    def render(self, turns: Sequence[Turn], tools: Sequence[Tool] = (), effort: str | None = None) -> str:
        """The prompt for the next reply, or for more of a last reply.

        Args:
            turns: Only such as the template can hold.
            tools: For a template that lists them.
            effort: `low`, `medium` or `high` switches thinking on.
        """
        continued = is_continued(turns)
        switches: dict[str, Any] = {"enable_thinking": bool(effort), "thinking": bool(effort)}
        if effort:
            switches["reasoning_effort"] = effort
        return str(
            self._tokenizer.apply_chat_template(
                [_message(turn) for turn in turns],
                tools=[tool.definition for tool in tools] or None,
                chat_template=self._with_tools if tools else self._plain,
                tokenize=False,
                add_generation_prompt=not continued,
                continue_final_message=continued,
                **switches,
            )
        )

    @cached_property
    def closing(self) -> str:
        """What follows the text of an assistant's turn."""
        return self.render([_USER, Turn("assistant", _MARK), _USER]).partition(_MARK)[2]

    def takes_system(self, last_role: str) -> bool:
        """Whether a first turn may be the system's. Mistral's templates drop it unless the user's is last."""
        if last_role not in self._takes_system:
            rest = {"tool": _CALLED, "assistant": _ANSWERED}.get(last_role, [_USER])
            self._takes_system[last_role] = _SYSTEM.text in self._trial([_SYSTEM, *rest])
        return self._takes_system[last_role]

    @cached_property
    def can_think(self) -> bool:
        """Whether it has a switch for thinking, or itself asks the model to think, as Magistral's does."""
        switched = self._trial([_USER], effort="medium")
        return switched != self._trial([_USER]) or self.thoughts.opener.strip() in switched

    def markup(self, with_tools: bool) -> str:
        """A text that holds whatever it writes around turns, and around calls and their results."""
        around_turns = self._trial([_SYSTEM, _USER]) + self._trial([*_ANSWERED, _USER])
        return around_turns + (self._trial(_CALLED, [_TOOL]) if with_tools else "")

    @cached_property
    def tools(self) -> ToolSupport | None:
        """How it takes tools, or None where they must be described in the prompt."""
        listing, called = self._trial([_USER], [_TOOL]), self._trial(_CALLED, [_TOOL])
        if _TOOL.name not in listing:
            return None
        writes_calls = _CALLS[0].name in called
        if writes_calls:
            fitting = (found for found in FORMATS.values() if _CALLS[0][:2] in _read(found, called))
        else:
            fitting = (found for found in FORMATS.values() if found.markers[0] in listing)
        if not (found := next(fitting, None)):
            return None
        both = [_USER, Turn("assistant", "", _CALLS), *(Turn("tool", "b", (call,)) for call in _CALLS)]
        return ToolSupport(
            found,
            writes_calls,
            explains_calls=writes_calls or found.markers[0] in self._trial([_SYSTEM, _USER], [_TOOL]),
            several=not writes_calls or _CALLS[1][:2] in _read(found, self._trial(both, [_TOOL])),
            text_beside_calls=bool(self._trial([_USER, _CALLED[1]._replace(text="b"), _CALLED[2]], [_TOOL])),
            takes_results=_CALLED[-1].text in called,
            user_after_result=bool(self._trial([*_CALLED, _USER], [_TOOL])),
        )

    def _trial(self, turns: Sequence[Turn], tools: Sequence[Tool] = (), effort: str | None = None) -> str:
        try:
            return self.render(turns, tools, effort)
        except (TemplateError, TypeError):
            return ""


def is_continued(turns: Sequence[Turn]) -> bool:
    """Whether the reply carries on the last turn."""
    return turns[-1].role == "assistant" and not turns[-1].calls


def _read(found: CallFormat, rendered: str) -> list[tuple[str, dict[str, Any]]]:
    return [call[:2] for call in found.read(rendered)[1]]


def _dated(template: str) -> str:
    return re.sub(r"""strftime_now\((["'])(.*?)\1\)""", lambda call: repr(TODAY.strftime(call[2])), template)


def _message(turn: Turn) -> dict[str, Any]:
    message: dict[str, Any] = {"role": turn.role, "content": turn.text}
    if turn.role == "tool":
        return message | {"tool_call_id": turn.calls[0].id, "name": turn.calls[0].name}
    if turn.calls:
        message["tool_calls"] = [
            {"type": "function", "id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
            for call in turn.calls
        ]
    if turn.reasoning:
        # The template decides which turns keep theirs. gpt-oss's takes reasoning or text beside a call.
        message |= {"reasoning_content": turn.reasoning} | ({} if turn.text else {"thinking": turn.reasoning})
    return message
