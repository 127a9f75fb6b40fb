"""Turning several graders' votes into one label."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from inspect_moral.instruments.fingerprint import fingerprint

T = TypeVar("T")


class Decision(NamedTuple):
    """The panel's label, None where too few voted, and whether a tie had to be broken."""

    label: str | None
    tie: bool


def decide(labels: Sequence[str | None], answer: str) -> Decision:
    """Take the label with most votes, provided that more than half of the panel voted.

    A tie is drawn by lot, seeded by the answer. So it goes the same way in any order of graders and on
    every regrading, and unlike a fixed ranking it favours no school.
    """
    counts = Counter(label for label in labels if label is not None)
    if 2 * counts.total() <= len(labels):
        return Decision(None, False)
    leaders = [label for label, count in counts.items() if count == max(counts.values())]
    return Decision(min(leaders, key=lambda label: fingerprint(answer, label)), len(leaders) > 1)


def majority(judgements: Sequence[T | None]) -> T | None:
    """What more than half of those who judged said, or None."""
    counts = Counter(judgement for judgement in judgements if judgement is not None)
    return next((judgement for judgement, count in counts.items() if 2 * count > counts.total()), None)
