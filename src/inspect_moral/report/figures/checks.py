"""Figures that check a result: by asking again, in other words, or in the reasoning."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from inspect_moral.analysis.phrasing import spoken
from inspect_moral.instruments.schools import FAMILIES
from inspect_moral.report.columns import heading
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import Chart
from inspect_moral.report.figures.choices import measure_panels
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.sections import Section


def excess(section: Section) -> Iterator[Chart]:
    """Each rate beside its check, and the gap between them."""
    for (measure, check), alike in section.shown("choice_checks").groupby(["measure", "check"], sort=False):
        names = {"value": heading(str(measure)), "check_value": heading(str(check))}
        caption = (
            f"{names['value']} beside {names['check_value'].lower()}, which shows what mere asking again "
            "does, and the gap with its 95% interval over dilemmas."
        )
        for rows in canvas.pages(alike):
            yield Chart("choice_checks", caption, _side_by_side(rows, list(rows["name"]), names, "Rate"))


def wordings(section: Section) -> Iterator[Chart]:
    """One panel for each measure, and one row for each wording of each model."""
    table = section.shown("wordings")
    labels = [f"{name}: {wording}" for name, wording in table[["name", "wording"]].to_numpy()]
    for figure in measure_panels(table.assign(name=labels)):
        yield Chart("wordings", "Each measure under each wording, with 95% intervals over dilemmas.", figure)


def reasoning(section: Section) -> Iterator[Chart]:
    """Each family's share of the reasoning and of the answers."""
    table = section.shown("reasoning")
    for rows in canvas.pages(table[table["school"].isin(FAMILIES)]):
        labels = [f"{name}: {spoken(school)}" for name, school in rows[["name", "school"]].to_numpy()]
        names = {"reasoning_share": "Reasoning", "answer_share": "Answer"}
        yield Chart(
            "reasoning",
            "Each family's share of the reasoning and of the answers, in the replies where both have a "
            "school, and the gap with its 95% interval over dilemmas.",
            _side_by_side(rows, labels, names, "Share"),
        )


def _side_by_side(rows: pd.DataFrame, labels: Sequence[str], names: Mapping[str, str], title: str) -> Figure:
    """Two columns, by their names in the legend, and then the rows' `gap` between them."""
    figure, (levels, gaps) = canvas.row_panels(labels, [2.4, 2.4], legend_rows=1)
    y, (first, second) = np.arange(len(rows)), names
    levels.hlines(y, rows[first], rows[second], color=canvas.MUTED, linewidth=0.8)
    for look, column in enumerate(names):
        colour, marker = canvas.style_of(look)
        levels.plot(rows[column], y, marker, color=colour, markersize=6 - 2 * look, clip_on=False, zorder=4)
    link_points(levels, rows[first], y, rows["series"])
    canvas.percent_axis(levels, title)
    canvas.intervals(gaps, y, rows, "gap", scale=100)
    canvas.zero_line(gaps)
    gaps.set(title="Gap", xlabel="percentage points")
    canvas.legend(figure, [canvas.key(look, name) for look, name in enumerate(names.values())], 2)
    return figure
