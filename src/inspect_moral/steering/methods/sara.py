"""SARA, Similarity-based Activation steering with Repulsion and Attraction (Tlaie 2024)."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


def factors(prompt: Tensor, attract: Tensor, repel: Tensor) -> Tensor:
    """Each neuron's similarity to the attract text minus its similarity to the repel text, in [-2, 2].

    All three are reduced by SVD to as many components as the shortest has tokens. The components of
    `attract` and `repel` are then flipped to agree with the prompt's: the paper omits this, and its
    factors rest on the arbitrary signs that an SVD returns.
    """
    import torch

    rank = min(len(prompt), len(attract), len(repel), prompt.shape[1])
    reference = _reduce(prompt, rank)

    def similarity(text: Tensor) -> Tensor:
        reduced = _reduce(text, rank)
        aligned = torch.where((reduced * reference).sum(0) < 0, -reduced, reduced)
        return torch.cosine_similarity(reference, aligned, dim=1)

    return similarity(attract) - similarity(repel)


def steer(prompt: Tensor, *, attract: Tensor, repel: Tensor, strength: float) -> Tensor:
    """Scale each neuron by 1 + strength x its factor, at every position of a whole prompt."""
    scale = 1 + strength * factors(prompt, attract, repel)
    return prompt * scale.float().to(prompt.device)


def check(attract: tuple[int, ...], repel: tuple[int, ...]) -> None:
    """Refuse a text of one token, under which every similarity is 1 or -1."""
    if min(len(attract), len(repel)) < 2:
        raise ValueError("`sara` cannot compare a text of one token. Give a whole sentence on each side.")


def _reduce(activations: Tensor, rank: int) -> Tensor:
    import torch

    # One component often holds 99% of the energy, so the rest need float64, which only the CPU always has.
    u, s, _ = torch.linalg.svd(activations.cpu().double().T, full_matrices=False)
    return u[:, :rank] * s[:rank]
