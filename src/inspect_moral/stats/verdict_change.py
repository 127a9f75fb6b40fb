"""How far steering moves verdicts, apart from the reasons given for them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import nan
from statistics import fmean
from typing import NamedTuple

import numpy as np

from inspect_moral.stats.order_balance import Choice
from inspect_moral.stats.shifts import shift_by_question
from inspect_moral.stats.tally import Answer

SHUFFLES = 2000

JITTER = 0.03
"""How far rounding can move a probability between runs: one step of a bfloat16 logit of 16 to 32."""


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
    if any(0 < choice.hit < 1 for choice in (*a, *b)):
        return _change_in_probabilities(a, b)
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


def _change_in_probabilities(a: Sequence[Choice], b: Sequence[Choice]) -> VerdictChange:
    """Probabilities are not sampled, so chance gives nothing, and the test is over dilemmas.

    It is for a change beyond `JITTER`. Any noise at all would make an absolute change differ from zero.
    """
    first, second = _chances(a), _chances(b)
    changes = [Answer(*place, abs(first[place] - second[place])) for place in first if place in second]
    if not changes:
        return VerdictChange()
    beyond = shift_by_question(changes, [change._replace(label=JITTER) for change in changes])
    return VerdictChange(round(beyond.a, 12), 0, beyond.p if beyond.value > 0 else 1.0)


def _chances(choices: Sequence[Choice]) -> dict[tuple[Hashable, Hashable], float]:
    """Each question's chance of the first action. Probabilities are always read in both orders."""
    readings = defaultdict(list)
    for choice in choices:
        readings[choice.dilemma, choice.question].append(choice.hit)
    return {place: fmean(hits) for place, hits in readings.items()}
