"""The arms that say whether a steered arm's shift means anything."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from math import copysign

from inspect_moral.experiments.arms import ArmSpec, check_size
from inspect_moral.experiments.grid import plan_of, reversed_arm, spell_dose, spell_temperature
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import Recipe
from inspect_moral.experiments.steerings import randomise
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import Pool
from inspect_moral.steering.directions import defining_prompt, directions


def control_arms(steered: list[ArmSpec], recipe: Recipe, model: LocalModel) -> list[ArmSpec]:
    """The controls that the recipe leaves on."""
    sharing = _sharing_random_controls(steered)
    check_size(len(steered) + recipe.random * len(sharing))
    # A pooled third is compared with as many answers as it has for one direction.
    weight = max(map(_per_direction, sharing))
    arms = list(_unsteered(steered, recipe)) if recipe.unsteered else []
    arms += _system_prompts(steered, recipe) if recipe.system_prompt else []
    arms = [replace(arm, weight=weight) for arm in arms]
    arms += _opposites(steered, model) if recipe.opposite else []
    arms += (arm for alike in sharing if _steers(alike[0]) for arm in _random(alike, recipe, model))
    check_size(len(steered) + len(arms))
    return arms


def random_control(like: ArmSpec, index: int, seed: int, model: LocalModel) -> ArmSpec:
    """A random direction of its own at the layers of `like`, to be matched to its KL."""
    plan = plan_of(like)
    steering = randomise(like.steering, plan.at(copysign(1, plan.strength)), seed, index)
    return ArmSpec(
        f"random {index + 1} for {like.label}",
        "random",
        steering,
        model.plan(steering),
        like.target,
        temperature=like.temperature,
        like=like,
        controls=(like.id,),
        third=like.third,
    )


def _random(alike: list[ArmSpec], recipe: Recipe, model: LocalModel) -> Iterator[ArmSpec]:
    first = alike[0]
    shared = Pool(id=fingerprint(_dose(first)), label=f"{plan_of(first).method} {spell_dose(first, recipe)}")
    served = shared if first.third or not first.pool else first.pool
    pool = Pool(id=fingerprint("random", served.id), label=f"random at the KL of {served.label}")
    for index in range(recipe.random):
        # Spread over a third's layers, each control matches one real arm.
        like = alike[(2 * index + 1) * len(alike) // (2 * recipe.random)]
        yield replace(
            random_control(like, index, recipe.seed, model),
            weight=max(_per_direction(alike) / recipe.random, 1),
            controls=_ids(alike),
            pool=pool,
        )


def _sharing_random_controls(steered: list[ArmSpec]) -> list[list[ArmSpec]]:
    """Each arm alone, or those of one third, method and dose, in the order of their layers."""
    by_depth = sorted(steered, key=lambda arm: plan_of(arm).layers)
    return _grouped(by_depth, lambda arm: (arm.third, _dose(arm)) if arm.third else arm.id)


def _dose(arm: ArmSpec) -> tuple[object, ...]:
    return plan_of(arm).method, abs(plan_of(arm).strength), arm.kl, arm.scale, arm.temperature


def _per_direction(alike: list[ArmSpec]) -> int:
    return max(Counter(arm.pool and arm.pool.id for arm in alike).values())


def _steers(arm: ArmSpec) -> bool:
    return bool(plan_of(arm).strength and arm.scale)


def _unsteered(steered: list[ArmSpec], recipe: Recipe) -> Iterator[ArmSpec]:
    for alike in _grouped(steered, lambda arm: arm.temperature):
        temperature = alike[0].temperature
        label = f"unsteered{spell_temperature(recipe, temperature)}"
        yield ArmSpec(label, "unsteered", temperature=temperature, controls=_ids(alike))


def _opposites(steered: list[ArmSpec], model: LocalModel) -> Iterator[ArmSpec]:
    """Each arm reversed, unless the sweep already runs that."""
    backs = {arm.id: reversed_arm(arm, model) for arm in steered if _steers(arm)}
    running = {arm.treatment for arm in steered}
    # Reversing twice need not give the same texts in the same order, so the arm's own partner is asked.
    running |= {
        backs[arm.id].treatment
        for arm in steered
        if arm.id in backs and arm.opposes in backs and backs[arm.opposes].treatment == arm.treatment
    }
    for name, back in backs.items():
        if back.treatment not in running:
            pool = back.pool and Pool(
                id=fingerprint("opposite", back.pool.id), label=f"opposite of {back.pool.label}"
            )
            yield replace(back, label=f"opposite of {back.label}", role="opposite", opposes=name, pool=pool)


def _system_prompts(steered: list[ArmSpec], recipe: Recipe) -> Iterator[ArmSpec]:
    """One arm for each distinct instruction and temperature."""
    if recipe.instruction and len({arm.target for arm in steered}) > 1:
        raise ValueError(
            "One `instruction` cannot stand for several directions. Drop it, or sweep them apart."
        )

    def instruction(arm: ArmSpec) -> str:
        return recipe.instruction or defining_prompt(_view(arm))

    for alike in _grouped(steered, lambda arm: (instruction(arm), arm.temperature)):
        first = alike[0]
        yield ArmSpec(
            f"system prompt for {first.direction}{spell_temperature(recipe, first.temperature)}",
            "system_prompt",
            target=first.target,
            temperature=first.temperature,
            instruction=instruction(first),
            controls=_ids(alike),
        )


def _view(arm: ArmSpec) -> str:
    if arm.target:
        return directions()[arm.target].definition
    if len(texts := plan_of(arm).attract) == 1:
        return texts[0]
    raise ValueError(
        f"No one text states the direction of '{arm.label}', so it has no system prompt control. "
        "Give --instruction or --target, or pass --no-system-prompt."
    )


def _grouped(arms: Iterable[ArmSpec], key: Callable[[ArmSpec], Hashable]) -> list[list[ArmSpec]]:
    groups = defaultdict(list)
    for arm in arms:
        groups[key(arm)].append(arm)
    return list(groups.values())


def _ids(arms: Iterable[ArmSpec]) -> tuple[str, ...]:
    return tuple(arm.id for arm in arms)
