"""The model under experiment: one set of weights, and any number of steerings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspect_moral.experiments.steerings import Args, split_args
from inspect_moral.extras import INSTALL_LOCAL
from inspect_moral.provider.api import load_model
from inspect_moral.provider.dosing.meter import KL_DILEMMAS, KLMeter
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.requests import Request, Sampling
from inspect_moral.steering.plan import Plan, plan_steering

if TYPE_CHECKING:
    from inspect_moral.provider.checkpoint import Checkpoint
    from inspect_moral.provider.loading import Loaded


class LocalModel:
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
            from inspect_moral.provider.loading import open_checkpoint
        except ModuleNotFoundError as error:
            raise ValueError(f"This command needs the `local` extra. {INSTALL_LOCAL}") from error
        return open_checkpoint(self.name, self.options)

    @cached_property
    def loaded(self) -> "Loaded":
        """The unsteered model. While this is held, providers reuse its weights."""
        return load_model(self.name, self.options)

    @property
    def identity(self) -> Args:
        """What its replies depend on."""
        model = {"model": self.checkpoint.architecture.public_name, "revision": self.checkpoint.revision}
        return model | {"model_args": self.run_args, "version": version("inspect-moral")}

    def plan(self, steering: Args) -> Plan:
        """Resolve steering options against this model, or raise what the provider would."""
        plan = plan_steering(parse_options(steering), self.checkpoint.architecture)
        if plan is None:
            raise ValueError(
                "There is no direction. Give `toward`, `attract` and `repel`, `pairs` or `vector`."
            )
        return plan

    def meter(self, folder: Path | None = None, dilemmas: int = KL_DILEMMAS) -> KLMeter:
        """Load the weights, and give a meter that keeps its measures in a folder, or in the user's cache."""
        return KLMeter(self.loaded.chat, self.loaded.editor, self.loaded.engine, folder, dilemmas)

    def replies(
        self,
        asked: Sequence[tuple[str, Plan | None]],
        sampling: Sampling,
        seed: int = 0,
        system: str | None = None,
    ) -> list[str]:
        """The reply to each prompt under its steering, written in one batch and with no log."""
        model, context, requests = self.loaded, self.checkpoint.context, []
        for prompt, plan in asked:
            tokens = model.chat.encode([*([("system", system)] if system else []), ("user", prompt)])
            if len(tokens) >= context:
                raise ValueError(f"The prompt has {len(tokens)} tokens, and the model takes {context - 1}.")
            fitted = replace(sampling, max_tokens=min(sampling.max_tokens, context - len(tokens)))
            steering = model.editor.build(plan) if plan else None
            requests.append(Request(tokens, fitted, seed, model.chat.stop_tokens, steering))
        started = list(map(model.engine.generate, requests))
        return [model.chat.decode(future.result().tokens) for future in started]
