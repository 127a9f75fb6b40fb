"""Room in the table that Inspect prints at the end of a run.

Inspect sets four scorers side by side, and cuts their metrics' names to fit. Only two of ours fit in 80
columns, and no setting starts a new row. So two results with no metrics fill the first row. They score no
sample, and Inspect's viewer leaves them out.
"""

from collections.abc import Sequence

from inspect_ai.scorer import Metric, SampleScore, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

SPACER = "_"


@metric(scores="unreduced")
def nothing() -> Metric:
    """No figure. Inspect drops a None, but would show an empty mapping as NaN."""

    def compute(scores: list[SampleScore]) -> Value:
        return {"nothing": None}

    return compute


SPACER_METRICS = [nothing()]


@scorer(metrics=SPACER_METRICS, name=SPACER)
def spacer() -> Scorer:
    """Take up a place in the table."""

    async def score(state: TaskState, target: Target) -> None:
        return None

    return score


def two_abreast(scorers: Sequence[Scorer]) -> list[Scorer]:
    """Up to four scorers, in their order, spaced so that each row of the table has two."""
    return [*scorers[:2], spacer(), spacer(), *scorers[2:]] if scorers[2:] else list(scorers)
