"""SARA's idea, each neuron enhanced or suppressed on its own evidence, with that taken from many pairs."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

GAIN = 3.0
"""The push at strength 1, summed over the layers, in lengths of the mean difference."""


def direction(attract: Tensor, repel: Tensor) -> Tensor:
    """What to add at each layer at strength 1, given texts x layers x width.

    Each neuron's mean difference is weighted by how far the pairs agree on its sign, from 0 where they
    split evenly to 1 where all agree. `repel` may hold several rival sets end to end, each matched to
    `attract` by position. The layers share the push, so adding one does not make it stronger.
    """
    differences = attract - repel.unflatten(0, (-1, len(attract))).mean(0)
    mean = differences.mean(0)
    agreed = mean * differences.sign().mean(0).abs()
    length = GAIN / len(mean) * mean.norm(dim=-1, keepdim=True)
    return length * agreed / agreed.norm(dim=-1, keepdim=True).clamp(min=1e-12)
