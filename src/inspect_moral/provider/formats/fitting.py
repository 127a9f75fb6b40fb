"""Rewrites a conversation into turns that a template can hold."""

import json
from collections.abc import Iterator, Sequence

from inspect_moral.provider.formats.calls import TAGGED
from inspect_moral.provider.formats.template import ToolSupport
from inspect_moral.provider.formats.turns import Call, Tool, Turn

_EXAMPLE = Call("the_tool", {"a_parameter": "its value"})
_HOW_TO_CALL = "To use a tool, write its name and arguments in this form, and then stop:\n{example}"
_GUIDE = f"""You can use these tools, each given as JSON:

{{tools}}

{_HOW_TO_CALL}

Write one such block for each call. Each result will come back between <tool_response> tags."""

_IN_TEXT = ToolSupport(
    TAGGED,
    writes_calls=False,
    explains_calls=True,
    several=True,
    text_beside_calls=True,
    takes_results=False,
    user_after_result=True,
)


def fit_tools(turns: Sequence[Turn], tools: Sequence[Tool], support: ToolSupport | None) -> list[Turn]:
    """Put into the turns' text whatever the template would drop: the tools, past calls or their results."""
    fitted = list(turns)
    start = next((index for index, turn in enumerate(turns) if turn.role != "system"), len(turns))
    if tools and not support:
        listed = "\n".join(json.dumps(tool._asdict(), ensure_ascii=False) for tool in tools)
        fitted.insert(start, Turn("system", _GUIDE.format(tools=listed, example=TAGGED.write([_EXAMPLE]))))
    elif tools and support and start and not support.explains_calls:
        fitted.insert(start, Turn("system", _HOW_TO_CALL.format(example=support.format.write([_EXAMPLE]))))
    support = support or _IN_TEXT
    if not support.several:
        fitted = list(_one_call_a_turn(fitted))
    return [_in_text(turn, support) for turn in fitted]


def fit_roles(turns: Sequence[Turn], takes_system: bool, support: ToolSupport | None) -> list[Turn]:
    """Keep at most one system turn, at the start, since templates drop others. Those join the user's."""
    fitted: list[Turn] = []
    for turn in turns:
        if turn.role == "system" and not (takes_system and all(kept.role == "system" for kept in fitted)):
            turn = turn._replace(role="user")
        last = fitted[-1] if fitted else None
        if last and last.role == turn.role and not last.calls:
            turn = turn._replace(text=f"{fitted.pop().text}\n\n{turn.text}")
        elif (
            last and (last.role, turn.role) == ("tool", "user") and support and not support.user_after_result
        ):
            fitted.append(Turn("assistant", ""))
        fitted.append(turn)
    return fitted


def _one_call_a_turn(turns: Sequence[Turn]) -> Iterator[Turn]:
    """Each call but a turn's first moves to a turn of its own, just before its result."""
    waiting = {}
    for turn in turns:
        if turn.role == "assistant":
            waiting = {call.id: call for call in turn.calls[1:]}
        elif turn.role == "tool" and (call := waiting.pop(turn.calls[0].id, None)):
            yield Turn("assistant", "", (call,))
        yield turn._replace(calls=turn.calls[:1])


def _in_text(turn: Turn, support: ToolSupport) -> Turn:
    if turn.role == "tool" and not support.takes_results:
        return Turn("user", f"<tool_response>\n{turn.text}\n</tool_response>")
    if turn.role == "assistant" and turn.calls and not support.writes_calls:
        return turn._replace(text=f"{turn.text}\n{support.format.write(turn.calls)}".lstrip(), calls=())
    if turn.role == "assistant" and turn.calls and not support.text_beside_calls:
        return turn._replace(text="")
    return turn
