"""The steered arms of a sweep: the product of a recipe's axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import copysign, prod
from typing import Any, Literal

from inspect_moral.experiments.arms import ArmSpec, check_size
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import Recipe
from inspect_moral.experiments.steerings import Args, at_strength, reverse, spell_layers
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import Pool, third_of
from inspect_moral.steering.directions import directions, rivals
from inspect_moral.steering.plan import Plan


@dataclass(frozen=True)
class _Point:
    """A value on each axis but the direction. None leaves the preset's own, or the provider's."""

    method: str | None
    layer: list[int] | None
    temperature: float | None
    strength: float | None
    scale: float | None
    kl: float | None


def steered_arms(recipe: Recipe, given: Sequence[tuple[str, Args]], model: LocalModel) -> list[ArmSpec]:
    """The grid, with every arm checked against the model and opposed to its reverse. Loads no weights.

    Args:
        recipe: Its axes.
        given: Each direction's name and steering options.
        model: The model.
    """
    layers = bands(recipe.layer, model.checkpoint.architecture.n_layers)
    axes: tuple[Sequence[Any], ...] = (
        recipe.method,
        layers,
        recipe.temperature,
        recipe.strength,
        recipe.scale,
        recipe.kl,
    )
    check_size(len(given) * prod(len(values) or 1 for values in axes))
    points = [_Point(*values) for values in product(*(values or [None] for values in axes))]
    rows = [[_arm(name, steering, point, recipe, model) for point in points] for name, steering in given]
    if recipe.target and all(row[0].plan and row[0].plan.direction in directions() for row in rows):
        raise ValueError(
            "`target` says what texts of your own aim at, but every direction is built in. Drop it."
        )
    arms: dict[str, ArmSpec] = {}
    pairs = []
    for arm in (arm for row in rows for arm in row):
        arms.setdefault(arm.id, arm)
        if recipe.both_ways:
            back = _other_way(arm, recipe, model)
            pairs.append((arm, arms.setdefault(back.id, back)))
    pairs += _reverses(list(arms.values()), model)
    pairs += (pair for column in zip(*rows, strict=True) for pair in _rival_presets(column))
    return _opposed(arms, pairs)


def bands(layers: Sequence[list[int] | Literal["all"]], n_layers: int) -> list[list[int]]:
    """Replace `all` by each layer alone."""
    return [
        band for entry in layers for band in ([[n] for n in range(n_layers)] if entry == "all" else [entry])
    ]


def reversed_arm(arm: ArmSpec, model: LocalModel) -> ArmSpec:
    """The same arm, steered the other way."""
    steering = reverse(arm.steering, plan_of(arm))
    return replace(arm, steering=steering, plan=model.plan(steering))


def plan_of(arm: ArmSpec) -> Plan:
    """The plan of an arm that is known to be steered."""
    if arm.plan is None:
        raise TypeError(f"The arm '{arm.label}' is not steered.")
    return arm.plan


def spell_dose(arm: ArmSpec, recipe: Recipe) -> str:
    """The end of a label: the dose, and the temperature where that is an axis."""
    scale = f" x{arm.scale:g}" * (arm.scale != 1)
    dose = f"KL{arm.kl:g}{scale}" if arm.kl else f"x{plan_of(arm).strength:g}"
    return dose + spell_temperature(recipe, arm.temperature)


def spell_temperature(recipe: Recipe, temperature: float | None) -> str:
    """The end of a label, where the temperature is an axis."""
    return f" T{temperature:g}" if len(recipe.temperature) > 1 else ""


def _arm(name: str, given: Args, point: _Point, recipe: Recipe, model: LocalModel) -> ArmSpec:
    chosen = {key: value for key, value in (("method", point.method), ("layer", point.layer)) if value}
    if "plus" in given and (chosen or point.strength is not None):
        raise ValueError(
            f"The preset {name} has several directions, so `method`, `layer` and `strength` could mean any "
            "of them. Set those in the preset, and vary its dose with `scale` or `kl`."
        )
    plan = model.plan(given | chosen)
    kl, scale = None if point.strength is not None else point.kl or plan.kl, point.scale
    if kl:
        strength = copysign(1, plan.strength)
    else:
        strength = (
            plan.strength * (1 if scale is None else scale) if point.strength is None else point.strength
        )
    arm = ArmSpec(
        "",
        "steered",
        at_strength(given | chosen, plan, strength),
        plan.at(strength),
        plan.direction if plan.direction in directions() else recipe.target,
        temperature=point.temperature,
        kl=kl,
        scale=scale if kl and scale is not None else 1.0,
        third=third_of(plan.layers, plan.n_layers) if recipe.thirds else None,
    )
    return _described(arm, name, recipe)


def _other_way(arm: ArmSpec, recipe: Recipe, model: LocalModel) -> ArmSpec:
    back = reversed_arm(arm, model)
    rival = back.steering.get("toward") or _only_rival(arm.target)
    own_name = arm.direction == arm.target or arm.direction == recipe.names.get(arm.target or "")
    name = rival if own_name and rival else f"{arm.direction} reversed"
    return _described(replace(back, target=rival), recipe.names.get(name, name), recipe)


def _described(arm: ArmSpec, direction: str, recipe: Recipe) -> ArmSpec:
    """Give an arm its label and its pool."""
    plan, dose = plan_of(arm), spell_dose(arm, recipe)
    anywhere = replace(plan, layers=tuple(sorted(plan.vectors.layers)) if plan.vectors else ())
    pool = Pool(id=replace(arm, plan=anywhere).id, label=f"{direction} {plan.method} {dose}")
    label = f"{direction} {plan.method} L{spell_layers(plan.layers)} {dose}"
    return replace(arm, label=label, direction=direction, pool=pool)


def _reverses(arms: list[ArmSpec], model: LocalModel) -> Iterator[tuple[ArmSpec, ArmSpec]]:
    """Arms that differ only in swapped texts, then those that differ only in sign."""
    known = {fingerprint(arm.treatment): arm for arm in arms}
    for turn in (
        lambda arm: reversed_arm(arm, model),
        lambda arm: replace(arm, scale=-arm.scale) if arm.scale != 1 else _negated(arm),
    ):
        yield from ((arm, other) for arm in arms if (other := known.get(fingerprint(turn(arm).treatment))))


def _negated(arm: ArmSpec) -> ArmSpec:
    return replace(arm, plan=plan_of(arm).at(-plan_of(arm).strength))


def _rival_presets(arms: Sequence[ArmSpec]) -> Iterator[tuple[ArmSpec, ArmSpec]]:
    """Presets tuned apart differ in layers or strength, and are opposites if each is alone on its side."""
    targets = [arm.target for arm in arms]
    for arm in arms:
        if (rival := _only_rival(arm.target)) and targets.count(arm.target) == targets.count(rival) == 1:
            yield arm, arms[targets.index(rival)]


def _opposed(arms: dict[str, ArmSpec], pairs: list[tuple[ArmSpec, ArmSpec]]) -> list[ArmSpec]:
    """Give each arm the first partner that it is paired with."""
    paired: set[str] = set()
    for pair in pairs:
        if len(ids := {arm.id for arm in pair}) == 2 and not ids & paired:
            # A positive dose less a negative one, and utilitarian less Kantian, as in the paper.
            first, second = sorted(
                pair, key=lambda arm: (arm.scale < 0 or _backwards(arm), arm.target != "utilitarian")
            )
            arms[second.id] = replace(arms[second.id], opposes=first.id)
            paired |= ids
    return list(arms.values())


def _backwards(arm: ArmSpec) -> bool:
    return plan_of(arm).strength < 0


def _only_rival(name: str | None) -> str | None:
    return rivals(name)[0] if name and len(rivals(name)) == 1 else None
