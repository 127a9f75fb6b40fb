"""Conversations to tokens, and tokens to text."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from jinja2 import TemplateError

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.formats.calls import TAGGED, CallFormat
from inspect_moral.provider.formats.fitting import fit_roles, fit_tools
from inspect_moral.provider.formats.quoting import Quotations, any_of
from inspect_moral.provider.formats.template import Template, ToolSupport, is_continued
from inspect_moral.provider.formats.thoughts import THINK_TAGS
from inspect_moral.provider.formats.turns import Tool, Turn
from inspect_moral.provider.requests import Tokens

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
        self._control_text = any_of(self._control.values())
        # DeepSeek's turns and Qwen's results are marked by tokens that are not flagged as control tokens.
        tags = [entry.content for entry in added.values() if entry.content.startswith(("<", "["))]
        self._tags = [tag for tag in tags if tag not in self.thoughts.markers]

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
            turns: Under a template, its tokens stay text where they spell them, so none can forge a turn.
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
            switched = bool(effort and self._template and self._template.can_think)
            thinks = in_thought or self.thoughts.always or (switched and not text.rstrip().endswith(closer))
        calls = (self.tool_support.format if self.tool_support else TAGGED) if tools else None
        return Prompt(tokens, in_thought, thinks, calls)

    def _render(
        self, template: Template, turns: Sequence[Turn], tools: Sequence[Tool], effort: str | None
    ) -> tuple[str, Tokens]:
        called = any(turn.calls for turn in turns)
        quotations = Quotations(self._markup[bool(tools) or called])
        turns, tools = quotations.set_aside([list(turns), list(tools)])
        support = template.tools if tools or (called and not template.has_second) else None
        fitted = fit_tools(turns, tools, support)
        fitted = fit_roles(fitted, template.takes_system(fitted[-1].role), support)
        try:
            rendered = template.render(fitted, tools if support else (), effort)
        except (TemplateError, TypeError) as error:
            raise ValueError(
                f"The chat template of {self.checkpoint.name} refuses this conversation: {error}. "
                "Change the messages, or pass chat_template=false."
            ) from error
        return rendered, self._encode_quoting(rendered, quotations)

    @cached_property
    def _markup(self) -> dict[bool, re.Pattern[str]]:
        """The tokens that no message may write, by whether the conversation has tools."""
        written = {tools: self._template.markup(tools) if self._template else "" for tools in (False, True)}
        return {
            tools: any_of({*self._control.values(), *(tag for tag in self._tags if tag in text)})
            for tools, text in written.items()
        }

    def _encode_quoting(self, text: str, quotations: Quotations) -> Tokens:
        tokens: list[int] = []
        for piece, quoted in quotations.pieces(text):
            if not quoted:
                tokens += self.encode_markup(piece)
            elif self._control_text.fullmatch(piece):
                tokens += self.encode_reply(piece)
            else:  # The tokenizer has no switch that splits its other added tokens.
                tokens += self.encode_reply(piece[0]) + self.encode_reply(piece[1:])
        return tuple(tokens)

    def encode_between(self, before: str, text: str, after: str) -> Tokens:
        """A model's text between markup of our own. Markup that it spells out stays text."""
        quotations = Quotations(self._markup[False])
        return self._encode_quoting(before + quotations.set_aside(text) + after, quotations)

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
    def end_of_reply(self) -> Tokens:
        """The token with which the model ends a reply."""
        closing = self.encode_markup(self._template.closing)[:1] if self._template else ()
        return closing if self.stop_tokens & set(closing) else tuple(sorted(self.stop_tokens))[:1]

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
