"""What all figures share: style, layout, and the two plots that most of them are made of.

Panels are placed in inches from the measured labels. Matplotlib's layout engines would draw every figure
once more, and squeeze the panels when labels are long.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from inspect_moral.analysis.phrasing import printable

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # Labels hold users' text.
    "svg.fonttype": "none",
    "svg.hashsalt": "inspect-moral",
}
INK, MUTED = "#1a1a1a", "#808080"
# Okabe and Ito's colour-blind-safe palette. Each colour has its own marker, for print in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", INK)
MARKERS = "osD^vPX"
MAX_ROWS = 40
ROW = 0.24
ROW_LABEL = "row label"
"""Marks the texts that name a figure's rows."""

_GAP = 0.4
_MAX_LABEL = 60


@dataclass
class Chart:
    """A figure, its file's stem, and its caption. It is `corrected` if labels corrected its shares."""

    name: str
    caption: str
    figure: Figure
    corrected: bool = False


def short(label: str, limit: int = _MAX_LABEL) -> str:
    """A label on one line. A long one loses its middle, since its ends tell it from its neighbours."""
    label = printable(label)
    return label if len(label) <= limit else f"{label[: limit // 2 - 1]}…{label[-(limit // 2) :]}"


def width_of(labels: Sequence[str]) -> float:
    """The widest label, in inches."""
    font = FontProperties(size=STYLE["font.size"])
    longest = sorted(map(short, labels), key=len)[-6:]
    widths = (text_to_path.get_text_width_height_descent(label, font, False)[0] for label in longest)
    return 1.06 * max(widths, default=0) / 72


def panels(
    widths: Sequence[float],
    height: float,
    left: float = 0.7,
    bottom: float = 0.55,
    top: float = 0.35,
    right: float = 0.3,
    gap: float = _GAP,
) -> tuple[Figure, list[Axes]]:
    """Panels side by side. Every length is in inches."""
    across, up = left + sum(widths) + gap * (len(widths) - 1) + right, bottom + height + top
    figure = Figure(figsize=(across, up))
    starts = left + np.cumsum([0, *widths[:-1]]) + gap * np.arange(len(widths))
    boxes = ((x / across, bottom / up, w / across, height / up) for x, w in zip(starts, widths, strict=True))
    return figure, [figure.add_axes(box) for box in boxes]


