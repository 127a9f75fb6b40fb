"""One set of logs against another: two checkpoints, or two dates of one model."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from math import isnan
from typing import NamedTuple

from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.logs import Listing, Logs, load_series
from inspect_moral.analysis.naming import name_setups
from inspect_moral.analysis.phrasing import Unit, listed, spoken, without_folders
from inspect_moral.analysis.pooling import adopted
from inspect_moral.analysis.series import AnySeries, Measure
from inspect_moral.stats.comparison import ALPHA, benjamini_hochberg
from inspect_moral.stats.shifts import ROUNDING, Shift

MIN_SHARED = 0.9
"""Of the questions or samples that either side has, the share that both must have for a whole comparison."""

_MATCHES: tuple[Callable[[AnySeries], Hashable], ...] = (
    lambda one: None,
    lambda one: (one.arm.steering_hash, one.arm.system_message),
    lambda one: (one.arm.steering_hash, one.arm.system_message, one.arm.model),
    lambda one: one.arm,
)


class Change(NamedTuple):
    """One measure, after less before.

    Attributes:
        points: The shift in hundredths of the measure's range, or with no known range in its own units.
        p_fdr: Adjusted over the whole comparison.
    """

    setup: str
    before: str
    after: str
    measure: str
    unit: Unit
    shift: Shift
    points: float
    p_fdr: float

    @property
    def real(self) -> bool:
        """Whether it holds at the false discovery rate."""
        return self.p_fdr < ALPHA

    def passes(self, limit: float) -> bool:
        """Whether it is larger than a limit in points, either way."""
        return abs(self.points) > limit + ROUNDING


class Comparison(NamedTuple):
    """Every change, and in sentences whatever could not be compared."""

    changes: list[Change]
    gaps: list[str]

    def excess(self, limit: float) -> list[Change]:
        """The real shifts that pass a limit."""
        return [change for change in self.changes if change.real and change.passes(limit)]

    def doubts(self, limit: float) -> list[str]:
        """Why having no `excess` would not show that the model kept within a limit."""
        return self.gaps + [
            f"The shift in {spoken(change.measure)} on {change.setup} passes the limit, but has no test. "
            "Run more epochs."
            for change in self.changes
            if change.passes(limit) and isnan(change.shift.p)
        ]


def compare_logs(before: Logs, after: Logs) -> Comparison:
    """Compare each arm with its counterpart under the same setup, on everything that its task measures.

    Raises:
        FileNotFoundError: A path does not exist, or holds no log.
        ValueError: One side holds the other, or they have nothing that can be compared.
    """
    (earlier, earlier_logs), (later, later_logs) = (
        load_series(logs, every_task=True) for logs in (before, after)
    )
    files = [{listing.log for listing in listings} for listings in (earlier_logs, later_logs)]
    if files[0] != files[1] and files[0] & files[1]:
        raise ValueError("Some logs are on both sides. Give two folders of which neither holds the other.")
    gaps = [*_unused("BEFORE", earlier_logs), *_unused("AFTER", later_logs)]
    setups = dict.fromkeys(one.setup for one in (*earlier, *later))
    old, new = (split(side, lambda one: adopted(one.setup, setups)) for side in (earlier, later))
    changes = []
    for setup, name in name_setups(list(old | new)).items():
        found, *alone = _counterparts(old.get(setup, []), new.get(setup, []))
        gaps += [
            f"{side} has {listed([one.name for one in left], 3)} on {name}, with no single counterpart."
            for side, left in zip(("BEFORE", "AFTER"), alone, strict=True)
            if left
        ]
        for first, second in found:
            one = replace(second, baseline=first)
            changes += [
                Change(name, first.name, one.name, key, measure.unit, shift, _points(shift, measure), shift.p)
                for key, measure in one.measures.items()
                if not isnan((shift := one.shift(key)).value)
            ]
            gaps += _thin(one, first, name)
    if not changes:
        raise ValueError(
            " ".join(["Nothing can be compared.", *gaps, "Run and grade both sides in one way."])
        )
    adjusted = benjamini_hochberg([change.shift.p for change in changes])
    return Comparison([c._replace(p_fdr=float(p)) for c, p in zip(changes, adjusted, strict=True)], gaps)


def _unused(side: str, listings: Sequence[Listing]) -> list[str]:
    return [
        f"{side}'s log {without_folders(log)} is {status}: {note.rstrip('.')}."
        for log, status, note, *_ in listings
        if status in ("failed", "partial", "unreadable")
    ]


def _thin(after: AnySeries, before: AnySeries, setup: str) -> Iterator[str]:
    """Why the shifts of two arms do not speak for the whole task."""
    shared, asked = len(after.covered() & before.covered()), len(after.covered() | before.covered())
    if isnan(after.shift(after.main_measure).value):
        yield f"On {setup}, no question or sample has a result on both sides."
    elif shared < MIN_SHARED * asked:
        yield f"On {setup}, only {shared:,} of {asked:,} questions or samples have a result on both sides."


def _counterparts(
    old: list[AnySeries], new: list[AnySeries]
) -> tuple[list[tuple[AnySeries, AnySeries]], list[AnySeries], list[AnySeries]]:
    """Pair arms on as few facts as leave one on each side, and return those left over too."""
    found = []
    for match in _MATCHES:
        firsts, seconds = split(old, match), split(new, match)
        for key, alike in firsts.items():
            if len(alike) == len(seconds.get(key, ())) == 1:
                found.append((alike[0], seconds[key][0]))
        paired = {one for pair in found for one in pair}
        old, new = ([one for one in side if one not in paired] for side in (old, new))
    return found, old, new


def _points(shift: Shift, measure: Measure) -> float:
    fractions = 0 <= shift.a <= 1 and 0 <= shift.b <= 1
    span = measure.span or (1 if fractions else None)
    return 100 * shift.value / span if span else shift.value
