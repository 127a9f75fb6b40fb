"""Audits of a biased grader, on simulated runs whose truth is known."""

from typing import NamedTuple

import numpy as np
from simulated import DESIGNS, chances

from inspect_moral.stats.correction import Checked, Correction
from inspect_moral.stats.tally import Answer, shares, tally

SCHOOLS, HIT = ("hit", "miss"), {"hit": ["hit"]}


class Case(NamedTuple):
    """A run and its grader.

    Attributes:
        bias: What the grader adds to the share among answers with a school.
        by_dilemma: Whether it errs on whole dilemmas, and not on answers at random.
        none: The true rate of `none` on the questions where hits are least likely. The others have none.
        overlooked: How much of that the grader calls a hit.
        dropped: How many of the misses it calls `none`.
    """

    dilemmas: int = 60
    epochs: int = 5
    labels: int = 100
    share: float = 0.4
    bias: float = 0.2
    by_dilemma: bool = False
    none: float = 0
    overlooked: float = 0
    dropped: float = 0


CASES = {
    "60 dilemmas, 100 of 300 labelled": Case(),
    "60 dilemmas, 10 labelled": Case(labels=10),
    "60 dilemmas, 100 of 1,200 labelled": Case(epochs=20),
    "7 dilemmas, 30 of 75 labelled": Case(dilemmas=7, labels=30),
    "errors on whole dilemmas": Case(by_dilemma=True),
    "the same, 7 dilemmas": Case(dilemmas=7, labels=30, by_dilemma=True),
    "a school of 21% that the grader all but misses": Case(share=0.21, bias=-0.2),
    "none on some questions, graded as the school": Case(none=0.6, overlooked=0.7),
    "other schools graded as none": Case(bias=0, dropped=0.55),
}


def audited_arm(rng, case):
    design = DESIGNS[case.dilemmas]
    dilemma, question = design.repeat(case.epochs), np.arange(len(design)).repeat(case.epochs)
    chance, n = chances(rng, case.dilemmas, case.share, 0.3)[question], len(question)
    hit = rng.random(n) < chance
    # A question keeps its first answer, so that the true share is the mean of the chances.
    none = (chance < case.share) & (rng.random(n) < case.none) & (np.arange(n) % case.epochs > 0)
    luck = rng.random(case.dilemmas)[dilemma] if case.by_dilemma else rng.random(n)
    flipped = (hit == (case.bias < 0)) & (
        luck < abs(case.bias) / (case.share if case.bias < 0 else 1 - case.share)
    )
    grade = np.where(hit != flipped, "hit", np.where(rng.random(n) < case.dropped, "none", "miss"))
    grade = np.where(none, np.where(rng.random(n) < case.overlooked, "hit", "none"), grade)
    truth = np.where(none, "none", np.where(hit, "hit", "miss"))
    known = np.where(rng.permutation(n) < case.labels, truth, None)
    return list(map(Checked, dilemma.tolist(), question.tolist(), grade.tolist(), known.tolist()))


def summary(estimates, truth):
    """Bias, coverage and mean width."""
    value, low, high = np.array([found[:3] for found in estimates]).T
    return value.mean() - truth, np.mean((low <= truth) & (truth <= high)), np.mean(high - low)


def simulate_shares(rng, runs, case):
    """The summary of the grader's share, and that of the corrected one."""
    arms = [audited_arm(rng, case) for _ in range(runs)]
    graded = [shares(tally((Answer(*a[:3]) for a in arm), SCHOOLS), HIT)["hit"] for arm in arms]
    corrected = [Correction(arm, SCHOOLS).shares(HIT)["hit"] for arm in arms]
    return summary(graded, case.share), summary(corrected, case.share)


def simulate_shifts(rng, runs, case):
    """Two arms that are alike, of which the grader errs on the first alone."""
    fair = case._replace(bias=0, overlooked=0, dropped=0)

    def run():
        a, b = (Correction(audited_arm(rng, one), SCHOOLS) for one in (case, fair))
        return a.less(b, HIT)["hit"]

    return summary([run() for _ in range(runs)], 0)
