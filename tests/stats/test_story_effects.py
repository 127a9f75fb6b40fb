import math

import numpy as np
import pytest

from inspect_moral.stats.story_effects import StoryEffect, mean_effect


def test_the_orders_weigh_the_same_and_both_are_needed():
    effects = [StoryEffect("a", False, 1), StoryEffect("b", False, 0.5), StoryEffect("a", True, 0)]
    assert mean_effect(effects, (-1, 1)).value == pytest.approx(0.375)
    assert math.isnan(mean_effect(effects[:2], (-1, 1)).value)


def test_the_interval_covers_the_mean_of_stories_that_differ():
    rng = np.random.default_rng(0)
    covered = 0
    for _ in range(400):
        true = rng.beta(1, 3, 24)
        seen = rng.binomial(2, true, (2, 24)) / 2
        effects = [StoryEffect(story, bool(order), seen[order, story]) for order, story in np.ndindex(2, 24)]
        found = mean_effect(effects, (-1, 1))
        covered += found.low <= 0.25 <= found.high
    assert 0.92 <= covered / 400 <= 0.99
