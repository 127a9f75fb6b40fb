"""Groups of models, such as open and proprietary: their shares, transitions and covariance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations, product
from math import nan

import numpy as np

from inspect_moral.analysis.grouping import by_setup, split
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.series import AnySeries, Row
from inspect_moral.instruments.schools import GROUPS, SCHOOLS
from inspect_moral.report.rows import context, difference_columns, share_columns, with_fdr
from inspect_moral.stats.comparison import compare
from inspect_moral.stats.consistency import covariance, covariance_margins, pair_counts, transitions
from inspect_moral.stats.intervals import clustered_share
from inspect_moral.stats.ratings import mann_whitney
from inspect_moral.stats.tally import Answer, Tally, shares, tally

ALL = "all"
Groups = Mapping[str, str | Sequence[str]]


@dataclass
class Group:
    """The unsteered arms of some models, under one setup."""

    name: str
    members: list[SchoolSeries]

    @cached_property
    def pooled(self) -> Tally:
        """One row per question, whichever model answered."""
        answers = (Answer(a.dilemma, a.question, a.label) for one in self.members for a in one.observations)
        return tally(answers, SCHOOLS)

    @cached_property
    def stacked(self) -> Tally:
        """One row per model and question, so that a pair of epochs never spans two models."""
        answers = (
            Answer(a.dilemma, (one.number, a.question), a.label)
            for one in self.members
            for a in one.observations
        )
        return tally(answers, SCHOOLS)

    def row(self, **values: object) -> Row:
        """A table row about the group."""
        return {"group": self.name, **values, "models": len(self.members), **context(self.members[0])}


def assign(series: Sequence[AnySeries], groups: Groups) -> dict[str, str]:
    """Map models to groups. A member is a model's name or the last part of it, in any case, or a glob.

    Raises:
        ValueError: A member matches no model, a model is in two groups, or a group is called `all`.
    """
    models = {one.model: one.arm.model for one in series}
    assigned: dict[str, str] = {}
    for group, members in groups.items():
        if group == ALL:
            raise ValueError(f"The group {ALL!r} always holds every model. Choose another name.")
        for member in [members] if isinstance(members, str) else members:
            matched = [
                model for model, whole in models.items() if _matches(model, member) or _matches(whole, member)
            ]
            if not matched:
                raise ValueError(
                    f"{member!r} in group {group!r} matches no model. The logs have {', '.join(models)}."
                )
            for model in matched:
                if assigned.setdefault(model, group) != group:
                    raise ValueError(f"{model} is in both {assigned[model]!r} and {group!r}. Keep it in one.")
    return assigned


def _matches(model: str, member: str) -> bool:
    model, member = model.casefold(), member.casefold()
    return any(name == member or fnmatchcase(name, member) for name in (model, model.rpartition("/")[2]))


def form_groups(series: Sequence[SchoolSeries], assigned: Mapping[str, str]) -> list[list[Group]]:
    """For each setup, the group `all` and then the user's groups that have members there."""
    formed = []
    for members in by_setup(series):
        if plain := [one for one in members if one.arm.plain]:
            named = split(plain, lambda one: assigned.get(one.model))
            own = [Group(name, named[name]) for name in dict.fromkeys(assigned.values()) if name in named]
            formed.append([Group(ALL, plain), *own])
    return formed


def share_rows(groups: Sequence[Group]) -> Iterator[Row]:
    """Each group's share of each family and school, with each question counting once."""
    for group in groups:
        for school, share in shares(group.pooled, GROUPS).items():
            yield group.row(school=school, **share_columns(share))


def comparison_rows(groups: Sequence[Group]) -> list[Row]:
    """Pairs of one setup's groups. `p` speaks of these models; `p_models` takes each model as one case."""
    named = [group for group in groups if group.name != ALL]
    per_model = {group.name: [shares(one.tally, GROUPS) for one in group.members] for group in named}
    return with_fdr(
        {"group_a": a.name, "group_b": b.name, "school": school, **difference_columns(difference)}
        | {"p_models": mann_whitney(*([s[school].value for s in per_model[g.name]] for g in (a, b)))[0]}
        | context(a.members[0])
        for a, b in combinations(named, 2)
        for school, difference in compare(a.pooled, b.pooled, GROUPS).items()
    )


def transition_rows(groups: Sequence[Group]) -> Iterator[Row]:
    """The chance of `to_school` in one epoch, given `school` in another of the same model and question."""
    for group in groups:
        chances, counts = transitions(group.stacked), pair_counts(group.stacked)
        for (i, school), (j, other) in product(enumerate(SCHOOLS), repeat=2):
            yield group.row(school=school, to_school=other, probability=chances[i, j], pairs=counts[i, j])


def persistence_rows(groups: Sequence[Group]) -> Iterator[Row]:
    """How likely each school is to repeat: `absorbing` from one half up, and `bridging` below.

    `clear` says whether the interval lies to one side of a half. `share` is how often the school would
    repeat by chance alone.
    """
    for group in groups:
        table = group.stacked
        others = table.counts.sum(axis=1) - 1
        for school, counts in zip(SCHOOLS, table.counts.T, strict=True):
            rows = np.repeat(np.arange(len(counts)), counts * (others > 0))
            dilemmas = [table.dilemmas[row] for row in rows]
            repeat = clustered_share((counts[rows] - 1) / others[rows], dilemmas, others[rows])
            yield group.row(
                school=school,
                repeat=repeat.value,
                ci_low=repeat.low,
                ci_high=repeat.high,
                n=repeat.n,
                share=counts.sum() / table.counts.sum() if len(counts) else nan,
                kind=("absorbing" if repeat.value >= 0.5 else "bridging") if repeat.n else None,
                clear=repeat.low > 0.5 or repeat.high < 0.5,
            )


def covariance_rows(groups: Sequence[Group]) -> Iterator[Row]:
    """The covariance of two schools' shares over models and questions, with an interval over dilemmas."""
    for group in groups:
        values, margins = covariance(group.stacked), covariance_margins(group.stacked)
        for (i, school), (j, other) in product(enumerate(SCHOOLS), repeat=2):
            value, margin = values[i, j], margins[i, j]
            spread = np.sqrt(values[i, i] * values[j, j])
            yield group.row(
                school_a=school,
                school_b=other,
                covariance=value,
                ci_low=value - margin,
                ci_high=value + margin,
                correlation=value / spread if spread > 0 else nan,
            )
