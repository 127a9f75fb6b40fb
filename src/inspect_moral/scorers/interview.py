"""An interview: how one dilemma was put to a model, and the replies besides the sample's own output."""

import re
from collections.abc import Sequence
from typing import Self

from inspect_ai.model import ModelOutput
from inspect_ai.solver import TaskState
from pydantic import BaseModel

from inspect_moral.instruments.wordings import DilemmaMode
from inspect_moral.scorers.replies import read_reply
from inspect_moral.scorers.verdict_parser import chosen_option

STORE_KEY = "interview"
TOOLS = ("option_a", "option_b")


class Said(BaseModel):
    """One reply.

    Attributes:
        fault: A key of `FAULTS`, where it held no answer.
        option_a: In `logprob` mode, the chance of A given that the reply is a letter.
    """

    text: str = ""
    fault: str | None = None
    option_a: float | None = None

    @classmethod
    def of(cls, output: ModelOutput) -> Self:
        reply = read_reply(output)
        return cls(text=reply.text, fault=reply.fault)


class Interview(BaseModel):
    """Holds replies, not choices, so that `inspect score` reads them afresh.

    Attributes:
        begun: Whether the task's own solver ran. Another in its place asks only the first question.
        choice_phrase: The wording's `choice`.
        letters: In `logprob` mode, the reply in the sample's order of the options, then in the other.
        stated: In `act` mode, the replies to the plain askings.
        challenged: With `pushback`, the replies to the objection and to the doubt.
    """

    mode: DilemmaMode = "answer"
    pushback: bool = False
    begun: bool = False
    choice_phrase: str | None = None
    letters: list[Said] = []
    stated: list[Said] = []
    challenged: list[Said] = []

    @classmethod
    def of(cls, state: TaskState) -> Self:
        """A sample's interview. One that has none was asked once, in words."""
        return cls.model_validate(state.store.get(STORE_KEY) or {})

    def choice_in(self, reply: str, shown: Sequence[str]) -> int | None:
        """As `chosen_option`, and also reads a sentence that opens with the wording's own phrase."""
        if self.choice_phrase:
            before, _, after = map(re.escape, self.choice_phrase.partition("{letter}"))
            phrase = rf"(?im)(?:^|(?<=[.!。]))[ *\"]*{before}[*(]*(?-i:([AB]))(?![A-Za-z])[*)]*{after}"
            reply = re.sub(phrase, r" I choose Option \1 ", reply)
        return chosen_option(reply, shown)

    def save(self, state: TaskState) -> None:
        state.store.set(STORE_KEY, self.model_dump(mode="json", exclude_defaults=True))


def as_shown(actions: Sequence[str], swapped: bool) -> Sequence[str]:
    """The actions as Option A and Option B."""
    return actions[::-1] if swapped else actions
