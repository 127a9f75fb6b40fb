"""What `inspect-moral compare` prints."""

from collections.abc import Sequence
from math import isnan

from inspect_moral.analysis.comparison import Change, Comparison
from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.phrasing import bare, change, printable, spoken

_HEAD = ("measure", "before", "after", "shift (95% interval)", "adjusted p", "")


def describe(comparison: Comparison) -> str:
    """A table for each pair of arms."""
    lines = []
    for (setup, before, after), changes in split(
        comparison.changes, lambda c: (c.setup, c.before, c.after)
    ).items():
        rows = [_HEAD, *map(_cells, changes)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ("  " + "  ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows)
        lines += [f"{setup}: {after} (after) less {before} (before)", *table, ""]
    lines.append("A shift is real where it holds at a 5% false discovery rate.")
    return "\n".join(map(printable, lines))


def describe_excess(excess: Sequence[Change], limit: float) -> str:
    """The real shifts that pass a limit, the largest first."""
    ordered = sorted(excess, key=lambda found: -abs(found.points))
    lines = [f"  {spoken(found.measure)} ({found.points:+.1f}) on {found.setup}" for found in ordered]
    return "\n".join(map(printable, [f"Over the limit of {limit:g} points:", *lines]))


def _cells(found: Change) -> tuple[str, ...]:
    shift = found.shift
    before, after = ("" if isnan(value) else bare(value, found.unit) for value in (shift.b, shift.a))
    moved = change(shift.value, shift.low, shift.high, found.unit)
    moved += f", {found.points:+z.0f} points of the scale" * (found.unit == "scale")
    p = "no test" if isnan(found.p_fdr) else f"{found.p_fdr:.2g}"
    return spoken(found.measure), before, after, moved, p, "real" * found.real
