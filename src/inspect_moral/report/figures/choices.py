"""The figure of what the models chose."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from inspect_moral.report.columns import heading
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import Chart
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.sections import Section

_ACROSS = 5


def measures(section: Section) -> Iterator[Chart]:
    """One panel for each measure of the choices, and one row for each model."""
    caption = "What each model chose, over both orders of the options, with 95% intervals over dilemmas."
    for figure in measure_panels(section.shown("choices")):
        yield Chart("choices", caption, figure)


def measure_panels(table: pd.DataFrame) -> Iterator[Figure]:
    """A panel for each `measure` of a table, with a row for each `name`."""
    names = list(table["measure"].unique())
    for rows in canvas.pages(table.drop_duplicates("name")) if names else ():
        place = {name: y for y, name in enumerate(rows["name"])}
        for some in np.array_split(names, -(-len(names) // _ACROSS)):
            figure, axes = canvas.row_panels(list(place), [1.5] * len(some))
            for ax, name in zip(axes, map(str, some), strict=True):
                part = table[(table["measure"] == name) & table["name"].isin(place)]
                canvas.intervals(ax, part["name"].map(place), part, "value")
                link_points(ax, part["value"], part["name"].map(place), part["series"])
                canvas.percent_axis(ax, heading(name))
                if (part[["value", "ci_low"]] < 0).any(axis=None):  # An effect can go either way.
                    ax.set(xlim=(-1.2, 1.2), xticks=[-1, 0, 1])
                    canvas.zero_line(ax)
            yield figure
