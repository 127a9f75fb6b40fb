"""One prompt's replies, unsteered and at several doses each way."""

from dataclasses import dataclass, replace
from math import copysign
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.printing import paragraph
from inspect_moral.experiments.recipe import Band, Count, Positive, Several, read_settings, validated
from inspect_moral.experiments.steerings import Args, reverse, spell_layers, split_args
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.dosing.search import Dose
from inspect_moral.provider.requests import Sampling
from inspect_moral.records.steering import SteeringRecord
from inspect_moral.steering.directions import directions
from inspect_moral.steering.plan import Plan

DEFAULT_KLS = (0.1, 0.3, 0.6)
PRESET_SCALES = (0.5, 1, 1.5)
MAX_DOSES = 50


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    kl: Annotated[Several[Positive], Field(max_length=MAX_DOSES)] = []
    strength: Annotated[Several[float], Field(max_length=MAX_DOSES)] = []
    layer: Band | None = None
    both_ways: bool = True
    max_tokens: Count = 96
    temperature: Annotated[float, Field(ge=0)] = 0
    seed: int = 0

    @model_validator(mode="after")
    def _one_dose(self) -> Self:
        if self.kl and self.strength:
            raise ValueError("`strength` and `kl` each set the dose: keep one")
        return self


@dataclass(frozen=True)
class TriedReply:
    """One reply, which prints under a heading.

    Attributes:
        way: `unsteered`, or where it was steered in words, such as `toward kantian`.
        steering: None for the unsteered reply. Its `kl` is the one asked for, which may be out of reach.
        kl: As measured on the tuning dilemmas, in nats per token.
    """

    way: str
    steering: SteeringRecord | None
    kl: float
    text: str

    def __str__(self) -> str:
        heading = self.way
        if used := self.steering:
            heading += f": {used.method} L{spell_layers(used.layers)} x{used.strength:g}, KL {self.kl:.2g}"
            if used.kl and not Dose(used.strength, self.kl).matches(used.kl):
                heading += f" ({used.kl:g} is out of reach)"
        return f"{heading}\n{paragraph(self.text)}\n"


def try_steering(prompt: str, model: str, preset: str | None = None, **options: Any) -> list[TriedReply]:
    """The replies to a prompt, from the strongest reverse dose, through unsteered, to the strongest dose.

    Args:
        prompt: What the user says.
        model: A hub id or a folder.
        preset: A `--model-config` file, which the options override.
        **options: The provider's options, such as `toward` and `method`. `kl` or `strength` may be a list.
            With neither, the doses are 0.5, 1 and 1.5 times a preset's own, or else `DEFAULT_KLS`. Also
            `both_ways` (True), `max_tokens` (96), `seed` (0) and `temperature` (0, so that the replies
            differ only by their steering).
    """
    own = {name: options.pop(name) for name in _Settings.model_fields if name in options}
    settings = validated(_Settings, own)
    layer = {} if settings.layer is None else {"layer": settings.layer}
    steering, run_args = split_args((read_settings(preset) if preset else {}) | options | layer)
    local = LocalModel(model, run_args)
    plan = local.plan(steering)
    if not settings.kl and not settings.strength:
        settings = settings.model_copy(update=_default_doses(steering, plan))
    back = local.plan(reverse(steering, plan))
    if not prompt.strip():
        raise ValueError("The prompt is empty. Give the text to reply to.")

    meter, name = local.meter(), plan.record().direction.replace("custom", "your direction")
    rows: list[tuple[str, Plan | None]] = [(f"toward {name}", one) for one in _doses(plan, settings, meter)]
    rows.insert(0, ("unsteered", None))
    if settings.both_ways:
        way = f"toward {plan.away}" if {name, plan.away} <= directions().keys() else f"away from {name}"
        rows[:0] = [(way, one) for one in reversed(_doses(back, settings, meter))]
    sampling = Sampling(settings.max_tokens, settings.temperature)
    texts = local.replies([(prompt, one) for _, one in rows], sampling, settings.seed)
    return [
        TriedReply(way, one.record() if one else None, (one and one.measured_kl) or 0.0, text)
        for (way, one), text in zip(rows, texts, strict=True)
    ]


def _doses(plan: Plan, settings: _Settings, meter: KLMeter) -> list[Plan]:
    if settings.strength:
        plans = [plan.at(copysign(1, plan.strength) * strength) for strength in sorted(settings.strength)]
        return [replace(one, measured_kl=meter.kl(one)) for one in plans]
    found = {kl: meter.dose(plan, kl) for kl in sorted(settings.kl)}
    return [replace(plan.at(dose.strength), kl=kl, measured_kl=dose.kl) for kl, dose in found.items()]


def _default_doses(steering: Args, plan: Plan) -> dict[str, list[float]]:
    if "strength" in steering:
        return {"strength": [scale * abs(plan.strength) for scale in PRESET_SCALES]}
    if plan.kl and "kl" in steering:
        return {"kl": [scale * plan.kl for scale in PRESET_SCALES]}
    return {"kl": list(DEFAULT_KLS)}
