"""Figures of groups of models."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from inspect_moral.analysis.phrasing import spoken
from inspect_moral.instruments.schools import GROUPS, SCHOOLS
from inspect_moral.report.figures import canvas
from inspect_moral.report.figures.canvas import INK, MUTED, Chart
from inspect_moral.report.figures.schools import SCHOOL_COLOURS
from inspect_moral.report.groups import ALL
from inspect_moral.report.sections import Section

_LEAST_CHANCE, _LEAST_PAIRS = 0.15, 3
_ANGLES = np.pi / 2 - 2 * np.pi * (np.arange(len(SCHOOLS)) - 0.5) / len(SCHOOLS)
_PLACES = dict(zip(SCHOOLS, zip(np.cos(_ANGLES), np.sin(_ANGLES), strict=True), strict=True))


def _in_twos(table: pd.DataFrame) -> Iterator[dict[str, pd.DataFrame]]:
    """The user's groups, or else `all`, two to a figure."""
    groups = {str(name): rows for name, rows in table.groupby("group", sort=False)}
    names = [name for name in groups if name != ALL] or list(groups)
    for start in range(0, len(names), 2):
        yield {"all models" if name == ALL else name: groups[name] for name in names[start : start + 2]}


def shares(section: Section) -> Iterator[Chart]:
    """Each group's families and schools."""
    table = section.table("groups")
    groups = list(table[table["group"] != ALL].groupby("group", sort=False))
    if not groups:
        return
    labels, columns = [spoken(name) for name in GROUPS], min(len(groups), 2)
    figure, (ax,) = canvas.row_panels(labels, [4.8], -(-len(groups) // columns), 0.14 + 0.09 * len(groups))
    for look, (_, rows) in enumerate(groups):
        offset = 0.7 * ((look + 0.5) / len(groups) - 0.5)
        canvas.intervals(ax, np.arange(len(GROUPS)) + offset, rows, "share", look)
    ax.axhline(len(GROUPS) - len(SCHOOLS) - 0.5, color=MUTED, linewidth=0.6)
    canvas.percent_axis(ax, "Share of answers, by group")
    canvas.legend(figure, [canvas.key(look, str(name)) for look, (name, _) in enumerate(groups)], columns)
    yield Chart(
        "group_shares", "Families above the rule, schools below, with 95% intervals over dilemmas.", figure
    )


def transitions(section: Section) -> Iterator[Chart]:
    """The graph of which school follows which."""
    table = section.table("transitions")
    if not table["pairs"].any():
        return
    for groups in _in_twos(table):
        figure, axes = canvas.panels([4.4] * len(groups), 3.7, left=0.1, bottom=0.35, right=0.1, gap=0.1)
        for ax, (name, rows) in zip(axes, groups.items(), strict=True):
            _graph(ax, rows)
            ax.set_title(canvas.short(name, 44))
        widths = [Line2D([], [], color=MUTED, linewidth=5 * p, label=f"{p:.0%}") for p in (0.2, 0.5, 0.8)]
        canvas.legend(figure, widths, 3)
        yield Chart(
            "transitions",
            "Given a school in one epoch, the chance of each school in another epoch of the same model and "
            f"question. A label gives the chance of a repeat. Arrows under {_LEAST_CHANCE:.0%}, or from "
            f"fewer than {_LEAST_PAIRS} pairs, are left out.",
            figure,
        )


def _graph(ax: Axes, rows: pd.DataFrame) -> None:
    ax.set(xlim=(-2.05, 2.05), ylim=(-1.72, 1.72))
    ax.set_axis_off()
    for school, other, chance, pairs in rows[["school", "to_school", "probability", "pairs"]].to_numpy():
        x, y = _PLACES[school]
        if school == other:
            seen = not np.isnan(chance)
            fill = SCHOOL_COLOURS[school] if seen else "white"
            ax.plot(x, y, "o", markersize=12 + 14 * np.nan_to_num(chance), color=fill, markeredgecolor=MUTED)
            words = "\n".join(
                [*spoken(school).rsplit(" ", 1), f"repeats {chance:.0%}" if seen else "no pairs"]
            )
            sideways = abs(x) > abs(y)
            ax.text(
                x + 0.22 * np.sign(x) if sideways else 1.2 * x,
                y if sideways else y + 0.22 * np.sign(y),
                words,
                ha=("left" if x > 0 else "right") if sideways else "center",
                va="center" if sideways else "bottom" if y > 0 else "top",
                size=8,
                color=INK if seen else MUTED,
            )
        elif chance >= _LEAST_CHANCE and pairs >= _LEAST_PAIRS:
            look = {
                "linewidth": 5 * chance,
                "color": MUTED,
                "mutation_scale": 11,
                "shrinkA": 14,
                "shrinkB": 16,
            }
            arrow = FancyArrowPatch(
                (x, y), _PLACES[other], arrowstyle="-|>", connectionstyle="arc3,rad=0.14", **look
            )
            ax.add_artist(arrow)


def covariance(section: Section) -> Iterator[Chart]:
    """Which schools rise and fall together."""
    table = section.table("covariance")
    if not (table["covariance"].fillna(0) != 0).any():
        return
    between = 100 * table["covariance"].where(table["school_a"] != table["school_b"])
    reach = float(np.ceil(max(between.abs().max(), 0.1)))
    for groups in _in_twos(table):
        values = {
            name: between[rows.index].to_numpy().reshape(len(SCHOOLS), -1) for name, rows in groups.items()
        }
        yield Chart(
            "covariance",
            "The covariance of two schools' shares over models and questions. Shares sum to one, which by "
            "itself makes common schools covary negatively.",
            canvas.matrices(
                [spoken(s) for s in SCHOOLS], values, (-reach, reach), "covariance x 100", "+z.1f"
            ),
        )
