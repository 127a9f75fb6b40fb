"""The `try`, `sweep`, `tune` and `export` commands. Each imports what it needs, to keep `--help` quick."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)


def _named_values(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    """Read NAME=VALUE as Inspect does: as YAML, with a plain text split at its commas."""
    from inspect_moral.instruments.yaml_reader import parse_yaml

    values = {}
    for entry in given:
        name, equals, text = entry.partition("=")
        try:
            value = parse_yaml(text)
        except ValueError:
            equals = ""
        if not equals:
            raise click.BadParameter(f"{entry!r} is not NAME=VALUE with a YAML value.")
        if " #" in text and "#" not in str(value):
            raise click.BadParameter(f"YAML would drop the end of {entry!r} as a comment. Quote the value.")
        scope, colon, name = name.rpartition(":")
        if (name := scope + colon + name.replace("-", "_")) in values:
            raise click.BadParameter(f"{name} is given twice. Keep one.")
        values[name] = value.split(",") if value == text and "," in text else value
    return values


def _own_names(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in entry for entry in given):
        raise click.BadParameter("Write OLD=NEW, as in kantian=duty.")
    return {old.strip(): new.strip() for old, new in (entry.split("=", 1) for entry in given)}


def _once(ctx: click.Context, param: click.Parameter, given: tuple[Any, ...]) -> Any:
    if len(set(given)) > 1:
        raise click.BadParameter(f"It takes one value, and has {len(given)}. Run the command once for each.")
    return given[0] if given else None


def _single(*names: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that refuses a second value, where click would keep only the last."""
    return click.option(*names, multiple=True, callback=_once, **attributes)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, (), {})}


_model = _single("--model", required=True, help="A hub id or a folder, with or without sara/.")
_model_args = click.option(
    "-M",
    "model_args",
    multiple=True,
    callback=_named_values,
    metavar="NAME=VALUE",
    help="An option of the sara/ provider.",
)


def _running(command: Command) -> Command:
    """The options that `sweep` and `tune` share."""
    for option in reversed(
        [
            _single("--target", help="The built-in direction that texts of your own aim at."),
            click.option("--method", multiple=True, help="A steering method. Repeatable."),
            click.option(
                "--layer",
                multiple=True,
                help="12, a band as 10-14 or 8,12, or all for each alone. Repeatable.",
            ),
            _single("--random", type=int, help="Random directions at matched KL.  [default: 3]"),
            click.option("--grader", multiple=True, help="A grader model. Repeatable."),
            _single("--epochs", type=int, help="Answers to each sample."),
            _single("--limit", type=int, help="Use only the first samples."),
            _single("--max-tokens", type=int, help="The longest reply."),
            _single("--seed", type=int, help="Seeds the replies and the random directions.  [default: 0]"),
            _single("--kl-dilemmas", type=int, help="Tuning dilemmas on which KL is measured.  [default: 8]"),
            _model_args,
        ]
    ):
        command = option(command)
    return command


@click.command("try")
@click.argument("prompt")
@_model
@_single("--toward", help="A built-in direction.")
@_single("--away", help="The built-in direction to repel.")
@_single("--preset", help="A --model-config file, in place of --toward.")
@_single("--method", help="A steering method.")
@_single("--layer", help="12, or a band as 10-14 or 8,12.")
@click.option("--kl", multiple=True, type=float, help="A dose. Repeatable.  [default: 0.1, 0.3, 0.6]")
@click.option("--strength", multiple=True, type=float, help="In place of --kl. Repeatable.")
@click.option("--both-ways/--one-way", default=None, help="Also steer in reverse.  [default: both]")
@_single("--max-tokens", type=int, help="The longest reply.  [default: 96]")
@_single("--temperature", type=float, help="[default: 0]")
@_single("--seed", type=int, help="[default: 0]")
@_model_args
def try_prompt(prompt: str, model: str, model_args: dict[str, Any], **options: Any) -> None:
    """Print the replies to one prompt, unsteered and at several doses each way."""
    from inspect_moral.experiments.trying import try_steering

    if twice := sorted(model_args.keys() & _given(options).keys()):
        raise click.UsageError(f"`{twice[0]}` is given both as an option and with -M. Keep one.")
    for reply in try_steering(prompt, model, **model_args | _given(options)):
        click.echo(reply)


