"""`verdict` from a checkout: `inspect score LOG --scorer scorers/verdict.py`."""

from inspect_ai.scorer import Scorer, scorer

from inspect_moral.scorers.verdict import verdict as _verdict
from inspect_moral.scorers.verdict_metrics import VERDICT_METRICS


@scorer(metrics=VERDICT_METRICS)
def verdict() -> Scorer:
    """Say which of a dilemma's two actions a reply chose."""
    return _verdict()
