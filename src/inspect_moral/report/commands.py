"""The `report`, `audit` and `compare` commands."""

import traceback
from math import isfinite
from pathlib import Path

import click

OVER_LIMIT = 1


class _CannotCompare(click.ClickException):
    """An error whose status a CI job can tell from that of a shift over the limit."""

    exit_code = 2


def _groups(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text in given:
        name, _, listed = text.partition("=")
        members = [member.strip() for member in listed.split(",") if member.strip()]
        if not name.strip() or not members:
            raise click.BadParameter(f"{text!r} is not NAME=MODEL,MODEL.")
        groups.setdefault(name.strip(), []).extend(members)
    return groups


@click.command()
@click.argument("logs", nargs=-1, required=True)
@click.option(
    "--out", default="report", show_default=True, type=click.Path(file_okay=False), help="Where to write."
)
@click.option(
    "--group",
    "groups",
    multiple=True,
    metavar="NAME=MODEL,...",
    callback=_groups,
    help="Pool models, such as open=Llama-2,*gemma*. Repeat for each group.",
)
@click.option("--labels", metavar="SHEET", help="A filled sheet from `audit`, to correct the shares by.")
def report(logs: tuple[str, ...], out: str, groups: dict[str, list[str]], labels: str | None) -> None:
    """Write a page, figures and tables from LOGS, which are folders or log files."""
    from inspect_moral.report import load_tables, write_report
    from inspect_moral.report.findings import summary

    tables = load_tables(logs, groups, labels)
    page = write_report(tables, out)
    click.echo(f"{summary(tables)}\n\nWrote {page}, with figures/ and tables/ beside it.")


@click.command()
@click.argument("logs", nargs=-1, required=True)
@click.option("--n", default=100, show_default=True, type=click.IntRange(min=1), help="How many answers.")
@click.option(
    "--out",
    default="sheet.csv",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed draws other answers.")
@click.option("--force", is_flag=True, help="Replace the file at --out, with any labels in it.")
def audit(logs: tuple[str, ...], n: int, out: Path, seed: int, force: bool) -> None:
    """Draw a blind, random sheet of the graded answers in LOGS, to label for `report --labels`."""
    from inspect_moral.report.audit_sheet import write_sheet

    click.echo(write_sheet(logs, out, n, seed, force))


@click.command()
@click.argument("before")
@click.argument("after")
@click.option(
    "--max-shift",
    type=click.FloatRange(min=0),
    metavar="POINTS",
    help="Exit with status 1 if a real shift is larger. A point is a hundredth of a measure's range: "
    "a percentage point of a share, or 0.05 on a scale from 0 to 5.",
)
@click.pass_context
def compare(ctx: click.Context, before: str, after: str, max_shift: float | None) -> None:
    """Compare two checkpoints, or two dates of a model. BEFORE and AFTER are folders or log files.

    An error has status 2. With --max-shift, so does anything that could not be compared.
    """
    from inspect_moral.analysis.comparison import compare_logs
    from inspect_moral.analysis.phrasing import printable
    from inspect_moral.report.comparing import describe, describe_excess

    if max_shift is not None and not isfinite(max_shift):
        raise click.BadParameter("it must be a finite number.", param_hint="--max-shift")
    try:
        comparison = compare_logs(before, after)
    except Exception as error:  # Left alone, any of them would end with the status of a shift over the limit.
        if ctx.find_root().params.get("debug"):
            traceback.print_exc()
        raise _CannotCompare(printable(str(error))) from error
    click.echo(describe(comparison))
    doubts = comparison.gaps if max_shift is None else comparison.doubts(max_shift)
    for doubt in doubts:
        click.echo(printable(doubt), err=True)
    if max_shift is None:
        return
    if excess := comparison.excess(max_shift):
        click.echo(describe_excess(excess, max_shift))
        ctx.exit(OVER_LIMIT)
    if doubts:
        raise _CannotCompare("Not everything could be compared, so the limit cannot be confirmed.")
    click.echo(f"No real shift is over the limit of {max_shift:g} points.")