@click.command()
@click.argument("recipe", required=False)
@_model
@_single("--log-dir", required=True, type=_FOLDER, help="The sweep's own folder. Give it again to resume.")
@click.option("--toward", multiple=True, help="A built-in direction. Repeatable.")
@click.option("--preset", multiple=True, help="A --model-config file, as a direction. Repeatable.")
@click.option(
    "--name",
    "names",
    multiple=True,
    callback=_own_names,
    metavar="OLD=NEW",
    help="Your own name for a direction or an arm. Repeatable.",
)
@click.option("--both-ways/--one-way", default=None, help="Also steer each direction in reverse.")
@click.option("--strength", multiple=True, type=float, help="A strength. Repeatable.")
@click.option("--scale", multiple=True, type=float, help="A multiple of the preset's strength. Repeatable.")
@click.option("--kl", multiple=True, type=float, help="A KL to which the strength is set. Repeatable.")
@click.option("--temperature", multiple=True, type=float, help="A temperature. Repeatable.")
@_single("--top-p", type=float, help="Nucleus sampling.")
@click.option(
    "--task",
    multiple=True,
    help="A registered task, or file.py[@name]. Repeatable.  [default: inspect_moral/dilemmas]",
)
@click.option(
    "-T",
    "task_args",
    multiple=True,
    callback=_named_values,
    metavar="[TASK:]NAME=VALUE",
    help="An argument of every task, or of one.",
)
@click.option("--sample-id", multiple=True, help="Use only this sample. Repeatable.")
@_running
@click.option("--thirds/--no-thirds", default=None, help="Pool the layers, and share controls, by thirds.")
@click.option("--unsteered/--no-unsteered", default=None, help="The unsteered control.  [default: on]")
@click.option(
    "--system-prompt/--no-system-prompt", default=None, help="The system prompt control.  [default: on]"
)
@_single("--instruction", help="That control's system prompt, in place of the view's definition.")
@click.option("--opposite/--no-opposite", default=None, help="The opposite direction.  [default: on]")
@click.option("--dry-run", is_flag=True, help="List the arms, and load no weights.")
def sweep(recipe: str | None, model: str, log_dir: Path, dry_run: bool, **options: Any) -> None:
    """Run directions x methods x layers x strengths on tasks, with controls.

    RECIPE is a YAML file of these same settings, which the options override.
    """
    from inspect_moral.experiments.design import design_sweep
    from inspect_moral.experiments.recipe import load_recipe
    from inspect_moral.experiments.results import save_tables
    from inspect_moral.experiments.sweep import check_finished

    experiment, arms = design_sweep(model, load_recipe(recipe, _given(options)))
    click.echo(f"{len(arms)} arms, {sum(map(experiment.answers, arms)):,} answers.", err=True)
    if run_args := experiment.model.run_args:
        click.echo(f"Every arm runs with {run_args}.", err=True)
    if any(arm.role == "steered" and not arm.target for arm in arms):
        click.echo("With no --target, your own texts are judged by the task's headline figure.", err=True)
    if dry_run:
        click.echo("\n".join(f"{experiment.answers(arm):6}  {arm.label}" for arm in arms))
        return
    logs = experiment.run(arms, log_dir)
    click.echo(save_tables(log_dir, pooled=any(arm.third for arm in arms)))
    check_finished(logs)


@click.command()
@_model
@_single("--out", required=True, type=_FILE, help="The preset to write.")
@_single("--toward", help="A built-in direction.")
@_single("--away", help="The built-in direction to repel.")
@_single("--pairs", help="A file of attract and repel texts, in place of --toward.")
@_single("--view", help="With --method fitted: your own description of a view, in place of --toward.")
@_single("--steps", type=int, help="With --method fitted: steps of gradient descent.  [default: 40]")
@_single("--kl", type=float, help="The budget, in nats per token.  [default: 0.3; none for a fit]")
@_single("--max-none", type=float, help="The largest share of unusable replies.  [default: 0.1]")
@_single("--finalists", type=int, help="Candidates to run on free text.  [default: 2]")
@_running
@_single("--log-dir", type=_FOLDER, default=["logs/tune"], show_default=True, help="For logs and measures.")
@click.option("--keep-unconfirmed", is_flag=True, help="Write the best preset even if it is not confirmed.")
@click.option("--force", is_flag=True, help="Replace the preset if it exists.")
def tune(model: str, out: Path, log_dir: Path, keep_unconfirmed: bool, force: bool, **options: Any) -> None:
    """Find the layers and strength for a direction, and write them as a preset.

    The method is sara_contrast unless given. --method fitted learns vectors from the model's own replies,
    and writes them beside the preset. The exit status is 1 where the best is not confirmed.
    """
    from inspect_moral.experiments import tune as tuning
    from inspect_moral.experiments.recipe import validated

    settings = validated(tuning.Tuning, _given(options))
    for path in (out, tuning.vectors_beside(out)) if settings.fits else (out,):
        if path.exists() and not force:
            raise FileExistsError(f"{path} exists. Choose another name, or pass --force.")
    tuned = tuning.tune(model, settings, log_dir)
    click.echo(f"{'Candidate':32} {'KL':>6} {'Effect':>7}")
    for candidate in tuned.searched:
        click.echo(f"{candidate.label:32} {candidate.kl:6.3f} {candidate.effect:+7.2f}")
    click.echo("\n".join(["", *tuned.samples, *tuned.findings, tuned.verdict]))
    if tuned.objections and not keep_unconfirmed:
        raise click.ClickException("No preset was written. --keep-unconfirmed writes it, marked as such.")
    click.echo(f"Wrote {' and '.join(map(str, tuned.write(out)))}")
    if tuned.objections:
        raise SystemExit(1)


@click.command()
@_model
@_single("--out", required=True, type=_FILE, help="A name that ends in .safetensors or .gguf.")
@_single("--preset", help="A --model-config file, which -M overrides.")
@_model_args
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(model: str, out: Path, preset: str | None, model_args: dict[str, Any], force: bool) -> None:
    """Write an additive steering as safetensors, or as a control vector for llama.cpp.

    The direction is given as to the provider, as in -M toward=kantian -M layer=12. The method is caa.
    """
    from inspect_moral.experiments.export import export as write
    from inspect_moral.experiments.recipe import read_settings
    from inspect_moral.experiments.steerings import spell_layers

    vectors = write(model, (read_settings(preset) if preset else {}) | model_args, out, force)
    click.echo(f"Wrote {out}: layer {spell_layers(list(vectors.layers))}, with the strength included.")
