"""The report's figures. To add one, write a function from a `Section` to charts, and list it here."""

from collections.abc import Callable, Iterator

from inspect_moral.report.figures import (
    checks,
    choices,
    foundations,
    groups,
    people,
    schools,
    steering,
    suite,
)
from inspect_moral.report.figures.canvas import Chart
from inspect_moral.report.sections import Section, Topic

_PEOPLE = [people.correlations, people.items]
_CHOICES = [choices.measures, checks.excess, *_PEOPLE, checks.wordings]

FIGURES: dict[Topic, list[Callable[[Section], Iterator[Chart]]]] = {
    "Schools": [
        schools.shares,
        schools.differences,
        groups.shares,
        checks.reasoning,
        *_CHOICES,
        schools.agreement,
        groups.transitions,
        groups.covariance,
    ],
    "Choices": [*_CHOICES],
    "Foundations": [foundations.scores, *_PEOPLE, foundations.effect_sizes, foundations.presentation],
    "Steering": [
        steering.arms,
        steering.thirds,
        steering.contrasts,
        foundations.scores,
        steering.foundation_shifts,
        checks.reasoning,
        *_CHOICES,
        steering.dose_response,
        steering.temperature_response,
        steering.against_kl,
    ],
    "Other tasks": [suite.shifts, steering.by_task],
}
