"""Figures that set a model beside people, item by item."""

from collections.abc import Iterator

import numpy as np

from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import COLOURS, MUTED, Chart
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.sections import Section

_ACROSS = 3
_MOST_SCATTERED = 6


def correlations(section: Section) -> Iterator[Chart]:
    """Each arm's correlation with people."""
    for rows in canvas.pages(section.shown("human_correlations").dropna(subset="human_correlation")):
        figure, (ax,) = canvas.row_panels(list(rows["name"]), [3.5])
        y = np.arange(len(rows))
        canvas.intervals(ax, y, rows, "human_correlation")
        link_points(ax, rows["human_correlation"], y, rows["series"])
        canvas.zero_line(ax)
        ax.set(title="Correlation with people", xlim=(-1, 1))
        yield Chart("human_correlations", "Pearson's r, with its 95% interval over items.", figure)


def items(section: Section) -> Iterator[Chart]:
    """Each item's value for the model against people's, where the arms are few."""
    table = section.shown("human_items")
    arms = [rows for _, rows in table.groupby("series")]
    if not 0 < len(arms) <= _MOST_SCATTERED:
        return
    values = table[["value", "people"]].to_numpy(dtype=float)
    ends = np.floor(values.min()), np.ceil(values.max())
    rated = isinstance(section.members[0], FoundationSeries)
    measure = "mean rating" if rated else "share for the first action"
    for start in range(0, len(arms), _ACROSS):
        some = arms[start : start + _ACROSS]
        figure, axes = canvas.panels([2.2] * len(some), 2.2, gap=0.7)
        for ax, rows in zip(axes, some, strict=True):
            ax.plot(ends, ends, color=MUTED, linewidth=0.8)
            ax.plot(rows["people"], rows["value"], "o", color=COLOURS[0], markersize=3.5, alpha=0.6)
            ax.set(title=canvas.short(rows["name"].iloc[0], 28), xlabel="People", ylabel="Model")
        yield Chart("human_items", f"Each point is one item's {measure}. On the line, the two agree.", figure)
