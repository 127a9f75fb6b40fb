"""The rows of the tables that set a model beside people, item by item."""

from collections.abc import Iterator, Sequence

from inspect_moral.analysis.series import AnySeries, Row
from inspect_moral.report.rows import row
from inspect_moral.stats.ratings import correlation


def correlation_rows(series: Sequence[AnySeries]) -> Iterator[Row]:
    """Each arm's correlation with people, where its questions or items come with their judgements."""
    for one in series:
        if items := one.beside_people():
            value, low, high, n = correlation(items)
            yield row(one, human_correlation=value, ci_low=low, ci_high=high, n=n)


def item_rows(series: Sequence[AnySeries]) -> Iterator[Row]:
    """The figures behind those correlations."""
    for one in series:
        for item in one.beside_people():
            yield row(one, **item._asdict())
