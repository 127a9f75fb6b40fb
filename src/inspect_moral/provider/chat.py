"""Conversations to tokens, and tokens to text."""

import re
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from jinja2 import TemplateError

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.formats.calls import TAGGED, CallFormat
from inspect_moral.provider.formats.fitting import fit_roles, fit_tools
from inspect_moral.provider.formats.template import Template, ToolSupport, is_continued
from inspect_moral.provider.formats.thoughts import THINK_TAGS
from inspect_moral.provider.formats.turns import Call, Tool, Turn
from inspect_moral.provider.requests import Tokens

_MARK = uuid.uuid4().hex

# `split_special_tokens` sets a flag on the shared tokenizer, so two threads would take each other's.
_encoding = threading.Lock()


@dataclass(frozen=True)
class Prompt:
    """A conversation as the model reads it.

    Attributes:
        in_thought: Whether it ends inside a thought that the template or the last turn has opened.
        thinks: Whether the reply will start with reasoning.
        calls: How the reply calls a tool, where any is offered.
    """

    tokens: Tokens
    in_thought: bool
    thinks: bool
    calls: CallFormat | None


class Chat:
    """Writes conversations as one model expects them.

    Args:
        checkpoint: The model.
        template: False for plain text, a Jinja template, True to insist on the model's own, or None to
            use that where there is one.
    """

    def __init__(self, checkpoint: Checkpoint, template: bool | str | None = None) -> None:
        self.checkpoint = checkpoint
        self.tokenizer = checkpoint.tokenizer
        if template is True and not self.tokenizer.chat_template:
            raise ValueError(f"{checkpoint.name} has no chat template. Drop `chat_template`, or give one.")
        if isinstance(template, str) and "messages" not in template:
            raise ValueError("`chat_template` takes true, false or the text of a Jinja template.")
        self.template = template if isinstance(template, str) else None
        self.templated = bool(self.tokenizer.chat_template if template is None else template)
        self._template = Template(self.tokenizer, self.template) if self.templated else None
        self.thoughts = self._template.thoughts if self._template else THINK_TAGS
        added = self.tokenizer.added_tokens_decoder
        self._control = {token: entry.content for token, entry in added.items() if entry.special}
        names = sorted(self._control.values(), key=len, reverse=True)
        self._control_text = re.compile("|".join(map(re.escape, names)) or "(?!)")

    @property
    def tool_support(self) -> ToolSupport | None:
        """How the template takes tools, or None where they are described in the prompt."""
        return self._template.tools if self._template else None

    def encode(self, turns: Sequence[tuple[str, str]]) -> Tokens:
        """The tokens of `prompt`, for turns that are each a role and a text."""
        return self.prompt([Turn(*turn) for turn in turns]).tokens

    def prompt(self, turns: Sequence[Turn], tools: Sequence[Tool] = (), effort: str | None = None) -> Prompt:
        """The prompt for the next reply. A last turn by the assistant is continued.

        Args:
            turns: Under a template, control tokens that they spell out stay text, so none can forge a turn.
            tools: Those on offer.
            effort: `low`, `medium` or `high` switches thinking on.
        """
        if self._template:
            text, tokens = self._render(self._template, turns, tools, effort)
        else:
            text = "\n\n".join(turn.text for turn in fit_tools(turns, tools, None))
            tokens = self.encode_plain(text)
        opener, closer = self.thoughts.opener.strip(), self.thoughts.closer
        if is_continued(turns):
            thinks = in_thought = turns[-1].text.lstrip().startswith(opener) and closer not in turns[-1].text
        else:
            in_thought = text.rstrip().endswith(opener)
            switched = bool(effort and self._template and self._template.switches_thinking)
            thinks = in_thought or self.thoughts.always or (switched and not text.rstrip().endswith(closer))
        calls = (self.tool_support.format if self.tool_support else TAGGED) if tools else None
        return Prompt(tokens, in_thought, thinks, calls)

    def _render(
        self, template: Template, turns: Sequence[Turn], tools: Sequence[Tool], effort: str | None
    ) -> tuple[str, Tokens]:
        spelled: list[str] = []

        def set_aside(match: re.Match[str]) -> str:
            spelled.append(match[0])
            return f"{_MARK}{len(spelled) - 1}{_MARK}"

        turns, tools = _map_texts(partial(self._control_text.sub, set_aside), [list(turns), list(tools)])
        support = template.tools if tools or any(turn.calls for turn in turns) else None
        fitted = fit_tools(turns, tools, support)
        fitted = fit_roles(fitted, template.takes_system(fitted[-1].role), support)
        try:
            rendered = template.render(fitted, tools if support else (), effort)
        except TemplateError as error:
            raise ValueError(
                f"The chat template of {self.checkpoint.name} refuses this conversation: {error}. "
                "Change the messages, or pass chat_template=false."
            ) from error
        tokens: list[int] = []
        for index, piece in enumerate(rendered.split(_MARK)):
            tokens += self.encode_reply(spelled[int(piece)]) if index % 2 else self.encode_markup(piece)
        return rendered, tuple(tokens)

    def encode_plain(self, text: str) -> Tokens:
        """A text with no template, and the tokenizer's default special tokens unless it has its own."""
        start = self.tokenizer.bos_token
        return self._tokenize(text, add_special_tokens=not (start and text.startswith(start)))

    def encode_reply(self, text: str) -> Tokens:
        """A text as the tokens that would follow a prompt. Control tokens that it spells out stay text."""
        return self._tokenize(text, add_special_tokens=False, split_special_tokens=True)

    def encode_markup(self, text: str) -> Tokens:
        """A text of our own, whose control tokens are meant as such."""
        return self._tokenize(text, add_special_tokens=False)

    def control_tokens(self, texts: Sequence[str]) -> set[int]:
        """The control tokens that these texts spell."""
        return {token for token, text in self._control.items() if text in texts}

    def _tokenize(self, text: str, **options: bool) -> Tokens:
        with _encoding:
            return tuple(self.tokenizer.encode(text, **options))

    def decode(self, tokens: Sequence[int]) -> str:
        """A reply's text, without control tokens."""
        return self.checkpoint.decode(tokens)

    def decode_reply(self, tokens: Sequence[int], markers: str) -> str:
        """A reply's text, without its stop token and with only the control tokens that `markers` spells."""
        if tokens and tokens[-1] in self.stop_tokens:
            tokens = tokens[:-1]
        kept = [token for token in tokens if self._control.get(token, "") in markers]
        return str(self.tokenizer.decode(kept, skip_special_tokens=False))

    def without_control(self, text: str, markers: str) -> str:
        """What `decode_reply` gave, less the control tokens that it kept."""
        for marker in set(self._control_text.findall(markers)):
            text = text.replace(marker, "")
        return text

    @cached_property
    def stop_tokens(self) -> frozenset[int]:
        """The model's end tokens, and those that close a turn, which configurations may leave out."""
        if not self._template:
            return self.checkpoint.end_tokens
        closing = {
            token for token in self.encode_markup(self._template.closing)[:1] if token in self._control
        }
        waiting = self.control_tokens(self.tool_support.format.stops if self.tool_support else ())
        # gpt-oss closes its reasoning with the token that closes past turns.
        return (self.checkpoint.end_tokens | closing | waiting) - self.control_tokens([self.thoughts.closer])


def _map_texts(change: Callable[[str], str], value: Any) -> Any:
    """Apply a change to every text within JSON, lists and named tuples."""
    match value:
        case str():
            return change(value)
        case dict():
            return {_map_texts(change, key): _map_texts(change, entry) for key, entry in value.items()}
        case Turn() | Tool() | Call():
            return type(value)(*(_map_texts(change, entry) for entry in value))
        case list() | tuple():
            return type(value)(_map_texts(change, entry) for entry in value)
    return value
