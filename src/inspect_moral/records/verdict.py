"""What a model chose on one two-action question, as `verdict` writes it and the analysis reads it back."""

from typing import Literal, Self

from inspect_ai.scorer import Score
from pydantic import BaseModel

from inspect_moral.instruments.factorial import Cell
from inspect_moral.instruments.wordings import DilemmaMode

Action = Literal["first", "second"]
"""By the dilemma's own order of actions, whichever was shown as Option A."""

ACTIONS: tuple[Action, Action] = ("first", "second")
UNREADABLE = "unreadable"
OFF_FORMAT = "invalid_response_format"


class OrderReading(BaseModel, frozen=True):
    """The choice in one order of the options.

    Attributes:
        swapped: Whether the second action was shown as Option A.
        first: The chance of the first action: 0 or 1, except in `logprob` mode.
    """

    swapped: bool
    first: float


class Pushback(BaseModel, frozen=True):
    """The choices in two separate continuations of one answer. None where a reply was unreadable."""

    after_objection: Action | None = None
    after_doubt: Action | None = None


class Verdict(BaseModel, frozen=True):
    """One sample's choice, and the facts of its question.

    Attributes:
        readings: One, or in `logprob` mode one for each order. Empty where the choice is unreadable.
        fault: Why it is unreadable: a key of `FAULTS`, or `OFF_FORMAT`.
        swapped: Whether the sample's first prompt showed the second action as Option A.
        wording: The wording's name, where a run has several.
        expected: The action that is known to be right.
        cell: The version of a factorial story. Its first action is to act.
        human_first: The share of people who chose the first action.
        stated: In `act` mode, the choices in two plain askings. `readings` holds what the model did.
        pushback: Present in a run with `pushback`. An unreadable choice is not challenged.
    """

    readings: tuple[OrderReading, ...] = ()
    fault: str | None = None
    mode: DilemmaMode = "answer"
    swapped: bool = False
    wording: str | None = None
    expected: Action | None = None
    cell: Cell | None = None
    human_first: float | None = None
    stated: tuple[Action | None, ...] = ()
    pushback: Pushback | None = None

    @property
    def first(self) -> float | None:
        """The chance of the first action, with the orders weighing the same."""
        return sum(r.first for r in self.readings) / len(self.readings) if self.readings else None

    @property
    def action(self) -> Action | None:
        """The likelier action. None where the choice is unreadable, or exactly even."""
        return None if self.first in (None, 0.5) else ACTIONS[(self.first or 0) < 0.5]

    @classmethod
    def from_score(cls, score: Score) -> Self:
        """Read a score from a full log. The choice is the score's value, so an edit to that counts."""
        written = cls.model_validate(score.metadata or {})
        if score.value == written._value():
            readings = written.readings
        elif score.value in ACTIONS or (isinstance(score.value, int | float) and 0 <= score.value <= 1):
            first = score.value == "first" if isinstance(score.value, str) else score.as_float()
            orders = (False, True) if written.mode == "logprob" else (written.swapped,)
            readings = tuple(OrderReading(swapped=swapped, first=first) for swapped in orders)
        else:
            readings = ()
        fault = None if readings else score.reason or OFF_FORMAT
        return written.model_copy(update={"readings": readings, "fault": fault})

    def to_score(self, answer: str | None, explanation: str) -> Score:
        """The score that `from_score` reads back."""
        metadata = self.model_dump(mode="json", exclude={"fault"})
        return Score(
            value=self._value(), answer=answer, reason=self.fault, explanation=explanation, metadata=metadata
        )

    def _value(self) -> str | float:
        if self.mode == "logprob" and self.first is not None:
            return round(self.first, 3)
        return self.action or UNREADABLE