def row_panels(
    labels: Sequence[str], widths: Sequence[float], legend_rows: int = 0, row: float = ROW, right: float = 0.3
) -> tuple[Figure, list[Axes]]:
    """Panels that share labelled rows, at y = 0, 1, ... from the top, with room for a legend below."""
    bottom = 0.55 + 0.2 * legend_rows + 0.05 * bool(legend_rows)
    figure, axes = panels(
        widths, row * (len(labels) + 0.4), left=width_of(labels) + 0.3, bottom=bottom, right=right
    )
    for ax in axes:
        ax.set(ylim=(len(labels) - 0.3, -0.7), yticks=[])
        ax.spines["left"].set_visible(False)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        ax.grid(axis="x")
        if len(labels) > 8:  # Bands lead the eye from a label to a far panel.
            bands = [
                [(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in range(1, len(labels), 2)
            ]
            look: dict[str, Any] = {
                "facecolors": "#f4f4f4",
                "linewidths": 0,
                "zorder": 0,
                "transform": ax.get_yaxis_transform(),
            }
            ax.add_collection(PolyCollection(bands, **look), autolim=False)
    label_rows(axes[0], labels)
    return figure, axes


def label_rows(ax: Axes, labels: Sequence[str], offset: float = 0) -> None:
    """Write labels left of a panel. Plain text draws several times faster than ticks."""
    x = -0.1 * ax.figure.dpi / ax.bbox.width
    for y, label in enumerate(labels):
        text = ax.text(x, y + offset, short(label), ha="right", va="center", label=ROW_LABEL)
        text.set_transform(ax.get_yaxis_transform())


def pages(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Split rows evenly over as few figures as keep each readable."""
    if len(rows):
        for part in np.array_split(np.arange(len(rows)), -(-len(rows) // MAX_ROWS)):
            yield rows.iloc[part]


def intervals(
    ax: Axes, y: ArrayLike, rows: pd.DataFrame, value: str, look: int | None = None, scale: float = 1
) -> None:
    """Draw each row's `value` as a point, with a line from `ci_low` to `ci_high`."""
    colour, marker = (INK, "o") if look is None else style_of(look)
    x, low, high = (rows[column].to_numpy(dtype=float) * scale for column in (value, "ci_low", "ci_high"))
    ax.hlines(y, low, high, color=colour, linewidth=1.3, zorder=3)
    ax.plot(x, y, marker, color=colour, markersize=3.8, clip_on=False, zorder=4)


def style_of(look: int) -> tuple[str, str]:
    """The colour and marker of the nth thing in a figure. 49 are distinct."""
    return COLOURS[look % len(COLOURS)], MARKERS[(look + look // len(COLOURS)) % len(MARKERS)]


def key(look: int, label: str) -> Line2D:
    """A legend entry in `style_of`."""
    colour, marker = style_of(look)
    return Line2D([], [], color=colour, marker=marker, markersize=4.5, label=short(label, 44))


def legend(figure: Figure, handles: Sequence[Any], columns: int) -> None:
    """Put a legend along the bottom edge."""
    labels = [handle.get_label() for handle in handles]
    figure.legend(
        handles, labels, loc="lower center", ncols=columns, borderaxespad=0.1, columnspacing=1.4, fontsize=8.5
    )


def percent_axis(ax: Axes, title: str) -> None:
    """Make a panel's x axis run from 0 to 100%."""
    ax.set(xlim=(0, 1), xticks=[0, 0.5, 1], title=title)
    ax.xaxis.set_major_formatter(PercentFormatter(1))


def zero_line(ax: Axes) -> None:
    """Mark no change."""
    ax.axvline(0, color=MUTED, linewidth=0.8)


def matrices(
    names: Sequence[str], values: dict[str, np.ndarray], limits: tuple[float, float], scale: str, style: str
) -> Figure:
    """Square heat maps side by side, by title. NaN is blank. Cells show their value where it fits.

    Args:
        limits: The ends of the colour scale, which is neutral half-way.
        scale: The colour bar's label.
        style: The format of a cell's value.
    """
    n, reach = len(names), width_of(names)
    cell = 0.4 if n <= 10 else 0.17
    side, norm = max(n * cell, 1.3), Normalize(*limits)
    widths = [side] * len(values) + [0.13]
    figure, (*axes, bar) = panels(widths, side, reach + 0.3, reach + 0.25, right=0.9, gap=0.2)
    for ax, (title, matrix) in zip(axes, values.items(), strict=True):
        ax.set(title=short(title, int(side * 11)), xticks=[], yticks=[], facecolor="#f0f0f0")
        ax.pcolormesh(
            np.ma.masked_invalid(matrix), cmap="PuOr_r", norm=norm, edgecolors="white", linewidth=0.5
        )
        ax.invert_yaxis()
        ax.spines[:].set_visible(False)
        for x, name in enumerate(names):
            ax.text(x + 0.5, n * (1 + 0.08 / side), short(name), rotation=90, ha="center", va="top")
        for y, x in np.argwhere(np.isfinite(matrix) & (n <= 10)):
            colour = "white" if abs(norm(matrix[y, x]) - 0.5) > 0.3 else INK
            ax.text(
                x + 0.5, y + 0.5, f"{matrix[y, x]:{style}}", ha="center", va="center", color=colour, size=7.5
            )
    label_rows(axes[0], names, offset=0.5)
    figure.colorbar(
        ScalarMappable(norm, "PuOr_r"), cax=bar, label=scale, ticks=[limits[0], sum(limits) / 2, limits[1]]
    )
    bar.collections[-1].set_rasterized(False)
    return figure


def pair_matrix(tests: pd.DataFrame, numbers: Sequence[int], value: str, centre: float) -> np.ndarray:
    """Row against column, from tests that list each pair once. `centre` is the value for no difference."""
    place = {number: index for index, number in enumerate(numbers)}
    matrix = np.full((len(numbers), len(numbers)), np.nan)
    for a, b, found in zip(tests["series_a"], tests["series_b"], tests[value], strict=True):
        matrix[place[a], place[b]], matrix[place[b], place[a]] = found, 2 * centre - found
    return matrix


def link(series: int, school: str = "") -> str:
    """The page's address for an arm's answers."""
    return f"#answers/{series}/{school}"
