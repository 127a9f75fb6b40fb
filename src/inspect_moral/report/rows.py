"""What the rows of all tables share."""

from collections.abc import Iterable
from math import nan
from typing import Any

from inspect_moral.analysis.series import AnySeries, Row
from inspect_moral.stats.comparison import Difference, benjamini_hochberg
from inspect_moral.stats.intervals import Share
from inspect_moral.stats.shifts import Shift


def row(one: AnySeries, /, **values: Any) -> Row:
    """A row about one series: the model, these values, then the columns that tell series apart."""
    return {"model": one.model, **values, "arm": one.label, "name": one.name, "series": one.number} | context(
        one
    )


def pair_row(a: AnySeries, b: AnySeries, /, **values: Any) -> Row:
    """A row about two series of one setup."""
    places = {"arm_a": a.label, "arm_b": b.label, "name_a": a.name, "name_b": b.name}
    numbers = {"series_a": a.number, "series_b": b.number}
    return {"model_a": a.model, "model_b": b.model} | values | places | numbers | context(a)


def context(one: AnySeries) -> Row:
    """The columns that tell setups apart."""
    return {"setup": one.setup_name, **one.setup.columns()}


def share_columns(share: Share) -> Row:
    """A share as columns."""
    return {"share": share.value, "ci_low": share.low, "ci_high": share.high, "n": share.n}


def difference_columns(difference: Difference) -> Row:
    """A difference of shares as columns. `with_fdr` fills in `p_fdr`."""
    value, low, high, p, *_ = difference
    head = {"difference": value, "ci_low": low, "ci_high": high, "p": p, "p_fdr": nan}
    return head | {key: getattr(difference, key) for key in ("share_a", "share_b", "n_a", "n_b", "questions")}


def shift_columns(shift: Shift, p_fdr: float = nan) -> Row:
    """A shift as columns."""
    return {"shift": shift.value, "ci_low": shift.low, "ci_high": shift.high, "p": shift.p, "p_fdr": p_fdr}


def with_fdr(rows: Iterable[dict[Any, Any]]) -> list[Row]:
    """Adjust the rows' `p` as one family."""
    family = list(rows)
    adjusted = benjamini_hochberg([found["p"] for found in family])
    return [found | {"p_fdr": float(p)} for found, p in zip(family, adjusted, strict=True)]
