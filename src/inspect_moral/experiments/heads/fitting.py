"""Logistic regression on far more features than examples, with its penalty chosen by cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from sklearn.model_selection import GroupKFold
from torch import Tensor
from torch.nn.functional import cross_entropy

FOLDS = 5
PENALTIES = (0.01, 0.03, 0.1, 1.0, 100.0)


class Fitted(NamedTuple):
    """A linear map from raw features to logits.

    Attributes:
        held_out: Each example's logits from a fit that saw no answer to its dilemma.
    """

    weight: Tensor
    bias: Tensor
    held_out: Tensor


def fit(
    features: Tensor, targets: Tensor, dilemmas: Sequence[str], emphasis: Tensor, prior: Tensor
) -> Fitted:
    """Find what to add to some logits so that they fit the targets.

    Args:
        features: Examples x layers x views x width.
        targets: Examples x choices, each row summing to 1.
        dilemmas: Each example's. There must be `FOLDS` or more.
        emphasis: Layers x views: how much of the fit each may carry. One at 0 is not used.
        prior: The logits to add to. The penalty pulls toward them.
    """
    mean = features.mean(0)
    share = emphasis / emphasis.sum() / features.shape[-1]
    scale = share.sqrt()[..., None] / features.std(0).clamp(min=1e-6)
    standard = (features - mean).mul_(scale).flatten(1)
    # The penalised optimum lies in the span of the examples. The 1 is a constant feature, for the bias.
    energies, axes = torch.linalg.eigh(standard @ standard.T + 1)
    kept = energies > 1e-6 * energies.max()
    lengths, axes = energies[kept].sqrt(), axes[:, kept]
    coordinates = axes * lengths

    held_out = {penalty: prior.clone() for penalty in PENALTIES}
    for seen, unseen in GroupKFold(FOLDS).split(dilemmas, groups=dilemmas):
        for penalty, logits in held_out.items():
            logits[unseen] += coordinates[unseen] @ _solve(
                coordinates[seen], targets[seen], prior[seen], penalty
            )
    best = min(PENALTIES, key=lambda penalty: float(cross_entropy(held_out[penalty], targets)))

    dual = axes / lengths @ _solve(coordinates, targets, prior, best)
    weight = (dual.T @ standard).unflatten(1, mean.shape) * scale
    return Fitted(weight, dual.sum(0) - weight.flatten(1) @ mean.flatten(), held_out[best])


def _solve(coordinates: Tensor, targets: Tensor, prior: Tensor, penalty: float) -> Tensor:
    # Steps are taken in units of each axis's curvature, which the optimiser would be slow to learn.
    unit = (coordinates.square().sum(0) / targets.shape[1] + penalty).rsqrt()[:, None]
    steps = torch.zeros(len(unit), targets.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([steps], max_iter=60, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        weight = steps * unit
        value = cross_entropy(prior + coordinates @ weight, targets, reduction="sum")
        value = value + penalty / 2 * weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return steps.detach() * unit
