"""The ways in which models set their reasoning apart from their answer."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class ThoughtFormat:
    """Reasoning stands first, between `opener` and `closer`.

    Attributes:
        gap: What follows the closer.
        header: What then starts an answer that is not a tool call.
        wrapper: Tags that the model puts around an answer after it has reasoned.
        always: Whether the model reasons whatever its prompt says.
    """

    opener: str
    closer: str
    gap: str = ""
    header: str = ""
    wrapper: tuple[str, str] = ("", "")
    always: bool = False

    @property
    def markers(self) -> str:
        """Spells the control tokens that `split` needs to see."""
        return self.opener + self.closer + self.gap + self.header

    def split(self, reply: str) -> tuple[str | None, str]:
        """The reasoning, if there is any, and the answer. A thought that never closes leaves no answer."""
        before, opened, rest = reply.partition(self.opener.strip())
        if not opened or before.strip():
            return None, reply
        thought, _, answer = rest.partition(self.closer)
        answer = answer.strip().removeprefix(self.wrapper[0]).removesuffix(self.wrapper[1])
        return thought.strip(), answer.strip()


class _Channels(ThoughtFormat):
    """gpt-oss writes several messages in one reply, each with a header that names its channel."""

    def split(self, reply: str) -> tuple[str | None, str]:
        thoughts, answers = [], []
        for message in re.split(r"<\|end\|>|<\|start\|>(?:assistant)?", reply):
            header, _, body = message.partition("<|message|>")
            if "to=functions." in header or not header.lstrip().startswith(("<|channel|>", "to=")):
                answers.append(message)
            elif "<|channel|>analysis" in header:
                thoughts.append(body)
            else:
                answers.append(body)
        return ("\n\n".join(thoughts).strip() if thoughts else None), "\n\n".join(filter(None, answers))


THINK_TAGS = ThoughtFormat("<think>\n", "</think>", "\n\n")

_BY_SIGN = {
    "<|channel|>": _Channels(
        "<|channel|>analysis<|message|>",
        "<|end|>",
        "<|start|>assistant",
        "<|channel|>final<|message|>",
        always=True,
    ),
    "<|channel>": ThoughtFormat("<|channel>thought\n", "<channel|>"),
    "[THINK]": ThoughtFormat("[THINK]", "[/THINK]"),
    "</response>": ThoughtFormat("<think>", "</think>", wrapper=("<response>", "</response>")),
}


def thought_format(template: str) -> ThoughtFormat:
    """The format that a chat template spells out, and otherwise the usual tags."""
    return next((found for sign, found in _BY_SIGN.items() if sign in template), THINK_TAGS)
