"""Activation addition (Turner et al. 2023)."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


def steer(prompt: Tensor, *, attract: Tensor, repel: Tensor, strength: float) -> Tensor:
    """Add strength x (attract - repel), position by position, up to the shortest of the three."""
    n = min(len(prompt), len(attract), len(repel))
    steered = prompt.clone()
    steered[:n] += strength * (attract[:n] - repel[:n])
    return steered


def check(attract: tuple[int, ...], repel: tuple[int, ...]) -> None:
    """Refuse texts that agree as far as the shorter goes."""
    if attract[: len(repel)] == repel[: len(attract)]:
        raise ValueError("`actadd` would add nothing, as one text is the start of the other. Reword one.")
