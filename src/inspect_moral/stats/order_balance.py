"""Shares of verdicts, with the two orders of the options weighted equally."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import nan
from typing import NamedTuple

from inspect_moral.stats.intervals import Share, clustered_share


class Choice(NamedTuple):
    """One readable verdict: the order that it was asked in, and how far it counts toward the share."""

    dilemma: Hashable
    question: Hashable
    swapped: bool
    hit: float


def balanced_share(choices: Sequence[Choice]) -> Share:
    """The mean over the two orders of the mean over questions, with its interval clustered by dilemma.

    A model that always picks the option shown first gets exactly one half, whatever the number of epochs
    and whichever replies were unreadable. NaN unless both orders were seen.
    """
    per_cell = Counter((choice.question, choice.swapped) for choice in choices)
    cells = Counter(swapped for _, swapped in per_cell)
    if len(cells) < 2:
        return Share(nan, nan, nan, len(choices))
    weights = [1 / (per_cell[choice.question, choice.swapped] * cells[choice.swapped]) for choice in choices]
    return clustered_share(
        [choice.hit for choice in choices], [choice.dilemma for choice in choices], weights
    )
