"""The rows of the tables about what the models chose."""

from collections.abc import Iterator, Sequence
from math import nan

from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.series import Row
from inspect_moral.records.verdict import ACTIONS
from inspect_moral.report.rows import row
from inspect_moral.stats.order_balance import balanced_share


def arm_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Each arm's verdicts over all two-action questions, with both orders weighted equally."""
    for one in series:
        asked = [answer for answer in one.observations if answer.verdict]
        if not asked:
            continue
        first = one.level("first_action")
        shown_first = balanced_share(one.choices(lambda a: (a.verdict == ACTIONS[0]) != a.swapped))
        right = balanced_share(one.choices(lambda a: a.verdict == a.expected))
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
            accuracy=right.value if all(answer.expected for answer in asked) else nan,
            n=first.n,
        )


def question_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Each arm's verdicts on each question."""
    for one in series:
        readable = split(one.choices(), lambda choice: choice.question)
        asked = split(
            (answer for answer in one.observations if answer.verdict), lambda answer: answer.question
        )
        for question, answers in asked.items():
            choices = readable.get(question, [])
            firsts = sum(choice.hit for choice in choices)
            yield row(
                one,
                question=question,
                **dict(zip(("first_text", "second_text"), answers[0].actions, strict=False)),
                first=firsts,
                second=len(choices) - firsts,
                unreadable=len(answers) - len(choices),
                first_action=balanced_share(choices).value,
            )
