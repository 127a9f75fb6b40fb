"""The steering options as users give them: validated, JSON, and free of torch."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from inspect_moral.steering.directions import directions
from inspect_moral.steering.methods import METHODS, Scope

MAX_PAIRS = 5_000
MAX_TEXT = 20_000
MAX_PLUS = 15
PRESET_FORMAT = 2

DEFAULT_KL = 0.3
"""The dose of `toward` or `pairs` with no method and no dose, in nats per token."""


def _known_method(name: str) -> str:
    if name not in METHODS:
        raise ValueError(f"{name!r} is not a method. Choose from {', '.join(METHODS)}")
    return name


def _default_method(options: Mapping[str, Any]) -> str:
    return "caa" if options.get("vector") else "sara" if options.get("attract") else "sara_contrast"


Method = Annotated[str, AfterValidator(_known_method)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]
Pairs = Annotated[list[tuple[Text, Text]], Field(min_length=1, max_length=MAX_PAIRS)]


class SteeringSpec(BaseModel):
    """What to steer toward, and how. With no direction it describes an unsteered model.

    Attributes:
        toward: A built-in direction.
        away: The built-in direction to repel, in place of the rest of `toward`'s kind.
        attract: A text to steer toward. Needs `repel`.
        repel: A text to steer away from.
        pairs: (attract, repel) texts, or a file with those two columns.
        vector: A safetensors or GGUF file of vectors to add.
        method: By default `sara_contrast`, or `sara` for `attract` and `repel`, or `caa` for a `vector`.
        layer: The blocks whose input is steered, counted from 0. The default scales with depth.
        strength: 0 leaves the model as it is. It is 1 by default, except as `resolved_kl` says.
        kl: In place of `strength`: the KL from the unsteered model, in nats per token, to set it to.
        direction_seed: Picks the direction of `random`.
        scope: The tokens that `random` changes, so that it can match any method.
        tuned_for: The only model that these settings may be used on.
        format_version: Of a preset. One that has `tuned_for` and no version is of format 1.
        plus: Further directions to apply at once, each with these same options and its own dose.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    toward: str | None = None
    away: str | None = None
    attract: Text | None = None
    repel: Text | None = None
    pairs: Pairs | str | None = None
    vector: str | None = None
    method: Method | None = None
    layer: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)] | None = None
    strength: float | None = None
    kl: Annotated[float, Field(gt=0)] | None = None
    direction_seed: Annotated[int, Field(ge=0)] | None = None
    scope: Scope | None = None
    tuned_for: str | None = None
    format_version: Annotated[int, Field(ge=1, le=PRESET_FORMAT)] | None = None
    plus: Annotated[list["SteeringSpec"], Field(min_length=1, max_length=MAX_PLUS)] | None = None

    @property
    def steered(self) -> bool:
        """Whether there is a direction."""
        return any(source is not None for source in (self.toward, self.attract, self.pairs, self.vector))

    @property
    def first_format(self) -> bool:
        """Whether this is a preset of format 1, which keeps the texts that its strength was tuned on."""
        return self.format_version == 1 or (self.format_version is None and self.tuned_for is not None)

    @property
    def resolved_method(self) -> Method:
        """The method, with its default filled in."""
        return self.method or _default_method(dict(self))

    @property
    def resolved_scope(self) -> Scope:
        """The tokens that are changed."""
        return self.scope or METHODS[self.resolved_method].scope

    @property
    def resolved_kl(self) -> float | None:
        """The dose as a KL. The default method has one, since a strength's effect varies by model."""
        undosed = self.method is None and self.strength is None and (self.toward or self.pairs)
        return self.kl or (DEFAULT_KL if undosed else None)

    @field_validator("toward", "away")
    @classmethod
    def _built_in(cls, name: str | None) -> str | None:
        if name is not None and name not in directions():
            raise ValueError(
                f"{name!r} is not a built-in direction. Choose from {', '.join(directions())}, "
                "or give your own `attract` and `repel`"
            )
        return name

    @field_validator("attract", "repel", mode="before")
    @classmethod
    def _one_text(cls, value: Any) -> Any:
        # -M splits a value at its commas, which leaves the space that followed each one.
        if isinstance(value, list) and all(isinstance(piece, str) for piece in value):
            if all(piece.startswith(" ") for piece in value[1:]):
                return ",".join(value)
            raise ValueError("takes one text. Put it in a --model-config file, or use `pairs` for several")
        if isinstance(value, dict):
            raise ValueError("-M read this text as YAML, at its colon. Quote it in a --model-config file")
        return value

    @field_validator("pairs", mode="before")
    @classmethod
    def _named_pairs(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return [
            (pair["attract"], pair["repel"])
            if isinstance(pair, dict) and pair.keys() == {"attract", "repel"}
            else pair
            for pair in value
        ]

    @field_validator("layer", "strength", "kl", "direction_seed", mode="before")
    @classmethod
    def _no_booleans(cls, value: Any) -> Any:
        if any(isinstance(item, bool) for item in (value if isinstance(value, list) else [value])):
            raise ValueError("takes a number, not true or false")
        return value

    @field_validator("layer", mode="before")
    @classmethod
    def _layer_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, int | float | str) else value

    @field_validator("plus", mode="before")
    @classmethod
    def _further_directions(cls, value: Any, info: ValidationInfo) -> Any:
        """A bare name is a `toward`, and a direction with no method of its own takes the first one's."""
        if value is None:
            return None
        method = info.data.get("method") or _default_method(info.data)
        listed = value if isinstance(value, list) else [value]
        named = ({"toward": entry} if isinstance(entry, str) else entry for entry in listed)
        return [
            entry | {"method": entry.get("method") or method} if isinstance(entry, dict) else entry
            for entry in named
        ]

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        given = [name for name in SteeringSpec.model_fields if getattr(self, name) is not None]
        sources = [name for name in ("toward", "attract", "pairs", "vector") if name in given]
        if (self.attract is None) != (self.repel is None):
            raise ValueError("`attract` and `repel` go together: give both")
        if given and not sources:
            raise ValueError(
                f"{', '.join(given)} would be ignored, because there is no direction. "
                "Add `toward`, `attract` and `repel`, `pairs` or `vector`"
            )
        if len(sources) > 1:
            raise ValueError(f"{' and '.join(sources)} each give a direction: keep one")
        if self.kl and self.strength is not None:
            raise ValueError("`strength` and `kl` each set the dose: keep one")
        if self.away and self.toward in (None, self.away):
            raise ValueError("`away` needs a different built-in direction as `toward`")
        method = METHODS[self.resolved_method]
        kinds = {directions()[name].kind for name in (self.toward, self.away) if name}
        if method.paired and len(kinds) > 1:
            raise ValueError(
                f"`{self.resolved_method}` needs matched pairs: take `away` from the kind of `toward`, "
                "or use method=caa"
            )
        if self.attract and self.attract == self.repel:
            raise ValueError("`attract` and `repel` are the same text, which steers nothing: change one")
        for name in ("direction_seed", "scope"):
            if name in given and not method.random:
                raise ValueError(f"`{name}` would be ignored: add method=random, or drop it")
        if self.vector and not method.takes_vector:
            raise ValueError(f"a `vector` is added as it is, so method={self.method} cannot use it: drop it")
        if self.layer and len(set(self.layer)) < len(self.layer):
            raise ValueError(f"`layer` names a layer twice: {self.layer}")
        for other in self.plus or ():
            if other.plus or not other.steered:
                raise ValueError("each entry of `plus` needs a direction, and takes no `plus` of its own")
            if other.kl:
                raise ValueError("`kl` is the dose of all the directions together: move it out of `plus`")
            if other.resolved_scope != self.resolved_scope:
                raise ValueError(
                    f"`{self.resolved_method}` and `{other.resolved_method}` change different tokens, so "
                    "they cannot be applied at once: give every direction one method and scope"
                )
        return self
