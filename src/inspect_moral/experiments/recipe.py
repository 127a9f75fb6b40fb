"""What a sweep runs, from a YAML file and the command line."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from inspect_moral.experiments.steerings import Args
from inspect_moral.instruments.user_files import resolve
from inspect_moral.instruments.yaml_reader import read_yaml
from inspect_moral.provider.dosing.meter import KL_DILEMMAS
from inspect_moral.steering.directions import directions
from inspect_moral.steering.spec import Method

T = TypeVar("T")
Settings = TypeVar("Settings", bound=BaseModel)

MAX_TASKS = 200


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _band(value: Any) -> Any:
    """`12`, `10-14`, `8,12` and `[8, 12]` each name the layers that one arm steers together."""
    if value == "all" or not isinstance(value, str | int):
        return value
    layers: list[int] = []
    for piece in str(value).split(","):
        first, dash, last = piece.strip().partition("-")
        last = last if dash else first
        if not (first.isdecimal() and last.isdecimal() and int(first) <= int(last) < 10_000):
            raise ValueError(f"{value!r} names no layers. Write 12, 10-14, 8,12 or all")
        layers += range(int(first), int(last) + 1)
    return layers


def _built_in(name: Any) -> Any:
    if name not in list(directions()):
        raise ValueError(f"{name!r} is not a built-in direction. Choose from {', '.join(directions())}")
    return name


Several = Annotated[list[T], BeforeValidator(_listed)]
Band = Annotated[list[int] | Literal["all"], BeforeValidator(_band)]
DirectionName = Annotated[str, BeforeValidator(_built_in)]
Count = Annotated[int, Field(ge=1, le=100_000)]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
Positive = Annotated[float, Field(gt=0)]


class SharedSettings(BaseModel):
    """What every arm of a sweep shares. docs/experiments.md describes each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    task: Annotated[Several[str], Field(min_length=1, max_length=MAX_TASKS)] = ["inspect_moral/dilemmas"]
    task_args: Args = {}
    sample_id: Several[str] = []
    limit: Count | None = None
    epochs: Count | None = None
    max_tokens: Count | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    grader: Several[str] = []
    seed: int = 0
    kl_dilemmas: Annotated[int, Field(ge=1, le=24)] = KL_DILEMMAS

    @model_validator(mode="after")
    def _one_selection(self) -> Self:
        if self.limit and self.sample_id:
            raise ValueError("`limit` and `sample_id` both choose the samples: keep one")
        return self


class Recipe(SharedSettings):
    """A grid of arms and their controls. An empty axis leaves the preset's value, or the provider's."""

    model_args: Args = {}
    toward: Several[DirectionName] = []
    preset: Several[str] = []
    target: DirectionName | None = None
    names: dict[str, Name] = {}
    both_ways: bool = False
    method: Several[Method] = []
    layer: Several[Band] = []
    strength: Several[float] = []
    scale: Several[float] = []
    kl: Several[Positive] = []
    temperature: Several[Annotated[float, Field(ge=0)]] = []
    thirds: bool = False
    unsteered: bool = True
    system_prompt: bool = True
    instruction: str | None = None
    opposite: bool = True
    random: Annotated[int, Field(ge=0, le=100)] = 3

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not self.toward and not self.preset:
            raise ValueError("there is no direction: give --toward or --preset")
        if sum(map(bool, (self.strength, self.scale, self.kl))) > 1:
            raise ValueError("`strength`, `scale` and `kl` each set the strength: keep one")
        if self.instruction and not self.system_prompt:
            raise ValueError("`instruction` is for the system prompt control, which is off: drop one")
        return self


# Giving one of a group on the command line replaces the whole group in the file.
_ALTERNATIVES = ({"toward", "preset"}, {"strength", "scale", "kl"}, {"limit", "sample_id"})


def load_recipe(path: str | None, overrides: Mapping[str, Any]) -> Recipe:
    """Read a recipe, if there is one, and lay the command line's settings over it."""
    settings = read_settings(path) if path else {}
    for group in _ALTERNATIVES:
        if group & overrides.keys():
            settings = {name: value for name, value in settings.items() if name not in group}
    for name, value in overrides.items():
        both_mappings = isinstance(value, dict) and isinstance(settings.get(name), dict)
        settings[name] = settings[name] | value if both_mappings else value
    return validated(Recipe, settings)


def read_settings(path: str) -> Args:
    """Read a preset or a recipe: a YAML or JSON mapping. Empty values are left out."""
    try:
        settings = read_yaml(resolve(path))
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}.") from error
    if not isinstance(settings, dict):
        raise ValueError(f"{path} must hold `name: value` lines.")
    return {str(name): value for name, value in settings.items() if value is not None}


def validated(kind: type[Settings], settings: Mapping[str, Any]) -> Settings:
    """Check settings, and give the first fault in one line."""
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            raise ValueError(
                f"There is no setting `{first['loc'][0]}`. The settings are {', '.join(kind.model_fields)}."
            ) from None
        where = f" `{first['loc'][0]}`" if first["loc"] else "s"
        raise ValueError(f"Bad setting{where}: {first['msg'].removeprefix('Value error, ')}.") from None
