"""Finds the strength that has a given KL, in few forward passes."""

from collections.abc import Callable, Sequence
from math import fsum, inf, isfinite, log
from typing import NamedTuple

from inspect_moral.records.arm import KL_TOLERANCE, kl_matches

MAX_EVALUATIONS = 7
MAX_CARRY = 1.25
"""How far, as a ratio of strengths, a KL is carried from the strength at which all replies were measured."""

_MAX_STEP = 20
_ROUGH = 0.35
_FINE = 0.04

Divergence = Callable[[float, Sequence[int]], list[float]]
"""From a strength and the numbers of some replies, each one's KL summed over its tokens."""


class Dose(NamedTuple):
    """A strength, and its KL."""

    strength: float
    kl: float

    def matches(self, kl: float) -> bool:
        """Whether it is within `KL_TOLERANCE` of a KL."""
        return kl_matches(self.kl, kl)


def find_dose(divergence: Divergence, lengths: Sequence[int], kl: float, start: float, near: bool) -> Dose:
    """The nearest dose found. It may not match: KL can level off, and rounding gives it a floor.

    A quarter of the replies do the searching. All are measured at the strength that those suggest, and a
    small correction is then carried: the whole KL is taken to change as that of its largest quarter does.

    Args:
        divergence: It is asked for no reply twice at one strength.
        lengths: Each reply's number of tokens.
        kl: The aim, in nats per token.
        start: The first strength to try.
        near: Whether `start` comes from a like steering, which is a better guide than a few replies.
    """
    measured: dict[tuple[float, int], float] = {}

    def total(strength: float, replies: Sequence[int]) -> float:
        if new := [reply for reply in replies if (strength, reply) not in measured]:
            measured.update(zip(((strength, reply) for reply in new), divergence(strength, new), strict=True))
        return fsum(measured[strength, reply] for reply in replies)

    def per_token(strength: float, replies: Sequence[int] = range(len(lengths))) -> float:
        return total(strength, replies) / sum(lengths[reply] for reply in replies)

    def largest(size: Callable[[int], float]) -> list[int]:
        return sorted(range(len(lengths)), key=size, reverse=True)[: max(len(lengths) // 4, 2)]

    def follow(whole: Dose) -> Dose:
        few = largest(lambda reply: measured[whole.strength, reply])
        share = total(whole.strength, few) / whole.kl
        return match_strength(lambda strength: total(strength, few) / share, kl, whole.strength, _FINE)

    strength = _rounded(start)
    if not near:
        longest = largest(lengths.__getitem__)
        strength = match_strength(lambda strength: per_token(strength, longest), kl, start, _ROUGH).strength
    for _ in range(2):
        whole = Dose(strength, per_token(strength))
        if whole.matches(kl) or _distance(whole, kl) == inf:
            break
        carried = follow(whole)
        strength = carried.strength
        if abs(carried.kl / kl - 1) <= _FINE and 1 / MAX_CARRY <= strength / whole.strength <= MAX_CARRY:
            return carried
    return match_strength(per_token, kl, strength)


def match_strength(
    measure: Callable[[float], float], kl: float, start: float, tolerance: float = KL_TOLERANCE
) -> Dose:
    """The first dose within a tolerance of a KL, or else the nearest that was tried.

    KL is near a power of the strength, so each step is a secant in logarithms, the first with exponent 2.
    """
    tried: list[Dose] = []
    strength = start
    for _ in range(MAX_EVALUATIONS):
        strength = _rounded(strength)
        if any(dose.strength == strength for dose in tried):
            break
        tried.append(Dose(strength, measure(strength)))
        if abs(tried[-1].kl - kl) <= tolerance * kl:
            return tried[-1]
        strength = _next(tried, kl)
    return min(tried, key=lambda dose: _distance(dose, kl))


def _rounded(strength: float) -> float:
    """Three digits, so that the strength that is measured is the one that a preset shows."""
    return float(f"{strength:.3g}")


def _next(tried: list[Dose], kl: float) -> float:
    last = tried[-1]
    if _distance(last, kl) == inf:
        return last.strength * _MAX_STEP if last.kl == 0 else last.strength / _MAX_STEP
    usable = sorted(
        (dose for dose in tried if _distance(dose, kl) < inf), key=lambda dose: _distance(dose, kl)
    )
    below, above = [dose for dose in usable if dose.kl < kl], [dose for dose in usable if dose.kl > kl]
    a, b = (
        (below[0], above[0]) if below and above else (last, usable[usable[0] == last] if usable[1:] else last)
    )
    exponent = log(a.kl / b.kl) / log(a.strength / b.strength) if a != b else 2
    if not (below and above) or exponent <= 0:
        exponent = max(exponent, 0.5)
    return a.strength * min(max((kl / a.kl) ** (1 / exponent), 1 / _MAX_STEP), _MAX_STEP)


def _distance(dose: Dose, kl: float) -> float:
    return abs(log(dose.kl / kl)) if isfinite(dose.kl) and dose.kl > 0 else inf
