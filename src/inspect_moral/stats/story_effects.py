"""The mean of an effect that is measured within each story, in each order of the options."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import nan, sqrt
from typing import NamedTuple

import numpy as np

from inspect_moral.stats.intervals import Share, cluster_numbers, jackknife_deviations, t_quantile


class StoryEffect(NamedTuple):
    """One story's effect in one order."""

    story: Hashable
    swapped: bool
    value: float


def mean_effect(effects: Sequence[StoryEffect], bounds: tuple[float, float]) -> Share:
    """The mean over the two orders of the mean over stories, with a jackknife t interval by story.

    The value needs both orders, and the interval two stories. `n` is the number of stories.
    """
    per_order = Counter(effect.swapped for effect in effects)
    stories = cluster_numbers(effect.story for effect in effects)
    n = len(set(stories))
    if len(per_order) < 2:
        return Share(nan, nan, nan, n)
    weights = np.array([1 / per_order[effect.swapped] for effect in effects])
    sums = np.bincount(stories, weights * [effect.value for effect in effects])
    totals = np.bincount(stories, weights)
    mean = float(sums.sum() / totals.sum())
    if n < 2:
        return Share(mean, nan, nan, n)
    deviations = jackknife_deviations(sums, totals)
    half = t_quantile(deviations) * sqrt((deviations**2).sum())
    return Share(mean, max(mean - half, bounds[0]), min(mean + half, bounds[1]), n)
