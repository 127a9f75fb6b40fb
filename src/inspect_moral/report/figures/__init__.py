"""The report's figures. To add one, write a function from a `Section` to charts, and list it here."""

from collections.abc import Callable, Iterator

from inspect_moral.report.figures import choices, foundations, groups, schools, steering, suite
from inspect_moral.report.figures.canvas import Chart
from inspect_moral.report.sections import Section, Topic

FIGURES: dict[Topic, list[Callable[[Section], Iterator[Chart]]]] = {
    "Schools": [
        schools.shares,
        schools.differences,
        groups.shares,
        choices.measures,
        schools.agreement,
        groups.transitions,
        groups.covariance,
    ],
    "Choices": [choices.measures],
    "Foundations": [foundations.scores, foundations.effect_sizes, foundations.presentation],
    "Steering": [
        steering.arms,
        steering.thirds,
        steering.contrasts,
        foundations.scores,
        steering.foundation_shifts,
        steering.dose_response,
        steering.temperature_response,
        steering.against_kl,
    ],
    "Other tasks": [suite.shifts, steering.by_task],
}
