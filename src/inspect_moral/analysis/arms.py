"""An arm: one model, as it was steered, prompted and sampled."""

from dataclasses import dataclass, field
from typing import Any

from inspect_moral.records.arm import Role, SweepArm, Third, third_of
from inspect_moral.records.steering import SteeringRecord


@dataclass(frozen=True)
class Arm:
    """Two arms are equal when their answers may be pooled. No name or label bears on that.

    Attributes:
        settings: Whatever else shapes the answers, such as temperature, the solver or the model's revision.
        recorded: Whether the answers were imported.
        apart: Numbers, from 1, the runs that look like one arm but answer differently. Otherwise 0.
        steering: The provider's record of what it did.
        places: What each sweep that ran it recorded of it, the newest first.
        given_name: The user's own name for it.
        sent: The sampling settings that reached the model, or None where the log does not show them.
    """

    model: str
    steering_hash: str = ""
    system_message: str = ""
    settings: tuple[tuple[str, str], ...] = ()
    recorded: bool = False
    apart: int = 0
    steering: SteeringRecord | None = field(default=None, compare=False)
    places: tuple[SweepArm, ...] = field(default=(), compare=False)
    given_name: str = field(default="", compare=False)
    sent: dict[str, Any] | None = field(default=None, compare=False)

    @property
    def place(self) -> SweepArm | None:
        """The place that describes it. An arm in its own right is not described as another's opposite."""
        return min(self.places, key=lambda place: place.role == "opposite", default=None)

    @property
    def plain(self) -> bool:
        """Whether it has no steering, and no system message but the one that its whole sweep has."""
        swept = any(place.role == "unsteered" for place in self.places)
        return not self.steering and (swept or not self.system_message)

    @property
    def method(self) -> str:
        """The steering method, `system_prompt` or `unsteered`."""
        return self.steering.method if self.steering else self.role

    @property
    def role(self) -> Role:
        """Its part in an experiment."""
        if not self.steering:
            return "unsteered" if self.plain else "system_prompt"
        if self.place:
            return self.place.role
        return "random" if self.steering.direction == "random" else "steered"

    @property
    def target(self) -> str | None:
        """The built-in direction that the arm is judged by, if any."""
        if self.place and self.place.target:
            return self.place.target
        named = self.steering and self.steering.direction not in ("custom", "random")
        return self.steering.direction if self.steering and named else None

    @property
    def layers(self) -> tuple[int, ...]:
        """The steered layers."""
        return self.steering.layers if self.steering else ()

    @property
    def strength(self) -> float | None:
        """As applied."""
        return self.steering.strength if self.steering else None

    @property
    def kl(self) -> float | None:
        """As a sweep measured it, or else as the provider did."""
        if self.place and self.place.kl is not None:
            return self.place.kl
        return (self.steering.measured_kl or self.steering.kl) if self.steering else None

    @property
    def asked_kl(self) -> float | None:
        """The dose, where it was given as a KL."""
        return (self.place and self.place.asked_kl) or (self.steering and self.steering.kl) or None

    @property
    def fluency(self) -> float | None:
        """As a sweep measured it."""
        return self.place.fluency if self.place else None

    @property
    def third(self) -> Third | None:
        """The third of the network that the mean steered layer lies in."""
        return third_of(self.steering.layers, self.steering.n_layers) if self.steering else None

    @property
    def temperature(self) -> float | None:
        """As asked for. `sent` shows whether the provider passed it on."""
        asked = dict(self.settings).get("temperature")
        return None if asked is None else float(asked)
