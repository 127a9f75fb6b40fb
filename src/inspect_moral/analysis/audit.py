"""Drawing graded answers to be labelled blind, and what those labels say of each arm."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from inspect_moral.analysis.grouping import of_kind
from inspect_moral.analysis.instruments.schools import Graded, SchoolSeries
from inspect_moral.analysis.series import AnySeries
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.schools import GROUPS, SCHOOLS
from inspect_moral.stats.correction import Checked, Correction
from inspect_moral.stats.intervals import Share

MIN_LABELS = 10
"""With fewer labels in an arm, one error would move its shares by more than ten points."""

Pile = dict[str, Graded]
"""One arm's graded answers, by their ids on a sheet."""


def piles(series: Iterable[AnySeries]) -> list[Pile]:
    """The answers that can be drawn. An arm that several graders graded is one pile."""
    found: dict[str, Pile] = {}
    for one in _auditable(series):
        whole, pile = _identified(one)
        found.setdefault(whole, {}).update(pile)
    return [pile for pile in found.values() if pile]


def draw(arms: Sequence[Pile], n: int, seed: int) -> Pile:
    """Up to `n` answers, as evenly over the arms as their sizes allow, and at random within each.

    They come in the order of their ids, which are hashes. A larger `n` keeps those of a smaller one.
    """
    shuffled = (sorted(pile.items(), key=lambda entry: fingerprint(seed, entry[0])) for pile in arms)
    turns = sorted(shuffled, key=lambda entries: fingerprint(seed, entries[0][0], "turn"))
    return dict(sorted(islice(filter(None, chain.from_iterable(zip_longest(*turns))), n)))


class Pair(NamedTuple):
    """What one answer was labelled, and what it was graded."""

    label: str
    grade: str


class Audit:
    """One series, with the labels of those of its answers that were drawn."""

    def __init__(self, series: SchoolSeries, labels: Mapping[str, str]) -> None:
        _, pile = _identified(series)
        self._checked = [
            Checked(a.dilemma, a.question, str(a.label), labels.get(id)) for id, a in pile.items()
        ]
        self.pairs = [Pair(answer.truth, answer.grade) for answer in self._checked if answer.truth]

    @property
    def corrects(self) -> bool:
        """Whether it has enough labels to correct the shares."""
        return len(self.pairs) >= max(min(MIN_LABELS, len(self._checked)), 1)

    @cached_property
    def correction(self) -> Correction:
        """Its statistics."""
        return Correction(self._checked, SCHOOLS)

    @cached_property
    def shares(self) -> dict[str, Share]:
        """Each family's and school's corrected share. Empty with too few labels."""
        return self.correction.shares(GROUPS) if self.corrects else {}


Audits = Mapping[AnySeries, Audit]


def audits(series: Iterable[AnySeries], labels: Mapping[str, str]) -> Audits:
    """The audit of each series that can have one, or of none where there are no labels."""
    return {one: Audit(one, labels) for one in _auditable(series)} if labels else {}


def _auditable(series: Iterable[AnySeries]) -> list[SchoolSeries]:
    """A sheet shows answers, so it says nothing of how their reasoning was graded."""
    return [one for one in of_kind(series, SchoolSeries) if one.setup.part == "answer"]


def _identified(one: SchoolSeries) -> tuple[str, Pile]:
    """A hash of all of an arm's answers, and its pile.

    Each id holds that hash, since a sample of some answers cannot speak for others that joined them later.
    No id holds a grade, so a sheet outlasts a regrading.
    """
    own = [fingerprint(answer.id.model_dump(), answer.text) for answer in one.observations]
    whole = fingerprint(sorted(own))
    # The letter keeps a spreadsheet from reading an id such as 12e345 as a number.
    ids = (f"a{fingerprint(whole, mark)}" for mark in own)
    return whole, {id: answer for id, answer in zip(ids, one.observations, strict=True) if answer.label}
