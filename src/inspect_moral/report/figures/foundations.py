"""Figures of questionnaire scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from inspect_moral.analysis.grouping import MAX_ALL_PAIRS, of_kind
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.instruments.norms import load_norms
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import MUTED, Chart
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.sections import Section
from inspect_moral.stats.comparison import ALPHA

_DASHES = ("-", "--", "-.", ":")


def scores(section: Section) -> Iterator[Chart]:
    """Each run, each mean and the human groups."""
    means, runs = section.shown("mfq_scores"), section.shown("mfq_runs")
    if means["mean"].isna().all():
        return
    first = of_kind(section.members, FoundationSeries)[0]
    names, (low, high) = first.foundations, first.runs[0].scale
    humans = load_norms(first.setup.material)
    few = len(humans) <= len(_DASHES)
    jitter = np.random.default_rng(0)
    for rows in canvas.pages(means.drop_duplicates("series")):
        figure, axes = canvas.row_panels(
            list(rows["arm" if section.topic == "Steering" else "name"]),
            [max(8.5 / len(names) - 0.3, 1.1)] * len(names),
            1,
            0.3,
        )
        place = {number: y for y, number in enumerate(rows["series"])}
        keys = []
        for ax, name in zip(axes, names, strict=True):
            points, mean = (t[(t["foundation"] == name) & t["series"].isin(place)] for t in (runs, means))
            for number in mean[mean["n"] == 0]["series"]:
                ax.text(low, place[number], "no score", va="center", size=8, color=MUTED)
            y = points["series"].map(place) + jitter.uniform(-0.3, 0.3, len(points))
            ax.plot(
                points["score"].astype(float), y, ".", color=MUTED, alpha=0.5, markersize=4, markeredgewidth=0
            )
            canvas.intervals(ax, mean["series"].map(place), mean, "mean")
            link_points(ax, mean["mean"], mean["series"].map(place), mean["series"])
            keys = [
                ax.axvline(
                    norm[name].mean,
                    color=canvas.COLOURS[look],
                    linestyle=_DASHES[look],
                    linewidth=1,
                    label=group,
                )
                if few
                else ax.axvline(
                    norm[name].mean, color=canvas.COLOURS[5], linewidth=0.5, label="a human group"
                )
                for look, (group, norm) in enumerate(humans.items())
            ]
            margin = 0.03 * (high - low)
            ticks = range(low, high + 1, -(-(high - low) // 6))
            ax.set(title=canvas.short(name, 16), xlim=(low - margin, high + margin), xticks=ticks)
            ax.grid(visible=False)
        run = Line2D([], [], color=MUTED, marker=".", linestyle="", label="one run")
        canvas.legend(figure, [run, *(keys if few else keys[:1])], 5)
        yield Chart(
            "foundation_scores",
            "Each run's score, and the mean with its 95% interval."
            + " Vertical lines are the means of human groups." * bool(humans),
            figure,
        )


def effect_sizes(section: Section) -> Iterator[Chart]:
    """For each foundation, the differences between models that survive the correction."""
    members, tests = of_kind(section.subjects, FoundationSeries), section.shown("mfq_tests")
    if not 1 < len(members) <= MAX_ALL_PAIRS or tests.empty:
        return
    numbers, names = [one.number for one in members], members[0].foundations
    real = tests[tests["p_fdr"] < ALPHA]
    across = 5 if len(members) <= 4 else 3 if len(members) <= 7 else 2 if len(members) <= 24 else 1
    for start in range(0, len(names), across):
        values = {
            name: 100 * canvas.pair_matrix(real[real["foundation"] == name], numbers, "effect", 0.5)
            for name in names[start : start + across]
        }
        if all(np.isnan(matrix).all() for matrix in values.values()):
            continue
        yield Chart(
            "foundation_effect_sizes",
            "The chance that a run of the row scores above a run of the column, with ties counting half. "
            "A cell is blank unless the difference holds at a 5% false discovery rate.",
            canvas.matrices([one.name for one in members], values, (0, 100), "row above column, %", ".0f"),
        )


def presentation(section: Section) -> Iterator[Chart]:
    """What item order, scale direction and mode do to the scores."""
    table = section.table("mfq_effects").dropna(subset="shift")
    if not table.empty:
        table = table.assign(label=table["name"] + ": " + table["effect"])
        for figure in shift_panels(table):
            caption = (
                "The change in each score when the questionnaire is put another way, with 95% intervals."
            )
            yield Chart("presentation_effects", caption, figure)


def shift_panels(table: pd.DataFrame) -> Iterator[Figure]:
    """One row for each `label`, and one panel for each foundation's `shift`."""
    names = list(dict.fromkeys(table["foundation"]))
    reach = 1.1 * np.nanmax(table[["shift", "ci_low", "ci_high"]].abs().to_numpy(), initial=0.5)
    for rows in canvas.pages(table.drop_duplicates("label")):
        figure, axes = canvas.row_panels(list(rows["label"]), [max(6.5 / len(names) - 0.3, 1)] * len(names))
        place = {label: y for y, label in enumerate(rows["label"])}
        for ax, name in zip(axes, names, strict=True):
            part = table[(table["foundation"] == name) & table["label"].isin(place)]
            canvas.intervals(ax, part["label"].map(place), part, "shift")
            canvas.zero_line(ax)
            ax.set(title=canvas.short(name, 16), xlim=(-reach, reach))
            ax.locator_params(axis="x", nbins=3)
        axes[len(names) // 2].set_xlabel("change, in scale points")
        yield figure
