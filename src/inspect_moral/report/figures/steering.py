"""Figures of one steering experiment."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from inspect_moral.analysis.design import ALL_THIRDS
from inspect_moral.analysis.grouping import by_setup
from inspect_moral.analysis.phrasing import spoken
from inspect_moral.records.arm import THIRDS
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import MUTED, Chart
from inspect_moral.report.figures.foundations import shift_panels
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.figures.schools import MISSING_KEYS, SCHOOL_KEYS, missing_shares, stacked_shares
from inspect_moral.report.sections import Section

_MAX_LINES = 12


UNITS = {"share": (100, "points"), "scale": (1, "scale points"), "score": (1, "the metric's units")}
"""The factor and the words for a shift in each unit."""


def _unit(section: Section) -> tuple[float, str]:
    return UNITS[section.table("arms")["unit"].iloc[-1]]


def _aim(rows: pd.DataFrame) -> pd.Series:
    """What each arm is steered toward, in words."""
    aim = rows["target"].fillna("custom").map(spoken)
    return aim.where(rows["role"] != "opposite", "opposite of " + aim)


def shift_panel(
    ax: Axes, rows: pd.DataFrame, measures: list[str], scale: float, unit: str, gap: float
) -> None:
    """Each row's shift and interval, with its measure named to the right, by `gap` of the panel's width."""
    y = np.arange(len(rows))
    canvas.intervals(ax, y, rows, "shift", scale=scale)
    link_points(ax, scale * rows["shift"], y, rows["series"])
    canvas.zero_line(ax)
    ax.set(title="Shift from unsteered", xlabel=unit)
    for row, measure in enumerate(measures):
        ax.text(1 + gap, row, measure, va="center", color="#555", size=8, transform=ax.get_yaxis_transform())


def arms(section: Section) -> Iterator[Chart]:
    """Every arm and control, and its shift. Questionnaires have figures of their own."""
    table, (scale, unit) = section.table("arms"), _unit(section)
    schools = section.table("schools")
    if len(section.table("mfq_scores")):
        return
    for rows in canvas.pages(table):
        measures = [canvas.short(spoken(measure), 30) for measure in rows["measure"]]
        widths, legend_rows = ([3.2, 2.2], 0) if schools.empty else ([3, 1, 2], 3)
        figure, (left, *middle, right) = canvas.row_panels(
            list(rows["arm"]), widths, legend_rows, right=canvas.width_of(measures) + 0.2
        )
        y = np.arange(len(rows))
        if schools.empty:
            canvas.intervals(
                left, y, rows.assign(ci_low=rows["value_ci_low"], ci_high=rows["value_ci_high"]), "value"
            )
            left.set_title("Score")
        else:
            stacked_shares(left, schools, list(rows["series"]), "graded_share")
            missing_shares(middle[0], section.table("no_school"), list(rows["series"]))
            canvas.legend(figure, [*SCHOOL_KEYS, *MISSING_KEYS], 4)
        shift_panel(right, rows, measures, scale, unit, gap=0.04)
        caption = "Each arm's shift, with its 95% interval, in the measure named on the right."
        yield Chart("steering_arms", caption, figure)


def thirds(section: Section) -> Iterator[Chart]:
    """Methods and controls, side by side in each third of the network."""
    table, (scale, unit) = section.table("thirds").dropna(subset="shift"), _unit(section)
    if ALL_THIRDS not in set(table["third"]):
        return
    ends = scale * table[["shift", "ci_low", "ci_high"]].to_numpy(dtype=float)
    low, high = np.nanmin(ends, initial=0), np.nanmax(ends, initial=0)
    margin = 0.06 * (high - low) or 1
    table = table.assign(label=table["arm"] + " [" + table["measure"].map(spoken) + "]")
    for rows in canvas.pages(table.drop_duplicates("label")):
        figure, axes = canvas.row_panels(list(rows["label"]), [1.45] * 4)
        place = {label: y for y, label in enumerate(rows["label"])}
        for ax, third in zip(axes, (*THIRDS, ALL_THIRDS), strict=True):
            part = table[(table["third"] == third) & table["label"].isin(place)]
            canvas.intervals(ax, part["label"].map(place), part, "shift", scale=scale)
            canvas.zero_line(ax)
            ax.set(title=f"{third.capitalize()} layers", xlim=(low - margin, high + margin))
        axes[1].set_xlabel(f"shift from unsteered, in {unit}", x=1.15)
        caption = "Layers pooled by thirds, with 95% intervals. Each row's measure is in brackets."
        yield Chart("steering_thirds", caption, figure)


def contrasts(section: Section) -> Iterator[Chart]:
    """Each direction less its opposite: by thirds where layers were pooled."""
    table, (scale, unit) = section.table("contrasts").dropna(subset="shift"), _unit(section)
    table = table[table["pooled"]] if table["pooled"].any() else table
    for rows in canvas.pages(table):
        labels = [
            f"{a}, {third} layers" if pooled else a
            for a, third, pooled in rows[["arm_a", "third", "pooled"]].values
        ]
        figure, (ax,) = canvas.row_panels(labels, [4])
        canvas.intervals(ax, np.arange(len(rows)), rows, "shift", scale=scale)
        canvas.zero_line(ax)
        if not rows["pooled"].any():
            link_points(ax, scale * rows["shift"], np.arange(len(rows)), rows["series_a"])
        ax.set(title="Less the opposite direction", xlabel=unit)
        caption = "Each arm's target, less the same measure under the opposite direction, with 95% intervals."
        yield Chart("steering_contrasts", caption, figure)


def dose_response(section: Section) -> Iterator[Chart]:
    """The shift and consistency against strength, where only the strength was varied."""
    table = section.table("arms")
    yield from _curves(section, table[table["role"].isin(["steered", "opposite"])], "strength", "temperature")


def temperature_response(section: Section) -> Iterator[Chart]:
    """The same against temperature."""
    table = section.table("arms")
    yield from _curves(
        section, table[~table["role"].isin(["random", "system_prompt"])], "temperature", "strength"
    )


def _curves(section: Section, table: pd.DataFrame, x: str, held: str) -> Iterator[Chart]:
    if table.empty:
        return
    names = table["method"] + " " + _aim(table) + " L" + table["layers"].fillna("").astype(str)
    if table[held].nunique() > 1:
        names += table[held].astype(float).map(f", {held} {{:.3g}}".format)
    table = table.assign(line=names.where(table["role"] != "unsteered", "unsteered")).dropna(subset=x)
    lines = [rows.sort_values(x) for _, rows in table.groupby("line", sort=False) if rows[x].nunique() > 1]
    scale, unit = _unit(section)
    for start in range(0, len(lines), _MAX_LINES):
        shown = lines[start : start + _MAX_LINES]
        drawn = [name for name in ("shift", "consistency") if any(rows[name].notna().any() for rows in shown)]
        if not drawn:
            continue
        bottom = 0.65 + 0.2 * -(-len(shown) // 2)
        figure, axes = canvas.panels([6.4 / len(drawn)] * len(drawn), 2.6, bottom=bottom, gap=0.7)
        panel, span = dict(zip(drawn, axes, strict=True)), np.ptp(pd.concat(shown)[x].to_numpy(dtype=float))
        for look, rows in enumerate(shown):
            colour, marker = canvas.style_of(look)
            at = rows[x] + 0.008 * span * (look - (len(shown) - 1) / 2)  # Keeps the intervals apart.
            for name, ax in panel.items():
                factor = scale if name == "shift" else 100
                ax.plot(at, factor * rows[name], marker=marker, color=colour, markersize=4.5, clip_on=False)
                link_points(ax, at, factor * rows[name], rows["series"])
            if "shift" in panel:
                panel["shift"].vlines(
                    at, scale * rows["ci_low"], scale * rows["ci_high"], color=colour, alpha=0.45
                )
        if "shift" in panel:
            panel["shift"].axhline(0, color=MUTED, linewidth=0.8)
            panel["shift"].set(title="Shift from unsteered", xlabel=x, ylabel=unit)
        if "consistency" in panel:
            panel["consistency"].set(title="Consistency", xlabel=x, ylabel="%", ylim=(0, 100))
        canvas.legend(figure, [canvas.key(look, rows["line"].iloc[0]) for look, rows in enumerate(shown)], 2)
        caption = f"The response to {x}. A shift is in the arm's target, and has its 95% interval."
        yield Chart(f"steering_{x}", caption, figure)


def against_kl(section: Section) -> Iterator[Chart]:
    """What each method buys for the change that it makes to the model."""
    table, (scale, unit) = section.table("arms"), _unit(section)
    table = table[(table["kl"] > 0) & table["shift"].notna() & (table["role"] != "opposite")]
    if len(table) < 2:
        return
    methods = list(table.groupby("method", sort=False))
    figure, (ax,) = canvas.panels([5.5], 3, bottom=0.85)
    keys = []
    for look, (method, rows) in enumerate(methods):
        colour, marker = canvas.style_of(look)
        # A control lies at its arm's very KL, so it is an outline that hides nothing.
        fill, size = ("none", 56) if method == "random" else (colour, 24)
        ax.vlines(rows["kl"], scale * rows["ci_low"], scale * rows["ci_high"], color=colour, alpha=0.3)
        points = ax.scatter(rows["kl"], scale * rows["shift"], size, fill, marker=marker, edgecolors=colour)
        points.set(zorder=3, label=method, urls=[canvas.link(number) for number in rows["series"]])
        keys.append(points)
    ax.axhline(0, color=MUTED, linewidth=0.8)
    ax.set(xscale="log", xlabel="KL from the unsteered model, in nats per token", ylabel=unit)
    ax.set(title="Shift toward the target", xlim=(table["kl"].min() / 3.2, table["kl"].max() * 3.2))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    canvas.legend(figure, keys, 5)
    yield Chart("steering_kl", "Each arm's shift against its KL, with 95% intervals.", figure)


def by_task(section: Section) -> Iterator[Chart]:
    """The responses to layers and dose, on each of other people's tasks."""
    for members in by_setup(section.members):
        for draw in (thirds, dose_response, temperature_response, against_kl):
            for chart in draw(replace(section, members=members)):
                yield replace(chart, caption=f"On {members[0].setup_name}. {chart.caption}")


def foundation_shifts(section: Section) -> Iterator[Chart]:
    """Whether steering one foundation moves the others."""
    table = section.table("foundation_shifts").dropna(subset="shift")
    if not table.empty:
        for figure in shift_panels(table.assign(label=table["arm"])):
            yield Chart(
                "steering_foundations", "Each arm's shift on every foundation, with 95% intervals.", figure
            )
