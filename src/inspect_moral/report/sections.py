"""The report's sections: each a set of arms that may be shown side by side."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from inspect_moral.analysis.grouping import by_setup, experiments, of_kind, split
from inspect_moral.analysis.instruments.choices import ChoiceSeries
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.series import AnySeries
from inspect_moral.report.tables import Tables

Topic = Literal["Schools", "Choices", "Foundations", "Steering", "Other tasks"]

_UNSTEERED_TOPICS: dict[Topic, type[AnySeries]] = {
    "Schools": SchoolSeries,
    "Choices": ChoiceSeries,
    "Foundations": FoundationSeries,
}


@dataclass
class Section:
    """One setup's arms. A steering section has one model's, and that of other tasks has several setups."""

    topic: Topic
    title: str
    members: list[AnySeries]
    tables: Tables

    def table(self, name: str) -> pd.DataFrame:
        """The rows of a table that belong here."""
        frame: pd.DataFrame = getattr(self.tables, name)
        frame = frame[frame["setup"].isin({one.setup_name for one in self.members})]
        model = next((column for column in ("model", "model_a") if column in frame), None)
        return (
            frame
            if self.topic in _UNSTEERED_TOPICS or not model
            else frame[frame[model] == self.members[0].model]
        )

    @property
    def subjects(self) -> list[AnySeries]:
        """The arms that the section is about. Steered ones appear only where steering is the topic."""
        return [one for one in self.members if self.topic not in _UNSTEERED_TOPICS or one.arm.plain]

    @property
    def audited(self) -> bool:
        """Whether the user gave labels, and they could bear on this section."""
        return self.members[0] in self.tables.audits

    def shown(self, name: str) -> pd.DataFrame:
        """The rows of a table that are about its subjects alone."""
        frame, numbers = self.table(name), [one.number for one in self.subjects]
        columns = [column for column in ("series", "series_a", "series_b") if column in frame]
        return frame[frame[columns].isin(numbers).all(axis=1)]


def sections(tables: Tables) -> list[Section]:
    """Schools, ungraded choices, foundations, steering on our tasks, and then on other people's."""
    measured = [
        Section(topic, members[0].setup_name, members, tables)
        for topic, kind in _UNSTEERED_TOPICS.items()
        for members in by_setup(of_kind(tables.series, kind))
        if any(one.arm.plain for one in members)
    ]
    steered = [
        Section("Steering", f"{arms[0].model}, on {arms[0].setup_name}", arms, tables)
        for arms in experiments(one for one in tables.series if one.SCORER)
    ]
    suites = split((one for one in tables.series if not one.SCORER), lambda one: one.model)
    return [
        *measured,
        *steered,
        *(Section("Other tasks", model, arms, tables) for model, arms in suites.items()),
    ]
