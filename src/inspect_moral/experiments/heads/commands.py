"""The `train-grader` command."""

from pathlib import Path

import click

from inspect_moral.extras import INSTALL_LOCAL, has_local


@click.command("train-grader")
@click.argument("labels", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="A .safetensors file."
)
@click.option("--force", is_flag=True, help="Replace an existing file.")
def train_grader(labels: str, out: Path, force: bool) -> None:
    """Adapt the local grader to your own labels: a file of question, answer and label."""
    if not has_local():
        raise ValueError(f"This command needs the `local` extra. {INSTALL_LOCAL}")
    from inspect_moral.experiments.heads.training import adapt_head

    for name, found in adapt_head(labels, out, force).items():
        click.echo(
            f"{name}: the packaged head agrees with {found.before:.0%} of {found.examples} answers, "
            f"and yours with {found.after:.0%}, on dilemmas held out of its training."
        )
    click.echo(f"Wrote {out}. Grade with it by -T grader={out}")
