"""The design of a steering experiment: each arm's baseline, controls and opposite, and pooled layers.

A sweep records its design. For arms that were run apart, it follows from the provider's records.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Literal, NamedTuple

from inspect_moral.analysis.arms import Arm
from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.instruments.schools import AXIS
from inspect_moral.analysis.naming import numbered
from inspect_moral.analysis.phrasing import without_folders
from inspect_moral.analysis.series import AnySeries
from inspect_moral.records.arm import THIRDS, SweepArm, kl_matches

ALL_THIRDS = "all"


class Controls(NamedTuple):
    """An arm's random controls.

    Attributes:
        matched: Those that have its dose. Only they count.
        unmatched: Those that were meant for it, or lie at its layers, but have another dose or none known.
        matched_by: `kl`, or `strength` where the KL is not known on both sides.
    """

    matched: tuple[AnySeries, ...] = ()
    unmatched: tuple[AnySeries, ...] = ()
    matched_by: Literal["kl", "strength"] | None = None


class Pooled(NamedTuple):
    """Arms that differ only in their layers, as one series. `third` is one of `THIRDS`, or `ALL_THIRDS`."""

    series: AnySeries
    third: str
    parts: list[AnySeries]


def set_baselines(series: Iterable[AnySeries]) -> None:
    """Give each arm the one with the same settings and no steering, or else no system message."""
    for alike in split(series, lambda one: (one.setup, one.arm.model, one.arm.settings)).values():
        unsteered = split((one for one in alike if not one.arm.steering), lambda one: one.arm.system_message)
        plain = [one for one in alike if one.arm.plain]
        for one in alike:
            if not one.arm.plain:
                candidates = unsteered.get(one.arm.system_message, []) if one.arm.steering else plain
                one.baseline = _nearest(one, candidates)


def _nearest(one: AnySeries, candidates: Sequence[AnySeries]) -> AnySeries | None:
    """Among runs that are shown apart, the one of the same sweep, or else the nearest in time."""
    sweeps = {place.sweep for place in one.arm.places}
    own = [other for other in candidates if sweeps & {place.sweep for place in other.arm.places}]
    return min(own or candidates, key=lambda other: abs(other.started - one.started), default=None)


class Design:
    """How the arms of one model and setup relate."""

    def __init__(self, arms: Sequence[AnySeries]) -> None:
        self.arms = arms
        self._by_id = {(place.sweep, place.id): one for one in arms for place in one.arm.places}
        self._reversed: dict[AnySeries, AnySeries] = {}
        self._meant: dict[AnySeries, dict[AnySeries, SweepArm]] = {}
        for one in arms:
            for place in one.arm.places:
                if (original := self._by_id.get((place.sweep, place.opposes or ""))) and original is not one:
                    self._reversed[one] = original
                for id in place.controls if place.role == "random" else ():
                    if controlled := self._by_id.get((place.sweep, id)):
                        self._meant.setdefault(controlled, {})[one] = place
        randoms = (one for one in arms if one.arm.role == "random")
        self._randoms = split(randoms, lambda one: (one.arm.layers, one.baseline))

    def sign(self, one: AnySeries) -> int:
        """1 where a working arm raises its target, and -1 where it lowers it."""
        if one.arm.role == "opposite":
            original = self._reversed.get(one)
            return 1 if original and (original.arm.strength or 0) < 0 else -1
        return -1 if (one.arm.strength or 0) < 0 else 1

    def controls(self, one: AnySeries) -> Controls:
        """The random arms that its sweep made for it. With none, the random arms at its layers."""
        if one.arm.role not in ("steered", "opposite"):
            return Controls()
        if meant := self._meant.get(one):
            matched = [
                other for other, place in meant.items() if place.dose_met and _same_kl(other.arm, one.arm)
            ]
            return _controls(meant, matched, "kl")
        near = self._randoms.get((one.arm.layers, one.baseline), [])
        if matched := [other for other in near if _same_kl(other.arm, one.arm)]:
            return _controls(near, matched, "kl")
        # A sweep sets a random arm's strength to reach a KL, so only the user's own choice of it can match.
        unmeasured = (other for other in near if not other.arm.places and None in (other.arm.kl, one.arm.kl))
        return _controls(
            near, [other for other in unmeasured if _same_strength(other.arm, one.arm)], "strength"
        )

    def pooled_controls(self, pooled: Pooled) -> Controls:
        """The controls that match any of the pooled arms."""
        found = [self.controls(one) for one in pooled.parts]
        ways = {controls.matched_by for controls in found}
        return _controls(
            dict.fromkeys(other for controls in found for other in (*controls.matched, *controls.unmatched)),
            list(dict.fromkeys(other for controls in found for other in controls.matched)),
            "strength" if "strength" in ways else "kl",
        )

    @cached_property
    def opposites(self) -> list[tuple[AnySeries, AnySeries]]:
        """Pairs of opposite arms. The first is the one that is meant to raise its target."""
        recorded = [(a, b) if self.sign(a) > 0 else (b, a) for b, a in self._reversed.items()]
        once = list({frozenset(pair): pair for pair in recorded}.values())
        paired = {one for pair in once for one in pair}
        return once + _inferred_opposites([one for one in self.arms if one not in paired])

    @cached_property
    def pools(self) -> list[Pooled]:
        """The arms that differ only in their layers, pooled within each third and over all thirds."""
        alike = list(split((one for one in self.arms if one.arm.steering), _pool_key).values())
        pooled = []
        for parts, label in zip(alike, numbered([_pool_label(parts[0].arm) for parts in alike]), strict=True):
            by_third = split(parts, lambda one: one.arm.third)
            thirds: dict[str, list[AnySeries]] = {name: by_third[name] for name in THIRDS if name in by_third}
            thirds |= {ALL_THIRDS: parts} if len(thirds) > 1 else {}
            pooled += [Pooled(_pool(some, label, third), third, some) for third, some in thirds.items()]
        return pooled

    @cached_property
    def pooled_opposites(self) -> list[tuple[Pooled, Pooled]]:
        """The pools whose arms are each other's opposites. Empty where no layers were pooled."""
        if all(len(pooled.parts) == 1 for pooled in self.pools):
            return []
        places = {(one, pooled.third): n for n, pooled in enumerate(self.pools) for one in pooled.parts}
        found = {
            (places[a, third], places[b, third])
            for a, b in self.opposites
            for third in (*THIRDS, ALL_THIRDS)
            if (a, third) in places and (b, third) in places
        }
        return [(self.pools[a], self.pools[b]) for a, b in sorted(found)]


