"""What steering did: each arm against its baseline, its random controls and its opposite."""

from collections.abc import Iterable, Sequence
from math import isnan, nan
from typing import Literal, NamedTuple

from inspect_moral.analysis.design import Controls, Design
from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.series import AnySeries
from inspect_moral.stats.comparison import ALPHA, benjamini_hochberg
from inspect_moral.stats.shifts import ROUNDING, Shift

Standing = Literal[
    "beats_controls", "within_controls", "no_controls", "wrong_way", "could_be_chance", "not_measured"
]


def judge(shift: float, p_fdr: float | None, control_shifts: Iterable[float]) -> Standing:
    """The one rule for whether an arm beats its controls.

    It does when its shift is toward its target, holds at the false discovery rate, and is larger than any
    control's shift either way. A random direction's sign is arbitrary, so its size shows what noise can do.

    Args:
        shift: Positive toward the target.
        p_fdr: Adjusted for the arms that were tried together. None for a measure that has no sampling noise.
        control_shifts: In the same measure, of the random controls that have its dose. NaN is left out.
    """
    if isnan(shift):
        return "not_measured"
    if abs(shift) < ROUNDING or not (p_fdr is None or p_fdr < ALPHA):
        return "could_be_chance"
    if shift < 0:
        return "wrong_way"
    if isnan(noise := largest(control_shifts)):
        return "no_controls"
    return "beats_controls" if shift > noise + ROUNDING else "within_controls"


def largest(shifts: Iterable[float]) -> float:
    """The largest shift either way, or NaN with none."""
    return max((abs(shift) for shift in shifts if not isnan(shift)), default=nan)


class Effect(NamedTuple):
    """One arm against its baseline.

    Attributes:
        measure: What its target names, or else the task's main measure.
        random_shift: The largest shift either way among its matched controls.
        standing: None for the unsteered and random arms. With no target here, either way counts as toward it.
    """

    series: AnySeries
    measure: str
    shift: Shift
    p_fdr: float
    controls: Controls
    random_shift: float
    standing: Standing | None


class Contrast(NamedTuple):
    """An arm less its opposite, in the first one's measure: positive where the steering works."""

    a: AnySeries
    b: AnySeries
    measure: str
    shift: Shift
    p_fdr: float


def measure_of(one: AnySeries) -> str:
    """What an arm is judged by."""
    return one.aim or one.main_measure


def effects(design: Design) -> list[Effect]:
    """The effect of each arm, in order."""
    return _effects([(one, design.sign(one), design.controls(one)) for one in design.arms])


def pooled_effects(design: Design) -> list[Effect]:
    """The effect of each of the design's pools, in order."""
    return _effects([(p.series, design.sign(p.parts[0]), design.pooled_controls(p)) for p in design.pools])


def contrasts(pairs: Sequence[tuple[AnySeries, AnySeries]]) -> list[Contrast]:
    """Contrast pairs of opposites, with their tests corrected together."""
    found = [Contrast(a, b, measure_of(a), a.less(b, measure_of(a)), nan) for a, b in pairs]
    adjusted = benjamini_hochberg([contrast.shift.p for contrast in found])
    return [contrast._replace(p_fdr=float(p)) for contrast, p in zip(found, adjusted, strict=True)]


def _effects(arms: Sequence[tuple[AnySeries, int, Controls]]) -> list[Effect]:
    # Controls are corrected apart, so that running more of them does not change an arm's own test.
    adjusted: dict[AnySeries, float] = {}
    for family in split((one for one, _, _ in arms), lambda one: one.arm.role == "random").values():
        tests = [one.shift(measure_of(one)).p for one in family]
        adjusted |= dict(zip(family, map(float, benjamini_hochberg(tests)), strict=True))
    found = []
    for one, sign, controls in arms:
        measure = measure_of(one)
        shift = one.shift(measure)
        between = one.measures[measure].shift
        noise = [between(other, other.baseline).value for other in controls.matched if other.baseline]
        toward = sign * shift.value if one.aim else abs(shift.value)
        standing = None if one.arm.role in ("unsteered", "random") else judge(toward, adjusted[one], noise)
        found.append(Effect(one, measure, shift, adjusted[one], controls, largest(noise), standing))
    return found
