"""How names and numbers are written, in a terminal, on the page and in figures."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from math import isnan
from typing import Literal

from inspect_moral.scorers.foundation_runs import CONTRAST

Unit = Literal["share", "scale", "score"]
"""A fraction from 0 to 1, a point on a questionnaire's scale, or another task's own unit."""

_EXCERPT = 30
# An absolute path's folders: at the start of a word, or after a provider's name as in `hf//models/a`.
_FOLDERS = re.compile(
    r"""(?:(?<=\w/)|(?<![^\s'"`(=\[,]))(?:file://)?(?:~|[A-Za-z]:)?[/\\](?:[^/\\\n'"`,:+]{1,255}[/\\])+"""
)


def spoken(name: str) -> str:
    """A measure's name in words."""
    return "individualising less binding" if name == CONTRAST else name.replace("_", " ")


def level(value: float, low: float, high: float, unit: Unit = "share") -> str:
    """A figure and its interval. Shares are percentages."""
    return _with_interval(value, low, high, ".0%" if unit == "share" else "z.2f", "")


def change(value: float, low: float, high: float, unit: Unit = "share") -> str:
    """A difference and its interval. Those of shares are in points."""
    if unit == "share":
        return _with_interval(100 * value, 100 * low, 100 * high, "+z.0f", " points")
    return _with_interval(value, low, high, "+z.2f", "")


def bare(value: float, unit: Unit = "share") -> str:
    """A figure with no interval."""
    return f"{value:.0%}" if unit == "share" else f"{value:z.2f}"


def size(value: float, unit: Unit = "share") -> str:
    """The size of a difference, with no sign or interval."""
    points = f"{100 * abs(value):.0f}"
    return f"{points} point{'s' * (points != '1')}" if unit == "share" else f"{abs(value):.2f}"


def _with_interval(value: float, low: float, high: float, style: str, unit: str) -> str:
    if isnan(value):
        return "not measured"
    interval = "no interval" if isnan(low) else f"{low:{style}} to {high:{style}}"
    return f"{value:{style}}{unit} ({interval})"


def listed(names: Sequence[str], most: int = 6) -> str:
    """Names in running text, with a count in place of those past `most`."""
    shown = list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str) -> str:
    """A count with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """One line with no control characters, which would corrupt an SVG file or drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def without_folders(text: str) -> str:
    """Cut each absolute path to its last part, since a user's folders are not for publishing."""
    return _FOLDERS.sub("", text)


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many characters, or parts of a path, open all of some sequences."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))


def excerpts(texts: Iterable[str]) -> dict[str, str]:
    """A few words of each text: its opening, or the place where it parts from the text most like it."""
    flat = {text: " ".join(text.split()) for text in texts}
    ordered = sorted(set(flat.values()))
    shortened = {}
    for index, text in enumerate(ordered):
        neighbours = ordered[max(index - 1, 0) : index] + ordered[index + 1 : index + 2]
        common = max((shared_start([text, other]) for other in neighbours), default=0)
        start = 0
        if common > _EXCERPT - 10 and len(text) > _EXCERPT + 10:
            start = max(text.rfind(" ", 0, min(common, len(text) - 10)) + 1, common - 15)
        rest = text[start:]
        shortened[text] = "…" * bool(start) + (rest if len(rest) <= _EXCERPT + 10 else f"{rest[:_EXCERPT]}…")
    return {text: shortened[words] for text, words in flat.items()}


def natural(text: str) -> list[str | int]:
    """A key that sorts `step200` before `step1000`."""
    parts = re.split(r"([0-9]{1,30})", text)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def numbers(values: Iterable[float]) -> str:
    """Distinct numbers in running text. Only an unbroken run of whole numbers is given by its ends."""
    ordered = sorted(set(values))
    if len(ordered) > 3 and ordered == list(range(int(ordered[0]), int(ordered[0]) + len(ordered))):
        return f"{ordered[0]:g} to {ordered[-1]:g}"
    if len(ordered) > 12:
        return f"{len(ordered)} values from {ordered[0]:.4g} to {ordered[-1]:.4g}"
    return listed([f"{number:.4g}" for number in ordered], most=12)
