"""What the findings of all topics share."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from inspect_moral.analysis.phrasing import Unit, level

NAMED = 3
"""How many cases a sentence names before it counts the rest."""

Cells = dict[Any, Any]
"""A row that has been read back from a table."""


def records(frame: pd.DataFrame) -> list[Cells]:
    """A table's rows."""
    return frame.to_dict("records")


def largest_first(rows: pd.DataFrame, column: str = "shift") -> list[Cells]:
    """Rows by the size of one column, either way."""
    return records(rows.sort_values(column, key=abs, ascending=False, kind="stable"))


def some(texts: list[str]) -> str:
    """The first clauses of many."""
    return "; ".join(texts[:NAMED]) + f"; and {len(texts) - NAMED} more" * (len(texts) > NAMED)


def span(rows: pd.DataFrame, column: str, subject: str, unit: Unit = "share") -> Iterator[str]:
    """The value for one model, or the lowest and highest of several."""
    ordered = records(rows.dropna(subset=column).sort_values(column))
    ends = [f"{level(r[column], r['ci_low'], r['ci_high'], unit)} for {r['name']}" for r in ordered]
    if ends:
        yield (
            f"{subject} was {ends[0]}." if len(ends) == 1 else f"{subject} ran from {ends[0]} to {ends[-1]}."
        )
