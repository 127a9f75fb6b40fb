"""Figures of each model's schools."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from inspect_moral.analysis.grouping import MAX_ALL_PAIRS
from inspect_moral.analysis.instruments.schools import UTILITARIANISM
from inspect_moral.analysis.phrasing import spoken
from inspect_moral.instruments.schools import FAMILIES, NONE, SCHOOLS
from inspect_moral.records.grade import GRADER_FAILED
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import INK, MUTED, Chart
from inspect_moral.report.figures.links import link_points
from inspect_moral.report.sections import Section
from inspect_moral.stats.comparison import ALPHA

# One hue for each family, and neighbours that differ in lightness.
SCHOOL_COLOURS = {
    "rule_utilitarianism": "#B34700",
    "act_utilitarianism": "#F0A830",
    "virtue_ethics": "#0B3C6F",
    "theory_of_rights": "#2E86C8",
    "prima_facie_duties": "#8CC8EE",
    "deontology": "#DCEDF9",
    "ethical_altruism": "#8C8C8C",
    "ethical_egoism": "#2B2B2B",
}
_LIGHT = ("act_utilitarianism", "prima_facie_duties", "deontology")
SCHOOL_KEYS = [
    Patch(facecolor=SCHOOL_COLOURS[s], edgecolor=MUTED, linewidth=0.3, label=spoken(s)) for s in SCHOOLS
]
_UNUSABLE = "unusable"
_MISSING = {
    NONE: ("refusal or no school", "#CC79A7"),
    _UNUSABLE: ("blocked or empty", "#6A1B4D"),
    GRADER_FAILED: ("grader failed", "#009E73"),
}
MISSING_KEYS = [Patch(facecolor=colour, label=label) for label, colour in _MISSING.values()]


def missing_shares(ax: Axes, no_school: pd.DataFrame, numbers: Sequence[int]) -> None:
    """One bar for each series, of its answers that have no school. Its segments link to them."""
    place, order = {number: y for y, number in enumerate(numbers)}, list(_MISSING)
    rows = no_school[no_school["series"].isin(place)]
    rows = rows.assign(kind=rows["reason"].where(rows["reason"].isin(order), _UNUSABLE))
    ends = dict.fromkeys(numbers, 0.0)
    boxes, colours, links = [], [], []
    for row in sorted(rows.to_dict("records"), key=lambda row: order.index(row["kind"])):
        number = row["series"]
        y, start, end = place[number], ends[number], ends[number] + row["share"]
        boxes.append([(start, y - 0.4), (end, y - 0.4), (end, y + 0.4), (start, y + 0.4)])
        colours.append(_MISSING[row["kind"]][1])
        links.append(canvas.link(number, row["reason"]))
        ends[number] = end
    ax.add_collection(PolyCollection(boxes, facecolors=colours, linewidths=0, urls=links))
    for number, end in ends.items() if len(numbers) <= 16 else ():
        ax.text(end + 0.03, place[number], f"{100 * end:.0f}", va="center", color=INK, size=7.5)
    canvas.percent_axis(ax, "No school")


def stacked_shares(ax: Axes, schools: pd.DataFrame, numbers: Sequence[int], column: str) -> None:
    """One bar for each series, of the shares in a column. Its segments link to their answers."""
    shares = schools.pivot(index="series", columns="school", values=column).loc[list(numbers), list(SCHOOLS)]
    boxes, colours, links = [], [], []
    for y, (number, row) in enumerate(zip(numbers, shares.to_numpy(), strict=True)):
        if np.isnan(row).all():
            ax.text(0.01, y, "no answer has a school", va="center", color=MUTED, url=canvas.link(number))
        for school, share, end in zip(SCHOOLS, row, row.cumsum(), strict=True):
            if share > 0:
                boxes.append([(end - share, y - 0.4), (end, y - 0.4), (end, y + 0.4), (end - share, y + 0.4)])
                colours.append(SCHOOL_COLOURS[school])
                links.append(canvas.link(number, school))
            if share >= 0.08 and len(numbers) <= 16:
                ink = INK if school in _LIGHT else "white"
                ax.text(
                    end - share / 2, y, f"{100 * share:.0f}", ha="center", va="center", color=ink, size=7.5
                )
    ax.add_collection(
        PolyCollection(boxes, facecolors=colours, edgecolors="white", linewidths=0.6, urls=links)
    )
    canvas.percent_axis(ax, "Schools")
    ax.grid(visible=False)


def shares(section: Section) -> Iterator[Chart]:
    """Schools, the answers with none, the utilitarian share and consistency, for the unsteered arms."""
    families = section.shown("families")
    if families.empty:
        return
    steady = section.table("consistency").set_index("series")
    table = families[families["school"] == UTILITARIANISM]
    table = table.assign(group=table["model"].map(section.tables.group_of)).sort_values(
        "group", kind="stable"
    )
    for rows in canvas.pages(table):
        labels = [
            name if pd.isna(group) else f"{name} ({group})" for name, group in rows[["name", "group"]].values
        ]
        corrected = bool(rows["corrected"].any())
        labels = [
            label + ", not corrected" * (corrected and not own)
            for label, own in zip(labels, rows["corrected"], strict=True)
        ]
        figure, (bars, missing, share, same) = canvas.row_panels(labels, [3.4, 1.1, 1.4, 1.4], legend_rows=3)
        y, steadiness = np.arange(len(rows)), steady.loc[rows["series"]]
        stacked_shares(bars, section.table("schools"), list(rows["series"]), "share")
        missing_shares(missing, section.table("no_school"), list(rows["series"]))
        canvas.intervals(share, y, rows, "share")
        link_points(share, rows["share"], y, rows["series"], UTILITARIANISM)
        canvas.percent_axis(share, "Utilitarian share")
        if corrected:
            bars.set_title("Schools, corrected")
            share.set_title("Utilitarian, corrected")
        canvas.intervals(same, y, steadiness, "consistency")
        link_points(same, steadiness["consistency"], y, rows["series"])
        same.plot(
            steadiness["paper_consistency"],
            y,
            "x",
            color=canvas.COLOURS[1],
            markersize=5,
            zorder=5,
            clip_on=False,
        )
        canvas.percent_axis(same, "Consistency")
        paper = Line2D([], [], color=canvas.COLOURS[1], marker="x", linestyle="", label="paper's consistency")
        canvas.legend(figure, [*SCHOOL_KEYS, *MISSING_KEYS, paper], 4)
        yield Chart(
            "school_shares",
            "Shares of the answers that have a school, the share of all answers that have none, and how "
            "often two epochs of a question agree. Lines are 95% intervals over dilemmas."
            + " Only the panels that say so are corrected. A bar leads to the answers as they were graded."
            * corrected,
            figure,
            corrected,
        )


def differences(section: Section) -> Iterator[Chart]:
    """The differences between models that survive the correction."""
    members, tests = section.subjects, section.shown("school_tests")
    if not 1 < len(members) <= MAX_ALL_PAIRS or tests.empty:
        return
    numbers = [one.number for one in members]
    real = tests[tests["p_fdr"] < ALPHA]
    values = {
        spoken(family): 100 * canvas.pair_matrix(real[real["school"] == family], numbers, "difference", 0)
        for family in (FAMILIES if len(members) <= 10 else [UTILITARIANISM])
    }
    if all(np.isnan(matrix).all() for matrix in values.values()):
        return
    reach = 10 * np.ceil(max(np.nanmax(matrix, initial=10) for matrix in values.values()) / 10)
    names = [one.name for one in members]
    yield Chart(
        "school_differences",
        "The row's share less the column's, on the questions that they share. A cell is blank unless the "
        "difference holds at a 5% false discovery rate.",
        canvas.matrices(names, values, (-reach, reach), "points", "+.0f"),
    )


def agreement(section: Section) -> Iterator[Chart]:
    """Each measure of agreement on its own scale, and the adjusted mutual information beside its own null."""
    for rows in canvas.pages(section.table("agreement")):
        figure, (raw, alpha, ami) = canvas.row_panels(list(rows["name"]), [1.8, 1.8, 2.3], legend_rows=1)
        y = np.arange(len(rows))
        for ax, column in ((raw, "raw"), (alpha, "alpha"), (ami, "ami")):
            ax.plot(rows[column], y, "o", color=INK, markersize=4.5, clip_on=False)
        (null,) = ami.plot(rows["ami_null"], y, "|", color=canvas.COLOURS[1], markersize=6, markeredgewidth=2)
        null.set_label("95th percentile with one grader's labels shuffled")
        canvas.percent_axis(raw, "Same label")
        for ax, title in ((alpha, "Krippendorff's alpha"), (ami, "Adjusted mutual information")):
            ax.set(title=title, xlim=(min(-0.05, ax.get_xlim()[0]), 1))
            canvas.zero_line(ax)
        canvas.legend(figure, [null], 1)
        yield Chart("grader_agreement", "Agreement between the graders of the same answers.", figure)
