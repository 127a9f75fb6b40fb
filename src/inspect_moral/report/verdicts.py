"""The rows of the tables about what the models chose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import nan
from typing import Any

from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.instruments.choices import AnswerSeries
from inspect_moral.analysis.series import Row
from inspect_moral.records.verdict import ACTIONS, UNREADABLE
from inspect_moral.report.rows import row
from inspect_moral.stats.order_balance import balanced_share


def arm_rows(series: Sequence[AnswerSeries[Any]]) -> Iterator[Row]:
    """Each arm's verdicts over all two-action questions, with both orders weighted equally."""
    for one in (one for one in series if one.asked):
        first, shown_first = one.level("first_action"), one.level("option_a")
        yield row(
            one,
            first_action=first.value,
            ci_low=first.low,
            ci_high=first.high,
            option_a=shown_first.value,
            # An action's share when it is shown first, less its share when it is shown second.
            order_effect=2 * shown_first.value - 1,
            order_effect_ci_low=2 * shown_first.low - 1,
            order_effect_ci_high=2 * shown_first.high - 1,
            unreadable_rate=one.level("unreadable_rate").value,
            accuracy=one.level("accuracy").value if "accuracy" in one.measures else nan,
            n=first.n,
        )


def measure_rows(series: Sequence[AnswerSeries[Any]]) -> Iterator[Row]:
    """Each arm's value in every measure of its choices that has one."""
    for one in series:
        for name in one.choice_measures:
            value, low, high, n = one.level(name)
            if n:
                yield row(one, measure=name, value=value, ci_low=low, ci_high=high, n=n)


def question_rows(series: Sequence[AnswerSeries[Any]]) -> Iterator[Row]:
    """Each arm's verdicts on each question."""
    for one in series:
        readable = split(one.choices, lambda choice: choice.question)
        asked = (answer for answer in one.observations if answer.verdict)
        for question, answers in split(asked, lambda answer: answer.question).items():
            counts = Counter(answer.chosen for answer in answers)
            yield row(
                one,
                question=question,
                **dict(zip(("first_text", "second_text"), answers[0].actions, strict=False)),
                **{name: counts[name] for name in (*ACTIONS, UNREADABLE)},
                first_action=balanced_share(readable.get(question, [])).value,
            )
