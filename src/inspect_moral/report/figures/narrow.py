"""A figure laid out again for a phone: one panel under another, each with its own row labels."""

from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from inspect_moral.report.figures.canvas import ROW_LABEL, width_of

WIDTH = 3.9
"""In inches. At 96 pixels each, a phone shows it at about its own size."""

_LABEL, _NOTE = 19, 15  # Characters on a line, left and right of a panel.
_LINE, _TITLE, _AXIS, _LEGEND_ROW = 0.15, 0.3, 0.58, 0.19
_COLOUR_BAR = 0.2  # No panel is as thin.


def restack(figure: Figure) -> bool:
    """Change a figure in place to be `WIDTH` wide, with its text at full size. False if it fits as it is."""
    across, up = figure.get_size_inches()
    if across < 1.1 * WIDTH:
        return False
    rows = _take_row_labels(figure.axes[0])
    notes = [text for ax in figure.axes for text in _notes(ax)]
    for note in notes:
        note.set_text(fill(note.get_text(), _NOTE))
    texts = [*rows.values(), *(note.get_text() for note in notes)]
    tall = len(rows) * (_LINE * max((text.count("\n") + 1 for text in texts), default=1) + 0.09)
    first = figure.axes[0].get_position()
    left = _reach(list(rows.values())) + 0.15 if rows else first.x0 * across
    # What lay under the panels: their axis, or a heat map's column labels.
    below = _AXIS if figure.legends else first.y0 * up

    boxes, top = [], 0.0
    for ax in figure.axes:
        width, height = ax.get_position().width * across, ax.get_position().height * up
        if width < _COLOUR_BAR:
            boxes.append((left, top + 0.1, width, 1.4))
            top += 1.7
            continue
        width = WIDTH - left - max(_reach([note.get_text() for note in _notes(ax)]) + 0.1, 0.25)
        boxes.append((left, top + _TITLE, width, max(height, tall)))
        top += _TITLE + max(height, tall) + below
        for y, label in rows.items():
            ax.text(-0.08 / width, y, label, ha="right", va="center", transform=ax.get_yaxis_transform())
        _centre_under(ax, width)
    top += _restack_legend(figure)
    figure.set_size_inches(WIDTH, top)
    for ax, (x, y, width, height) in zip(figure.axes, boxes, strict=True):
        ax.set_position((x / WIDTH, 1 - (y + height) / top, width / WIDTH, height / top))
    return True


def _take_row_labels(ax: Axes) -> dict[float, str]:
    labels = [text for text in ax.texts if text.get_label() == ROW_LABEL]
    for text in labels:
        text.remove()
    return {text.get_position()[1]: fill(text.get_text(), _LABEL) for text in labels}


def _notes(ax: Axes) -> list[Text]:
    """The texts to the right of a panel's rows."""
    beside = (text for text in ax.texts if text.get_transform() is ax.get_yaxis_transform())
    return [text for text in beside if text.get_position()[0] > 1]


def _reach(texts: list[str]) -> float:
    return width_of([line for text in texts for line in text.split("\n")])


def _centre_under(ax: Axes, width: float) -> None:
    """An axis label may have been set between two panels, and be wider than one."""
    ax.set_xlabel(fill(ax.get_xlabel(), int(16 * width)), x=0.5)


def _restack_legend(figure: Figure) -> float:
    """Put the legend in as many columns as fit, and return its height."""
    if not figure.legends:
        return 0
    old = figure.legends.pop()
    labels = [text.get_text() for text in old.get_texts()]
    columns = max(int(WIDTH / (width_of(labels) + 0.5)), 1)
    handles = [handle for handle in old.legend_handles if handle]
    figure.legend(handles, labels, loc="lower center", ncols=columns, columnspacing=1, fontsize=8.5)
    return _LEGEND_ROW * -(-len(labels) // columns) + 0.15
