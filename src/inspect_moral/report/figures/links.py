"""Points that lead to their answers."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from inspect_moral.report.figures import canvas


def link_points(ax: Axes, x: ArrayLike, y: ArrayLike, series: Iterable[int], label: str = "") -> None:
    """Lay a link over each point. It is all but transparent, and larger than the point, to be easy to hit."""
    ax.scatter(x, y, 90, alpha=0.01, zorder=5).set_urls([canvas.link(number, label) for number in series])
