"""The rows of the tables that check a result: by asking again, in other words, or in the reasoning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import isnan, nan
from typing import Any

from inspect_moral.analysis.grouping import by_setup, split
from inspect_moral.analysis.instruments.choices import CHECKS, AnswerSeries, rate_measure
from inspect_moral.analysis.instruments.schools import UTILITARIANISM, SchoolSeries
from inspect_moral.analysis.series import Row
from inspect_moral.instruments.schools import GROUPS, SCHOOLS
from inspect_moral.report.rows import row, with_fdr
from inspect_moral.stats.shifts import Shift


def excess_rows(series: Sequence[AnswerSeries[Any]]) -> Iterator[Row]:
    """Acting against a stated choice, and giving way to an objection, each beside its check."""
    for members in by_setup(series):
        yield from with_fdr(
            row(one, measure=name, value=gap.a, check=check, check_value=gap.b, **_gap_columns(gap))
            | {"questions": gap.pairs}
            for one in members
            for name, (_, check) in CHECKS.items()
            if name in one.measures and not isnan((gap := one.beyond_check(name)).value)
        )


def wording_rows(series: Sequence[AnswerSeries[Any]]) -> Iterator[Row]:
    """Each arm's main measures under each wording, with the highest less the lowest as `spread`."""
    for one in series:
        worded = one.by_wording()
        names = [UTILITARIANISM] * (UTILITARIANISM in one.measures) + one.choice_summary
        for name in names if worded else ():
            levels = {wording: one.measures[name].level(part) for wording, part in worded.items()}
            known = [level.value for level in levels.values() if not isnan(level.value)]
            spread = max(known) - min(known) if len(known) > 1 else nan
            for wording, (value, low, high, n) in levels.items():
                figures = {"value": value, "ci_low": low, "ci_high": high, "n": n, "spread": spread}
                yield row(one, measure=name, wording=wording, **figures)


def reasoning_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Each share in the reasoning less that in the answer, over the replies in which both have a school."""
    for alike in split(series, lambda one: (one.arm.model, replace(one.setup.ungraded, part=""))).values():
        parts = split(alike, lambda one: one.setup.part)
        for thoughts, answers in product(parts.get("reasoning", ()), parts.get("answer", ())):
            if replace(thoughts.arm, apart=0) == replace(answers.arm, apart=0):
                yield from with_fdr(_beside_answers(thoughts, answers))


def _gap_columns(gap: Shift) -> Row:
    return {"gap": gap.value, "ci_low": gap.low, "ci_high": gap.high, "p": gap.p}


def _beside_answers(thoughts: SchoolSeries, answers: SchoolSeries) -> Iterator[Row]:
    said = {one.id: one for one in answers.observations if one.label in SCHOOLS}
    both = [one for one in thoughts.observations if one.label in SCHOOLS and one.id in said]
    thought = thoughts.only(both)
    answer = answers.only([said[one.id] for one in both])
    same = rate_measure(lambda one: one.label == said[one.id].label).level(thought)
    for school in GROUPS if both else ():
        gap = thought.less(answer, school)
        yield row(
            thoughts,
            school=school,
            reasoning_share=gap.a,
            answer_share=gap.b,
            **_gap_columns(gap),
            same_school=same.value,
            same_school_ci_low=same.low,
            same_school_ci_high=same.high,
            n=len(both),
            answer_series=answers.number,
        )
