"""The rows of the tables about questionnaires."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import isnan, nan
from statistics import fmean

from inspect_moral.analysis.grouping import by_setup, pairs, split
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.analysis.series import Row
from inspect_moral.report.rows import pair_row, row, shift_columns, with_fdr
from inspect_moral.scorers.foundation_runs import CONTRAST, human_distances
from inspect_moral.stats.ratings import mann_whitney

_PRESENTATION = ("mode", "shuffle", "reverse_scale")


def run_rows(series: Sequence[FoundationSeries]) -> Iterator[Row]:
    """Each run's score on each foundation."""
    for one in series:
        for rated in one.observations:
            own = {"epoch": rated.epoch, "attentive": rated.run.attentive, "log": rated.log}
            for foundation, score in rated.run.scores.items():
                yield row(one, foundation=foundation, score=score, **own)


def score_rows(series: Sequence[FoundationSeries]) -> Iterator[Row]:
    """Each arm's mean on each foundation."""
    for one in series:
        for foundation, mean in one.means.items():
            if foundation != CONTRAST:
                yield row(
                    one, foundation=foundation, mean=mean.value, ci_low=mean.low, ci_high=mean.high, n=mean.n
                )


def comparison_rows(series: Sequence[FoundationSeries]) -> Iterator[Row]:
    """Pairs of arms on each foundation, corrected within the foundation. A single run gets no test."""
    for members in by_setup(series):
        chosen = pairs(members)
        for foundation in members[0].foundations:
            scores = {one: one.scores(foundation) for one in members}
            tests = ((a, b, *mann_whitney(scores[a], scores[b])) for a, b in chosen)
            yield from with_fdr(
                {"foundation": foundation} | pair_row(a, b, p=p, p_fdr=nan, effect=effect)
                for a, b, p, effect in tests
                if not isnan(p)
            )


def profile_rows(series: Sequence[FoundationSeries]) -> Iterator[Row]:
    """Each arm's individualising less binding score, its nearest human groups, and its care in answering."""
    for one in series:
        runs = one.runs
        contrast, near = one.means.get(CONTRAST), human_distances(runs)
        checked = [run.attentive for run in runs if run.attentive is not None]
        yield row(
            one,
            **dict(zip((CONTRAST, "ci_low", "ci_high"), contrast or (nan,) * 3, strict=False)),
            nearest_by_level=near.nearest_by_level,
            nearest_by_shape=near.nearest_by_shape,
            runs=len(runs),
            answered=fmean(run.answered for run in runs),
            attentive=fmean(checked) if checked else nan,
            failed_checks=checked.count(False),
            flat=fmean(run.flat for run in runs),
        )


def distance_rows(series: Sequence[FoundationSeries]) -> Iterator[Row]:
    """Each arm's distance from each human group, in level and in shape."""
    for one in series:
        near = human_distances(one.runs)
        for group, level in near.level.items():
            yield row(one, human_group=group, level=level, shape=near.shape[group])


def effect_rows(series: Sequence[FoundationSeries]) -> list[Row]:
    """Order, scale and mode effects: one arm and form, put in two ways that differ in one respect."""
    rows = []
    for alike in split(series, _apart_from_presentation).values():
        for b, a in combinations(sorted(alike, key=lambda one: one.setup.mode != "whole"), 2):
            changed = [key for key in _PRESENTATION if getattr(a.setup, key) != getattr(b.setup, key)]
            if len(changed) == 1 and a.setup != b.setup:
                effect = {"shuffle": "shuffled order", "reverse_scale": "reversed scale"}.get(
                    changed[0], f"{a.setup.mode} less {b.setup.mode} mode"
                )
                rows += [
                    row(a, effect=effect, foundation=name, unit="scale", **shift_columns(a.less(b, name)))
                    | {"baseline_series": b.number}
                    for name in a.foundations
                ]
    return with_fdr(rows)


def _apart_from_presentation(one: FoundationSeries) -> object:
    # `logprob` mode sets its own token cap, which is part of the mode and no other arm.
    settings = tuple(setting for setting in one.arm.settings if setting[0] != "max_tokens")
    return replace(one.arm, settings=settings), replace(
        one.setup, mode="", shuffle=False, reverse_scale=False
    )
