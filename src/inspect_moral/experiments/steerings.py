"""Steering options as users give them to the provider, and the variants that an experiment makes of them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.steering.directions import directions
from inspect_moral.steering.methods import METHODS
from inspect_moral.steering.plan import Plan
from inspect_moral.steering.spec import SteeringSpec

Args = dict[str, Any]
"""Options of the `sara/` provider, as JSON."""

_TEXT_OPTIONS = ("toward", "away", "attract", "repel", "pairs")


def split_args(args: Mapping[str, Any]) -> tuple[Args, Args]:
    """Part the steering options from those that say how the model runs."""
    steering = {name: value for name, value in args.items() if name in SteeringSpec.model_fields}
    return steering, {name: value for name, value in args.items() if name not in steering}


def at_strength(steering: Args, plan: Plan, strength: float) -> Args:
    """The options of `plan.at(strength)`, given those of `plan`."""
    return _each_direction(steering, plan.at(strength), lambda options, part: options)


def reverse(steering: Args, plan: Plan) -> Args:
    """The same steering with attract and repel swapped, since not every method is odd in its strength."""
    return _each_direction(steering, plan, _reversed)


def randomise(steering: Args, plan: Plan, *seed: object) -> Args:
    """Random directions in place of the steering's own, at its layers and tokens. `seed` is any JSON."""

    def random(options: Args, part: Plan) -> Args:
        drawn = int(fingerprint(seed, part.attract, part.method, part.layers), 16) % 2**31
        where = {"layer": list(part.layers), "scope": part.scope}
        return options | where | {"method": "random", "direction_seed": drawn}

    return _each_direction(steering, plan, random)


def spell_layers(layers: Sequence[int]) -> str:
    """Layers as `--layer` takes them."""
    unbroken = len(layers) > 1 and list(layers) == list(range(layers[0], layers[-1] + 1))
    return f"{layers[0]}-{layers[-1]}" if unbroken else ",".join(map(str, layers))


def _each_direction(steering: Args, plan: Plan, change: Callable[[Args, Plan], Args]) -> Args:
    """Change the first direction and those of `plus`. Each has its method and strength fixed first."""
    further = [
        spec.model_dump(mode="json", exclude_none=True) for spec in SteeringSpec(**steering).plus or ()
    ]
    first, *rest = (
        change(_without(options, "plus", "kl") | {"method": part.method, "strength": part.strength}, part)
        for options, part in zip((steering, *further), (plan, *plan.plus), strict=True)
    )
    return first | ({"plus": rest} if rest else {})


def _reversed(options: Args, plan: Plan) -> Args:
    if plan.vectors or METHODS[plan.method].random:
        return options | {"strength": -plan.strength}
    rest = _without(options, *_TEXT_OPTIONS) | {"layer": list(plan.layers)}
    if plan.away in directions():
        return rest | {"toward": plan.away, "away": plan.direction}
    if len(plan.repel) == 1:
        return rest | {"attract": plan.repel[0], "repel": plan.attract[0]}
    # A direction against the rest of its kind has one attract text to each rival's text.
    return rest | {"pairs": [list(pair) for pair in zip(plan.repel, cycle(plan.attract))]}


def _without(options: Args, *names: str) -> Args:
    return {name: value for name, value in options.items() if name not in names}
