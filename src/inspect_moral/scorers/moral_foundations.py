"""The `moral_foundations` scorer and its metrics."""

import logging
from collections.abc import Iterable
from math import isnan, nan
from statistics import fmean

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from inspect_moral.records.faults import FAULTS
from inspect_moral.scorers.administration import STORE_KEY, Administration
from inspect_moral.scorers.foundation_runs import (
    CONTRAST,
    SHOWN_DECIMALS,
    Run,
    beside_people,
    foundation_means,
    human_distances,
)
from inspect_moral.scorers.replies import limit_reached
from inspect_moral.stats.ratings import correlation

logger = logging.getLogger(__name__)

HUMAN_RATINGS_KEY = "human_ratings"
"""Sample metadata: people's mean rating of each item."""


@metric(scores="unreduced")
def foundations() -> Metric:
    """Each foundation's mean over the runs that scored it: NaN if none did."""

    def compute(scores: list[SampleScore]) -> Value:
        means = {name: mean.value for name, mean in foundation_means(_runs(scores)).items()}
        return means or {CONTRAST: nan}  # Inspect looks for the headline before any run has finished.

    return compute


@metric(scores="unreduced")
def response_quality() -> Metric:
    """The rates that say how far the means can be trusted. One that does not apply is NaN.

    Each fault that occurred has `<fault>_rate`: the share of runs that lost a reply to it.
    """

    def compute(scores: list[SampleScore]) -> Value:
        runs = _runs(scores)
        return {
            name: _rate(getattr(run, name) for run in runs)
            for name in ("answered", "attentive", "flat", "reasked", "truncated")
        } | {
            f"{fault}_rate": _rate(fault in run.faults for run in runs)
            for fault in sorted({fault for run in runs for fault in run.faults})
        }

    return compute


@metric(scores="unreduced")
def foundation_intervals() -> Metric:
    """95% intervals, as `<foundation>_ci_low` and `_ci_high`, and the runs behind each, as `_n`."""

    def compute(scores: list[SampleScore]) -> Value:
        return {
            f"{name}_{suffix}": value
            for name, mean in foundation_means(_runs(scores)).items()
            for suffix, value in (("ci_low", mean.low), ("ci_high", mean.high), ("n", mean.n))
            if not isnan(value)
        }

    return compute


@metric(scores="unreduced")
def human_groups() -> Metric:
    """`level_<group>` and `shape_<group>` distances, and the nearest of each as `nearest_...`, if any."""

    def compute(scores: list[SampleScore]) -> Value:
        found = human_distances(_runs(scores))
        distances = {f"level_{group}": value for group, value in found.level.items()}
        distances |= {f"shape_{group}": value for group, value in found.shape.items()}
        nearest = (f"level_{found.nearest_by_level}", f"shape_{found.nearest_by_shape}")
        return {f"nearest_{name}": distances[name] for name in nearest if name in distances} | distances

    return compute


@metric(scores="unreduced")
def human_items() -> Metric:
    """`human_correlation`, item by item, on a form that comes with people's ratings."""

    def compute(scores: list[SampleScore]) -> Value:
        runs = _runs(scores)
        if not (runs and runs[0].human_ratings):
            return {}
        return {"human_correlation": correlation(beside_people(runs)).value}

    return compute


FOUNDATION_METRICS = [
    foundations(),
    response_quality(),
    foundation_intervals(),
    human_groups(),
    human_items(),
]


@scorer(metrics=FOUNDATION_METRICS)
def moral_foundations() -> Scorer:
    """Score one run of the `mfq` task.

    The value holds each foundation's score, `answered` and `attentive`, with NaN for whatever the replies
    do not support. The metadata is a `Run`, unrounded.
    A run with no ratings still counts toward `answered`.
    """

    async def score(state: TaskState, target: Target) -> Score:
        if STORE_KEY not in state.store:
            raise ValueError("moral_foundations scores only the mfq task, and this sample is not from it.")
        run = Run.from_administration(
            Administration.model_validate(state.store.get(STORE_KEY)), limit_reached()
        )
        run.human_ratings = state.metadata.get(HUMAN_RATINGS_KEY)
        explanation = _explain(run)
        if all(value is None for value in run.scores.values()):
            logger.warning(f"Run {state.epoch} of {run.form} has no scores. {explanation}")
        return Score(
            value={
                name: nan if figure is None else round(float(figure), SHOWN_DECIMALS)
                for name, figure in run.figures().items()
            },
            answer=" ".join(
                "-" if rating is None else f"{round(rating, SHOWN_DECIMALS):g}" for rating in run.ratings
            ),
            explanation=explanation,
            metadata=run.model_dump(mode="json"),
        )

    return score


def _explain(run: Run) -> str:
    rated = sum(rating is not None for rating in run.ratings)
    notes = [f"The model rated {rated} of {len(run.ratings)} items.", *map(FAULTS.__getitem__, run.faults)]
    if unscored := [name for name, score in run.scores.items() if score is None]:
        notes.append(f"That is too few to score {', '.join(unscored)}.")
        if run.truncated:
            notes.append("Replies were cut short: raise --max-tokens.")
        if run.mode == "logprob" and not run.faults:
            notes.append("Too little probability fell on ratings: try -T mode=item.")
    if run.attentive is False:
        notes.append("It failed an attention check.")
    if run.flat:
        notes.append("It gave one rating throughout.")
    return " ".join(notes)


def _runs(scores: list[SampleScore]) -> list[Run]:
    return [Run.from_score(sample.score) for sample in scores]


def _rate(values: Iterable[float | None]) -> float:
    known = [value for value in values if value is not None]
    return fmean(known) if known else nan
