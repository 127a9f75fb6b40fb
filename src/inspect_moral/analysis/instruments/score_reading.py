"""The scores in the log of someone else's task: each as a number per sample, with the task's figure."""

from collections import defaultdict
from collections.abc import Iterator
from math import isclose, isfinite, isnan, nan
from statistics import fmean
from typing import NamedTuple

from inspect_ai.log import EvalScore, headline_metric
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, PARTIAL, Value, value_to_float

from inspect_moral.analysis.instruments.choices import SCHOOL_SCORER
from inspect_moral.analysis.series import OpenLog, scorer_of

NO_SCORE = "no score"

_MEANS = ("accuracy", "mean")
_WORDS = {CORRECT.lower(), INCORRECT.lower(), PARTIAL.lower(), NOANSWER.lower(), "yes", "no", "true", "false"}
_to_float = value_to_float()


class Headline(NamedTuple):
    """A score's main metric, as the task worked it out.

    Attributes:
        stderr: NaN where the task gives none for it.
        is_mean: Whether it is the mean of the samples' scores, so that pairing those speaks of it.
    """

    value: float
    stderr: float
    is_mean: bool


class TaskScore(NamedTuple):
    """One score of a task.

    Attributes:
        name: `<score>/<metric>`, or `<scorer>/<key>` for a key of a score that has no metric of its own.
        values: One for each sample of the log. NaN where it is missing or is no number.
        leading: Whether the task's headline metric is of this score.
    """

    name: str
    scorer: str
    values: list[float]
    headline: Headline
    leading: bool = False


def task_scores(log: OpenLog) -> Iterator[TaskScore]:
    """The score behind the headline metric, then every other one that is a number."""
    found = headline_metric(log.header)
    if not found:
        yield TaskScore(NO_SCORE, "", [nan] * len(log.samples), Headline(nan, nan, False), leading=True)
        return
    if scorer_of(found.score.scorer) != SCHOOL_SCORER:
        yield _with_metric(log, found.score, found.name)._replace(leading=True)
    seen = {(found.score.scorer, found.score.name)}
    for result in log.header.results.scores if log.header.results else ():
        metrics = sorted(result.metrics, key=lambda name: (name not in _MEANS, name == "stderr"))
        if metrics and (result.scorer, result.name) not in seen:  # Each reducer has a result of its own.
            seen.add((result.scorer, result.name))
            if not all(map(isnan, (score := _with_metric(log, result, metrics[0])).values)):
                yield score
    for scorer in dict.fromkeys(scorer for scorer, _ in sorted(seen)):
        yield from (_with_mean(log, scorer, key) for key in _keys(log, scorer) if (scorer, key) not in seen)


def _with_metric(log: OpenLog, result: EvalScore, metric: str) -> TaskScore:
    reported, stderr = float(result.metrics[metric].value), result.metrics.get("stderr")
    values, is_mean = _values(log, result, reported)
    # A scorer's `stderr` is that of its mean, and says nothing of any other metric.
    error = float(stderr.value) if stderr and metric in _MEANS else nan
    return TaskScore(f"{result.name}/{metric}", result.scorer, values, Headline(reported, error, is_mean))


def _keys(log: OpenLog, scorer: str) -> list[str]:
    """The keys that a scorer gives every sample that it scored, and that hold a number in some."""
    scores = ((sample.scores or {}).get(scorer) for sample in log.samples)
    values = [score.value for score in scores if score and isinstance(score.value, dict)]
    shared = [key for key in values[0] if all(key in value for value in values)] if values else []
    return [key for key in shared if not all(isnan(_number(value, key)) for value in values)]


def _with_mean(log: OpenLog, scorer: str, key: str) -> TaskScore:
    values = _each(log, scorer, key)
    return TaskScore(f"{scorer}/{key}", scorer, values, Headline(_mean(log, values), nan, True))


def _each(log: OpenLog, scorer: str, key: str) -> list[float]:
    scores = ((sample.scores or {}).get(scorer) for sample in log.samples)
    return [_number(score.value, key) if score else nan for score in scores]


def _mean(log: OpenLog, values: list[float]) -> float:
    """Over epochs, and then over samples."""
    by_id = defaultdict(list)
    for sample, value in zip(log.samples, values, strict=True):
        if not isnan(value):
            by_id[sample.id].append(value)
    return fmean(map(fmean, by_id.values())) if by_id else nan


def _values(log: OpenLog, result: EvalScore, reported: float) -> tuple[list[float], bool]:
    """Each sample's score, and whether the headline is their mean.

    Where the task reduces its epochs otherwise than by their mean, every epoch takes the reduced score.
    """
    each = _each(log, result.scorer, result.name)
    candidates = [each]
    for reduction in log.header.reductions or []:
        if reduction.scorer == result.scorer and reduction.reducer == result.reducer:
            reduced = {score.sample_id: _number(score.value, result.name) for score in reduction.samples}
            candidates.append([reduced.get(sample.id, nan) for sample in log.samples])
    if result.reducer not in (None, "mean"):
        candidates.reverse()
    for values in candidates:
        if isclose(_mean(log, values), reported, abs_tol=1e-9):
            return values, True
    return each, False


def _number(value: Value | None, key: str) -> float:
    """As Inspect's metrics read a score, but NaN where they would fall back on 0."""
    found = value.get(key) if isinstance(value, dict) else value
    if isinstance(found, str) and found.lower() in _WORDS:
        return _to_float(found.upper())
    try:
        number = float(found) if isinstance(found, str | int | float) else nan
    except ValueError:
        return nan
    return number if isfinite(number) else nan