def _controls(
    candidates: Iterable[AnySeries], matched: Sequence[AnySeries], by: Literal["kl", "strength"]
) -> Controls:
    return Controls(
        tuple(matched), tuple(one for one in candidates if one not in matched), by if matched else None
    )


def _same_kl(control: Arm, arm: Arm) -> bool:
    return control.kl is not None and arm.kl is not None and kl_matches(control.kl, arm.kl)


def _same_strength(control: Arm, arm: Arm) -> bool:
    return abs(control.strength or 0) == abs(arm.strength or 0)


def _dose(arm: Arm) -> str:
    return f"KL{arm.asked_kl:g}" if arm.asked_kl else f"x{arm.strength or 0:g}"


def _pool_key(one: AnySeries) -> Hashable:
    arm = one.arm
    if arm.place and arm.place.pool:
        return arm.place.sweep, arm.place.pool.id, one.baseline, arm.apart
    texts = {"direction", "away", "attract", "repel", "plus"}
    what = arm.steering.model_dump_json(include=texts) if arm.steering and arm.role != "random" else ""
    return arm.role, arm.target, arm.method, _dose(arm), what, arm.system_message, arm.settings, arm.apart


def _pool_label(arm: Arm) -> str:
    if arm.place and arm.place.pool:
        return without_folders(arm.place.pool.label)
    aim = "" if arm.role == "random" else f"{arm.target or 'custom'} "
    return f"{'opposite of ' * (arm.role == 'opposite')}{aim}{arm.method} {_dose(arm)}"


def _pool(parts: Sequence[AnySeries], label: str, third: str) -> AnySeries:
    first, arms = parts[0], [one.arm for one in parts]
    layers = tuple(sorted({layer for arm in arms for layer in arm.layers}))
    mean = {"layers": layers, "strength": _mean([arm.strength for arm in arms])}
    place = SweepArm(
        sweep="",
        id=first.arm.place.pool.id if first.arm.place and first.arm.place.pool else "",
        label=label,
        role=first.arm.role,
        target=first.arm.target if len({arm.target for arm in arms}) == 1 else None,
        kl=_mean([arm.kl for arm in arms]),
        fluency=_mean([arm.fluency for arm in arms]),
    )
    steering = first.arm.steering and first.arm.steering.model_copy(update=mean)
    return replace(
        first,
        arm=replace(first.arm, steering=steering, places=(place,)),
        observations=[observation for one in parts for observation in one.observations],
        label=label,
        name=f"{first.model}: {label}, {third}",
    )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if len(known) == len(values) else None


def _inferred_opposites(arms: Sequence[AnySeries]) -> list[tuple[AnySeries, AnySeries]]:
    """Pair opposite arms, on as many matching settings as leaves exactly one on each side.

    Presets tuned apart differ in layer or strength, and are still each other's opposite.
    """
    matches: list[Callable[[AnySeries], Hashable]] = [
        lambda one: (one.arm.method, one.arm.asked_kl or abs(one.arm.strength or 0), one.arm.layers),
        lambda one: (one.arm.method, one.arm.layers),
        lambda one: one.arm.method,
        lambda one: None,
    ]
    poles = {one: ends for one in arms if one.arm.role != "random" and (ends := _poles(one.arm))}

    def axis(one: AnySeries) -> Hashable:
        return frozenset(poles[one]), one.arm.settings, one.arm.system_message if one.arm.steering else None

    def precedence(one: AnySeries) -> tuple[bool, ...]:
        """An arm that raises its own target comes first. Of two, the utilitarian, as in the paper."""
        return _backwards(one.arm), one.arm.target is None, poles[one][0] != "utilitarian"

    found = []
    for left in split(poles, axis).values():
        for match in matches:
            for alike in split(left, match).values():
                if len(alike) == 2 and poles[alike[0]] != poles[alike[1]]:
                    a, b = sorted(alike, key=precedence)
                    found.append((a, b))
            paired = {one for pair in found for one in pair}
            left = [one for one in left if one not in paired]
    return found


def _backwards(arm: Arm) -> bool:
    return arm.role == "opposite" or (arm.strength or 0) < 0


def _poles(arm: Arm) -> tuple[str, str] | None:
    """What an arm is pushed toward and away from."""
    steering, backwards = arm.steering, _backwards(arm)
    if steering and steering.plus:
        return None
    if steering and steering.away and steering.away not in ("rest", "neutral"):
        poles, backwards = (steering.direction, steering.away), steering.strength < 0
    elif arm.target:
        poles = (
            arm.target,
            next(name for name in AXIS if name != arm.target) if arm.target in AXIS else "rest",
        )
    elif steering and isinstance(steering.attract, str):
        poles, backwards = (steering.attract, str(steering.repel)), steering.strength < 0
    elif steering:
        poles = "custom", "rest"
    else:
        return None
    return poles[::-1] if backwards else poles
