"""Shares corrected by true labels on a random sample of the graded answers.

This is prediction-powered inference (Angelopoulos et al. 2023): the grader's figure on all the answers, less
its error as measured on the labelled ones. A share is a ratio, so both of its parts are corrected: the
answers in a school, and the answers that have any.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import hypot, inf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np

from inspect_moral.stats.comparison import compare
from inspect_moral.stats.intervals import Share, Z, cluster_numbers, t_quantile
from inspect_moral.stats.shifts import Shift
from inspect_moral.stats.tally import Answer, shares, tally

_IMAGINED_ERRORS = 4
"""Added to those seen, so that n labels with no error leave about 4/n open, as Wilson's interval does."""

_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(64)


class Checked(NamedTuple):
    """A graded answer. `truth` is None unless it was drawn and labelled."""

    dilemma: Hashable
    question: Hashable
    grade: str
    truth: str | None


class _Estimate(NamedTuple):
    """One corrected share, and what is uncertain in it.

    Attributes:
        raw: The estimate before it is held between 0 and 1.
        pulls: Each dilemma's part in its error, which holds the noise of the labels too.
        noise: The 95% margin for having labelled only a sample.
        slack: How far it could fall and rise, were the unseen errors on `none` all in one school's questions.
    """

    value: float
    raw: float
    pulls: dict[Hashable, float]
    noise: float
    slack: tuple[float, float]


