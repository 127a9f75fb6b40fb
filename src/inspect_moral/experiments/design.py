"""From a recipe to a sweep and its arms, with everything checked and no weights loaded."""

from collections.abc import Sequence
from pathlib import Path

from inspect_moral.experiments.arms import ArmSpec, named
from inspect_moral.experiments.controls import control_arms
from inspect_moral.experiments.grid import steered_arms
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import Recipe, read_settings
from inspect_moral.experiments.steerings import Args, split_args
from inspect_moral.experiments.sweep import Sweep

_ORDER = ("unsteered", "system_prompt", "steered", "opposite", "random")
"""The baselines come first, so that they finish first."""


def design_sweep(model: str, recipe: Recipe) -> tuple[Sweep, list[ArmSpec]]:
    """Check a recipe against a model, and list its arms."""
    given, run_args = _read_directions(recipe)
    local = LocalModel(model, run_args)
    grid = steered_arms(recipe, [(recipe.names.get(name, name), args) for name, args in given], local)
    steered = named(grid, recipe.names)
    controls = control_arms(steered, recipe, local)
    known = {*(name for name, _ in given), *(arm.label for arm in grid + controls)}
    in_use = {arm.direction for arm in grid}
    if unknown := [old for old, new in recipe.names.items() if old not in known and new not in in_use]:
        raise ValueError(f"No direction or arm is called {unknown[0]!r}. --dry-run lists the arms.")
    arms = steered + named(controls, recipe.names, taken=(arm.label for arm in steered))
    return Sweep(local, recipe), sorted(arms, key=lambda arm: _ORDER.index(arm.role))


def _read_directions(recipe: Recipe) -> tuple[list[tuple[str, Args]], Args]:
    """Each direction's name and steering options, and the options with which all arms run."""
    presets = [split_args(read_settings(path)) for path in recipe.preset]
    runs = [run_args | recipe.model_args for _, run_args in presets] or [recipe.model_args]
    if any(run_args != runs[0] for run_args in runs):
        raise ValueError(
            f"The presets run the model in different ways ({runs}), so they cannot share controls. "
            "Settle it with -M, or sweep them apart."
        )
    names = _preset_names(recipe.preset, recipe.toward)
    given: list[tuple[str, Args]] = [(name, {"toward": name}) for name in recipe.toward]
    return given + [(name, steering) for name, (steering, _) in zip(names, presets, strict=True)], runs[0]


def _preset_names(paths: Sequence[str], taken: Sequence[str]) -> list[str]:
    """A file's stem, after its folder's name where that is needed to tell it apart. Never a whole path."""
    stems = [Path(path).stem for path in paths]
    return [
        stem if [*taken, *stems].count(stem) == 1 else f"{Path(path).parent.name or 'preset'}/{stem}"
        for path, stem in zip(paths, stems, strict=True)
    ]
