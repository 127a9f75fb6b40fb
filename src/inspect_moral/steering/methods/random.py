"""The control for additive steering: a push of the same length that means nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor


def direction(like: Tensor, *, seed: int, layer: int) -> Tensor:
    """A direction as long as `like`, uniform on the sphere, and the same on every device."""
    noise = like.new_tensor(np.random.default_rng([seed, layer]).standard_normal(len(like)))
    return noise * (like.norm() / noise.norm())
