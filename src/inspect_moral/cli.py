"""The `inspect-moral` command. Each subcommand imports what it needs, so that `--help` is instant."""

from typing import Any

import click

from inspect_moral.experiments.commands import export, sweep, try_prompt, tune
from inspect_moral.experiments.heads.commands import train_grader
from inspect_moral.experiments.importing.commands import import_answers
from inspect_moral.instruments.downloads import DownloadError
from inspect_moral.report.commands import audit, compare, report


class _Commands(click.Group):
    """A group that shows a fault in the user's input or files as one line, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click already ends quietly when a pipe such as `| head` closes.
        except (ValueError, OSError, DownloadError) as error:
            if ctx.params["debug"]:
                raise
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="inspect-moral")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
def main(debug: bool) -> None:
    """Measure and steer the moral reasoning of language models with Inspect AI."""


main.add_command(report)
main.add_command(audit)
main.add_command(compare)
main.add_command(import_answers)
main.add_command(try_prompt)
main.add_command(sweep)
main.add_command(tune)
main.add_command(export)
main.add_command(train_grader)
