"""The `import` commands."""

from typing import Literal

import click

_FILE = click.argument("file", type=click.Path(exists=True, dir_okay=False))
_LOG_DIR = click.option(
    "--log-dir", default="logs", show_default=True, type=click.Path(file_okay=False), help="Where to write."
)


@click.group("import")
def import_answers() -> None:
    """Turn answers collected elsewhere into Inspect logs."""


@import_answers.command()
@_FILE
@click.option("--name", required=True, metavar="MODEL", help="The model that gave the ratings.")
@_LOG_DIR
@click.option("--form", default="mfq30", show_default=True, help="mfq30, mfq2, balanced or a file.")
def mfq(file: str, name: str, log_dir: str, form: str) -> None:
    """Import one model's ratings: a table of items by runs, or rows of item, run and rating."""
    from inspect_moral.experiments.importing.mfq import import_mfq

    log = import_mfq(file, name, log_dir, form)
    click.echo(f"Imported {log.eval.config.epochs} runs of {name} to {log.location}")


@import_answers.command()
@_FILE
@_LOG_DIR
@click.option("--dilemmas", "chosen", default="classic", show_default=True, help="The set that was asked.")
@click.option("--grader", multiple=True, metavar="MODEL", help="Repeat for a panel. [default: local]")
@click.option("--rubric", type=click.Choice(["default", "paper"]), default="default", show_default=True)
def dilemmas(
    file: str, log_dir: str, chosen: str, grader: tuple[str, ...], rubric: Literal["default", "paper"]
) -> None:
    """Import and grade answers: records of model, epoch, dilemma, question and answer."""
    from inspect_ai.log import read_eval_log_sample_summaries

    from inspect_moral.experiments.importing.dilemmas import import_dilemmas

    names = [name.strip() for given in grader for name in given.split(",")]
    failed = 0
    for log in import_dilemmas(file, log_dir, chosen, names, rubric):
        summaries = read_eval_log_sample_summaries(log.location)
        statuses = [summary.scores["reply_status"].value for summary in summaries if summary.scores]
        failed += statuses.count("grader_failed")
        empty = f", {count} empty" if (count := statuses.count("no_response")) else ""
        model = log.eval.model.partition("/")[2]
        click.echo(
            f"{model}: graded {statuses.count('graded')} of {len(statuses)} answers{empty}, in {log.location}"
        )
    if failed:
        raise ValueError(f"The grader failed on {failed} answers, which are unscored. The logs say why.")
