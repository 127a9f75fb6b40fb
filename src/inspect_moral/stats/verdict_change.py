"""How far steering moves verdicts, apart from the reasons given for them."""

from collections import Counter
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from inspect_moral.stats.order_balance import Choice

SHUFFLES = 2000


class VerdictChange(NamedTuple):
    """All NaN where the arms share no readable verdict.

    Attributes:
        value: The mean over questions of the absolute change in the share for the first action.
        chance: The mean of `value` with answers shuffled between the arms. Sampling alone gives this much.
        p: The share of shuffles that reach `value`.
    """

    value: float = nan
    chance: float = nan
    p: float = nan


def verdict_change(a: Sequence[Choice], b: Sequence[Choice]) -> VerdictChange:
    """Compare two arms within each question and order of options, weighting the orders equally.

    The change is absolute because which action a dilemma lists first is arbitrary, so signs would cancel.
    """
    asked_a, asked_b = (Counter((str(x.question), x.swapped) for x in arm) for arm in (a, b))
    first_a, first_b = (Counter((str(x.question), x.swapped) for x in arm if x.hit) for arm in (a, b))
    cells = sorted(asked_a.keys() & asked_b.keys())
    if not cells:
        return VerdictChange()
    n_a, n_b, x_a, x_b = (np.array([c[cell] for cell in cells]) for c in (asked_a, asked_b, first_a, first_b))
    _, starts, orders = np.unique([question for question, _ in cells], return_index=True, return_counts=True)

    firsts = x_a + x_b
    shuffled = np.random.default_rng(0).hypergeometric(
        firsts, n_a + n_b - firsts, n_a, (SHUFFLES, len(cells))
    )
    hits = np.vstack([x_a, shuffled])
    per_question = np.add.reduceat(hits / n_a - (firsts - hits) / n_b, starts, axis=1) / orders
    changes = np.abs(per_question).mean(axis=1).round(12)
    return VerdictChange(float(changes[0]), float(changes[1:].mean()), float((changes >= changes[0]).mean()))