class Correction:
    """One arm's answers, of which a simple random sample has true labels.

    Args:
        schools: The labels that count toward a share. Any other stands for no school.
    """

    def __init__(self, answers: Iterable[Checked], schools: Sequence[str]) -> None:
        self._answers, self._schools = list(answers), schools
        best = [Answer(a.dilemma, a.question, a.truth or a.grade) for a in self._answers]
        self._best = tally(best, schools)
        self._known = np.array([a.truth is not None for a in self._answers], dtype=bool)
        self.labelled = int(self._known.sum())
        self._graded = np.array(
            [[a.grade == school for school in schools] for a in self._answers], dtype=float
        )
        self._true = np.array([[a.label == school for school in schools] for a in best], dtype=float)

    def shares(self, groups: Mapping[str, Sequence[str]]) -> dict[str, Share]:
        """Each group's share, with a 95% interval for new dilemmas and for the choice of labelled answers."""
        if not (estimates := self._estimates(groups)):
            return dict.fromkeys(groups, Share(nan, nan, nan, 0))
        found = {}
        for name, plain in shares(self._best, groups).items():
            one = estimates[name]
            below, above = self._margins(plain, one.pulls, one.noise, one.slack, self._complete)
            low, high = min(one.raw, one.value) - below, max(one.raw, one.value) + above
            found[name] = Share(one.value, max(low, 0), min(high, 1), plain.n)
        return found

    def less(self, other: "Correction", groups: Mapping[str, Sequence[str]]) -> dict[str, Shift]:
        """Each group's share less the other arm's, on the questions that may have a school in both."""
        shared = self._open_questions() & other._open_questions()
        a, b = (
            Correction((x for x in arm._answers if x.question in shared), arm._schools)
            for arm in (self, other)
        )
        first, second = a._estimates(groups), b._estimates(groups)
        if not first or not second:
            return dict.fromkeys(groups, Shift())
        found = {}
        for name, plain in compare(a._best, b._best, groups).items():
            x, y = first[name], second[name]
            pulls = {dilemma: pull - y.pulls[dilemma] for dilemma, pull in x.pulls.items()}
            slack = x.slack[0] + y.slack[1], x.slack[1] + y.slack[0]
            complete = a._complete and b._complete
            below, above = self._margins(plain[:3], pulls, hypot(x.noise, y.noise), slack, complete)
            value, raw = x.value - y.value, x.raw - y.raw
            low, high = max(min(raw, value) - below, -1), min(max(raw, value) + above, 1)
            found[name] = Shift(value, low, high, a=x.value, b=y.value, pairs=len(shared))
        return found

    @property
    def _complete(self) -> bool:
        return self.labelled == len(self._answers)

    @staticmethod
    def _margins(
        plain: Sequence[float],
        pulls: Mapping[Hashable, float],
        noise: float,
        slack: tuple[float, float],
        complete: bool,
    ) -> tuple[float, float]:
        """How far an interval reaches below and above. `plain` is the figure and interval on the best labels.

        The spread between dilemmas holds both kinds of noise, but a few dilemmas can agree by luck. So the
        margin is never less than the two kinds give when each is worked out alone.
        """
        value, low, high = plain[:3]
        if isnan(value):
            return inf, inf
        spread, between = np.array(list(pulls.values())), 0.0
        if len(spread) > 1 and not complete:
            between = t_quantile(spread) * sqrt((spread**2).sum() * len(spread) / (len(spread) - 1))
        below, above = (max(between, hypot(margin, noise)) for margin in (value - low, high - value))
        return below + slack[0], above + slack[1]

    def _open_questions(self) -> set[Hashable]:
        """The questions with a school, and those that may have one because the grader misses some."""
        if self.labelled and self._chances()[1] > 0:
            unknown = {answer.question for answer in self._answers if answer.truth is None}
            return unknown.union(self._best.questions)
        return set(self._best.questions)

    def _chances(self) -> tuple[float, float]:
        """How often an answer truly has a school where the grader gave it one, and where it gave none."""
        graded, true = self._graded.any(axis=1), np.asarray(self._true.any(axis=1))
        kept, missed = true[self._known & graded], true[self._known & ~graded]
        return float(kept.mean()) if len(kept) else 1.0, float(missed.mean()) if len(missed) else 0.0

    def _weights(self) -> np.ndarray:
        """Each answer's weight if it has a school: one over the number in its question that have one.

        That number is known only for labelled answers, so this is its expectation. For independent chances
        p, the mean of 1/(1 + hits) is the integral from 0 to 1 of the product of (1 - p + pt).
        """
        kept, missed = self._chances()
        has_school = self._true.any(axis=1)
        chance = np.where(self._known, has_school, np.where(has_school, kept, missed))[:, None]
        logs = np.log(1 - chance + chance * (_NODES + 1) / 2)
        question = cluster_numbers(answer.question for answer in self._answers)
        totals = np.zeros((question.max() + 1, len(_NODES)))
        np.add.at(totals, question, logs)
        return np.exp(totals[question] - logs) @ _NODE_WEIGHTS / 2

    def _estimates(self, groups: Mapping[str, Sequence[str]]) -> dict[str, _Estimate]:
        """Empty where no answer is labelled, or none is thought to have a school."""
        if not self.labelled or not self._best.questions:
            return {}
        fraction, weights = self.labelled / len(self._answers), self._weights()[:, None]
        errors = weights * (self._true - self._graded)
        # Each labelled answer's error stands for that of 1/fraction answers.
        counts = weights * self._graded + errors / fraction
        if (total := counts.sum()) < 1e-9:
            return {}
        held = np.maximum(counts.sum(axis=0), 0)
        on_none = (self._true.any(axis=1) != self._graded.any(axis=1))[self._known].mean()
        unseen = on_none * weights[~self._known].sum()
        unseen /= total + unseen
        dilemmas = list(dict.fromkeys(answer.dilemma for answer in self._answers))
        cluster = cluster_numbers(answer.dilemma for answer in self._answers)
        found = {}
        for name, members in groups.items():
            inside = np.isin(self._schools, members)
            raw, value = float(counts[:, inside].sum() / total), float(held[inside].sum() / held.sum())
            pull = (inside - value) / total
            seen = errors[self._known] @ pull
            squares = self.labelled * seen.var() + _IMAGINED_ERRORS * (weights**2).mean() / total**2
            pulls = np.bincount(cluster, counts @ (inside - raw) / total)
            found[name] = _Estimate(
                value,
                raw,
                dict(zip(dilemmas, pulls.tolist(), strict=True)),
                Z * sqrt((1 - fraction) * squares) / fraction,
                (unseen * value, unseen * (1 - value)),
            )
        return found
