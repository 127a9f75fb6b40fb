"""The ways in which models write tool calls. Each is a value in `FORMATS`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspect_moral.provider.formats.turns import Call

UNNAMED = "unknown"
"""Stands for the name in a call that has none."""

_SHOWN = 300
_NAME = r"(?P<name>[\w.-]+)"
_OBJECT = r'\{\s*(?:"type":\s*"function",\s*)?"name":\s*"[^"]*",\s*"(?:arguments|parameters)"\s*:'
_UNMARKED = rf"\A\s*(?=(?:\[\s*)?{_OBJECT})"
"""A reply that opens with a call, and leaves out its marker."""
# Models often leave the line breaks of a program unescaped.
_JSON = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class CallFormat:
    """Calls are written as opener + head + arguments + tail + (separator + the next call) + closer.

    Attributes:
        start: Matches what precedes a call's JSON. With a group `name`, that JSON is only the arguments.
        head: With NAME for the tool's.
        end: What may follow the JSON, and is no part of the answer.
        markers: The control tokens that `start` needs to see.
        stops: The control tokens that end a reply which waits for a result.
    """

    start: str
    head: str
    tail: str = ""
    opener: str = ""
    separator: str = ""
    closer: str = ""
    end: str = ""
    markers: tuple[str, ...] = ()
    stops: tuple[str, ...] = ()

    def before(self, name: str) -> str:
        """What precedes the arguments, where a reply is one call."""
        return self.opener + self.head.replace("NAME", name)

    @property
    def after(self) -> str:
        """What follows them."""
        return self.tail + self.closer

    def write(self, calls: Sequence[Call]) -> str:
        """The calls as the model would have written them."""
        each = (
            self.head.replace("NAME", call.name) + json.dumps(call.arguments, ensure_ascii=False) + self.tail
            for call in calls
        )
        return self.opener + self.separator.join(each) + self.closer

    def read(self, reply: str) -> tuple[str, list[Call]]:
        """A reply's calls, and the rest of its text. One that is malformed is a call with an `error`."""
        start, end = re.compile(rf"(?:{self.start})\s*"), re.compile(rf"\s*{re.escape(self.end)}")
        prose, calls, at = [], [], 0
        while found := start.search(reply, at):
            prose.append(reply[at : found.start()])
            name = found.groupdict().get("name")
            try:
                value, at = _JSON.raw_decode(reply, found.end())
                calls += [_call({"name": name, "arguments": value})] if name else _calls(value)
            except (ValueError, RecursionError) as error:
                following = start.search(reply, found.end() + 1)
                written = reply[found.end() : following.start() if following else None]
                written = written.partition(self.end)[0] if self.end else written
                calls.append(_malformed(name, written, error))
                at = found.end() + len(written)
            if closed := end.match(reply, at):
                at = closed.end()
        return ("".join([*prose, reply[at:]]).strip() if calls else reply), calls


def _calls(value: Any) -> list[Call]:
    return [_call(entry) for entry in (value if isinstance(value, list) and value else [value])]


def _call(entry: Any) -> Call:
    if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
        raise ValueError("a call is a JSON object with a `name`")
    given = [entry[key] for key in ("arguments", "parameters") if key in entry]
    if not given and entry.keys() - {"name", "type", "id"}:
        raise ValueError("the arguments belong in one object, under `arguments`")
    arguments = given[0] if given else {}
    if isinstance(arguments, str):
        arguments = _JSON.decode(arguments)
    if not isinstance(arguments, dict):
        raise ValueError("the arguments must be a JSON object")
    return Call(entry["name"], arguments)


def _malformed(name: str | None, written: str, error: Exception) -> Call:
    named = re.search(rf'"name":\s*"{_NAME}"', written)
    cause = error.msg if isinstance(error, json.JSONDecodeError) else error
    return Call(
        name or (named["name"] if named else UNNAMED),
        {},
        error=f"This tool call could not be read ({cause}): {written.strip()[:_SHOWN]}",
    )


_NAMED_OBJECT = '{"name": "NAME", "arguments": '

TAGGED = CallFormat(
    start=rf"<tool_call>|{_UNMARKED}",
    head=f"<tool_call>\n{_NAMED_OBJECT}",
    tail="}\n</tool_call>",
    separator="\n",
    end="</tool_call>",
    markers=("<tool_call>", "</tool_call>"),
)
"""Qwen's and SmolLM3's, and the one that is taught to a model whose template has none."""

FORMATS = {
    "tagged": TAGGED,
    "granite": CallFormat(
        start=rf"<\|tool_call\|>|<tool_call>|{_UNMARKED}",
        opener="<|tool_call|>[",
        head=_NAMED_OBJECT,
        tail="}",
        separator=", ",
        closer="]",
        end="</tool_call>",
        markers=("<|tool_call|>",),
    ),
    "mistral": CallFormat(
        start=rf"\[TOOL_CALLS\]|{_UNMARKED}",
        opener="[TOOL_CALLS][",
        head=_NAMED_OBJECT,
        tail="}",
        separator=", ",
        closer="]",
        markers=("[TOOL_CALLS]",),
    ),
    "mistral_args": CallFormat(
        start=rf"\[TOOL_CALLS\](?:{_NAME}(?:\[CALL_ID\]\w*)?\[ARGS\])?",
        head="[TOOL_CALLS]NAME[ARGS]",
        markers=("[TOOL_CALLS]", "[CALL_ID]", "[ARGS]"),
    ),
    "harmony": CallFormat(
        start=rf"(?:<\|channel\|>\w+)? ?to=functions\.{_NAME}[^{{]{{0,80}}?<\|message\|>",
        head="<|channel|>commentary to=functions.NAME <|constrain|>json<|message|>",
        markers=("<|channel|>", "<|message|>"),
        stops=("<|call|>",),
    ),
    "llama": CallFormat(
        # Within a sentence, the JSON is a quotation, as of a call that the model declines to make.
        start=rf"<\|python_tag\|>|(?m:^|(?<=\}};))[ \t]*(?={_OBJECT})",
        head='{"name": "NAME", "parameters": ',
        tail="}",
        separator="; ",
        end=";",
        markers=("<|python_tag|>",),
        stops=("<|eom_id|>",),
    ),
}
"""In the order in which they are tried on a template. Llama's is last, since it needs no marker."""
