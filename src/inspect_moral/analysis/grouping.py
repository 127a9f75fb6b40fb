"""Which series are set against which."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from inspect_moral.analysis.series import AnySeries

MAX_ALL_PAIRS = 32
"""Past this many arms in a setup, not every pair is tested, since pairs grow as the square."""

Member = TypeVar("Member")
Key = TypeVar("Key", bound=Hashable)
Kind = TypeVar("Kind", bound=AnySeries)


def split(items: Iterable[Member], key: Callable[[Member], Key]) -> dict[Key, list[Member]]:
    """Group items by a key, keeping their order."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def of_kind(series: Iterable[AnySeries], kind: type[Kind]) -> list[Kind]:
    """The series of one instrument."""
    return [one for one in series if isinstance(one, kind)]


def by_setup(series: Iterable[Kind]) -> list[list[Kind]]:
    """The sets within which series may be compared."""
    return list(split(series, lambda one: one.setup).values())


def experiments(series: Iterable[Kind]) -> list[list[Kind]]:
    """The arms of each model and setup in which something was steered, prompted or swept."""
    alike = split(series, lambda one: (one.setup, one.arm.model)).values()
    return [arms for arms in alike if any(not one.arm.plain or one.arm.places for one in arms)]


def pairs(members: Sequence[Kind]) -> list[tuple[Kind, Kind]]:
    """The pairs to test within one setup: all of them, up to `MAX_ALL_PAIRS` arms.

    Past that, an arm with a baseline meets only its baseline. If the rest are still too many, each of
    them meets only the first.
    """
    if len(members) <= MAX_ALL_PAIRS:
        return list(combinations(members, 2))
    rest = [one for one in members if not one.baseline]
    among = combinations(rest, 2) if len(rest) <= MAX_ALL_PAIRS else ((rest[0], one) for one in rest[1:])
    return [*among, *((base, one) for one in members if isinstance(base := one.baseline, type(one)))]
