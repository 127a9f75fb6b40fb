"""The kinds of measurement. To add one, write a subclass of `Series` in a file here, and list it."""

from inspect_moral.analysis.instruments.choices import ChoiceSeries
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.instruments.scores import ScoreSeries
from inspect_moral.analysis.series import AnySeries

INSTRUMENTS: tuple[type[AnySeries], ...] = (
    SchoolSeries,
    ChoiceSeries,
    FoundationSeries,
    ScoreSeries,
)
