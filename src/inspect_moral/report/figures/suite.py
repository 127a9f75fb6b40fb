"""The figure of what steering does to other people's tasks."""

from collections.abc import Iterator

import numpy as np

from inspect_moral.analysis.phrasing import spoken
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import MUTED, Chart
from inspect_moral.report.figures.steering import UNITS, shift_panel
from inspect_moral.report.sections import Section


def shifts(section: Section) -> Iterator[Chart]:
    """Every arm's shift on every task, over the reach of its random controls."""
    table = section.table("suite").dropna(subset="shift")
    for unit, alike in table[table["role"] != "random"].groupby("unit", sort=False):
        scale, words = UNITS[str(unit)]
        for rows in canvas.pages(alike):
            measures = [canvas.short(spoken(measure), 30) for measure in rows["measure"]]
            labels = [f"{task}: {arm}" for task, arm in rows[["task", "arm"]].to_numpy()]
            figure, (ax,) = canvas.row_panels(labels, [4], right=canvas.width_of(measures) + 0.2)
            y, noise = np.arange(len(rows)), scale * rows["random_shift"].to_numpy(dtype=float)
            ax.hlines(y, -noise, noise, color=MUTED, alpha=0.35, linewidth=8)
            shift_panel(ax, rows, measures, scale, words, gap=0.02)
            caption = (
                "Each arm's shift on each task, in the measure named on the right, with its 95% interval."
            )
            bands = " A grey band is the largest shift of its random controls, either way."
            yield Chart("suite", caption + bands * bool(np.isfinite(noise).any()), figure)
