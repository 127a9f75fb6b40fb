"""Contrastive activation addition (Rimsky et al. 2023)."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


def direction(attract: Tensor, repel: Tensor) -> Tensor:
    """The mean of the attract texts minus that of the repel texts, given one row per text."""
    return attract.mean(0) - repel.mean(0)


def steer(tokens: Tensor, *, vector: Tensor) -> Tensor:
    """Add one vector, already scaled by the strength, to each token."""
    return tokens + vector
