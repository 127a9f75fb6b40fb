"""What the metrics of several scorers share."""

from collections.abc import Iterable, Mapping
from math import nan
from statistics import fmean

from inspect_ai.scorer import SampleScore

from inspect_moral.stats.intervals import Share


def dilemma_of(sample: SampleScore) -> str:
    """The sample's cluster: its `dilemma` metadata, or on other people's tasks the sample itself."""
    return str((sample.sample_metadata or {}).get("dilemma", sample.sample_id))


def rate(flags: Iterable[object]) -> float:
    """The share of flags that are true, or NaN where there are none."""
    values = [bool(flag) for flag in flags]
    return fmean(values) if values else nan


def interval_ends(named: Mapping[str, Share]) -> dict[str, float]:
    """Name each share's bounds `<name>_ci_low` and `<name>_ci_high`."""
    return {
        f"{name}_ci_{end}": bound
        for name, share in named.items()
        for end, bound in (("low", share.low), ("high", share.high))
    }
