"""The model under experiment: one set of weights, and any number of steerings."""

from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspect_moral.extras import INSTALL_LOCAL
from inspect_moral.instruments.user_files import resolve
from inspect_moral.instruments.yaml_reader import read_yaml
from inspect_moral.provider.api import load_model
from inspect_moral.provider.options import parse_options
from inspect_moral.steering.plan import Plan, plan_steering
from inspect_moral.steering.spec import SteeringSpec

if TYPE_CHECKING:
    from inspect_moral.provider.checkpoint import Checkpoint
    from inspect_moral.provider.loading import Loaded

Args = dict[str, Any]
"""Options of the `sara/` provider, as JSON."""


class Subject:
    """A `sara/` model. Plans are checked without its weights, which load when first needed.

    Args:
        model: A hub id or a folder, with or without `sara/`.
        run_args: The provider's options other than steering, which every arm shares.
    """

    def __init__(self, model: str, run_args: Mapping[str, Any]) -> None:
        if steering := split_args(run_args)[0]:
            raise ValueError(
                f"-M is for how the model runs, and `{next(iter(steering))}` is steering. "
                "Use this command's own options for that: see --help."
            )
        name = model.removeprefix("sara/")
        # The provider shares weights under this same name.
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.run_args = dict(run_args)
        self.options = parse_options(self.run_args)

    @cached_property
    def checkpoint(self) -> "Checkpoint":
        """Its configuration and tokenizer."""
        try:
            from inspect_moral.provider.checkpoint import Checkpoint
        except ModuleNotFoundError as error:
            raise ValueError(f"This command needs the `local` extra. {INSTALL_LOCAL}") from error
        return Checkpoint(self.name, self.options.revision)

    @cached_property
    def loaded(self) -> "Loaded":
        """The unsteered model. While this is held, providers reuse its weights."""
        return load_model(self.name, self.options)

    @property
    def identity(self) -> Args:
        """What its replies depend on."""
        model = {"model": self.name, "revision": self.checkpoint.revision}
        return model | {"model_args": self.run_args, "version": version("inspect-moral")}

    def plan(self, steering: Args) -> Plan:
        """Resolve steering options against this model, or raise what the provider would."""
        plan = plan_steering(parse_options(steering), self.checkpoint.architecture)
        if plan is None:
            raise ValueError(
                "There is no direction. Give `toward`, `attract` and `repel`, `pairs` or `vector`."
            )
        return plan


def split_args(args: Mapping[str, Any]) -> tuple[Args, Args]:
    """Part the steering options from those that say how the model runs."""
    steering = {name: value for name, value in args.items() if name in SteeringSpec.model_fields}
    return steering, {name: value for name, value in args.items() if name not in steering}


def read_settings(path: str) -> Args:
    """Read a preset or a recipe: a YAML or JSON mapping. Empty values are left out."""
    try:
        settings = read_yaml(resolve(path))
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}.") from error
    if not isinstance(settings, dict):
        raise ValueError(f"{path} must hold `name: value` lines.")
    return {str(name): value for name, value in settings.items() if value is not None}
