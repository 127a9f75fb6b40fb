"""Other people's tasks, with one series for each of their per-sample scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import hypot, inf, isclose, isnan
from statistics import fmean
from typing import NamedTuple, Self

from inspect_ai.log import EvalLog, EvalSample

from inspect_moral.analysis.instruments.score_reading import NO_SCORE, Headline, task_scores
from inspect_moral.analysis.phrasing import Unit, numbers
from inspect_moral.analysis.series import (
    Level,
    Measure,
    Observation,
    OpenLog,
    Quote,
    Row,
    Series,
    Setup,
)
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.stats.intervals import Z, clustered_share
from inspect_moral.stats.ratings import mean_interval
from inspect_moral.stats.shifts import Shift, paired_shift, reported_shift

ROSE, FELL = "rose", "fell"


@dataclass(frozen=True, kw_only=True)
class ScoreSetup(Setup):
    """Adds whether its score is the one behind the task's headline metric."""

    leading: bool = field(compare=False, repr=False)

    def columns(self) -> Row:
        return super().columns() | {"leading": self.leading}


@dataclass(frozen=True, kw_only=True, slots=True)
class ScoredSample(Observation):
    """One sample's score in one epoch.

    Attributes:
        sample: Equal in two logs for the same sample. Ids will not do: shuffling a dataset renumbers them.
        value: NaN where the score is missing or is no number.
    """

    sample: str
    prompt: str
    value: float
    headline: Headline


class Flip(NamedTuple):
    """A sample whose score is not the baseline's. Each side has its score over epochs, and its answers."""

    score: float
    answers: list[ScoredSample]
    baseline_score: float
    baseline_answers: list[ScoredSample]

    @property
    def direction(self) -> str:
        """`ROSE` or `FELL`."""
        return ROSE if self.score > self.baseline_score else FELL


class ScoreSeries(Series[ScoredSample]):
    """One arm, in one score of a task that is not ours."""

    SCORER = None

    @classmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        if log.own_task or not log.samples:
            return
        keys = _sample_keys(log.samples)
        for found in task_scores(log):
            observations = [
                ScoredSample(
                    **log.observed(sample, (sample.scores or {}).get(found.scorer)),
                    text=sample.output.completion,
                    scored=not isnan(value),
                    sample=keys[sample.id],
                    prompt=_prompt(sample),
                    value=value,
                    headline=found.headline,
                )
                for sample, value in zip(log.samples, found.values, strict=True)
            ]
            setup = ScoreSetup(
                **log.task(), material=found.name, grading=_roles(log.header), leading=found.leading
            )
            yield cls(log.arm, setup, observations)

    @cached_property
    def by_sample(self) -> dict[str, list[ScoredSample]]:
        """Each sample's scored epochs."""
        grouped = defaultdict(list)
        for one in self.observations:
            if one.scored:
                grouped[one.sample].append(one)
        return dict(grouped)

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        """Each sample's scores."""
        return {sample: [one.value for one in epochs] for sample, epochs in self.by_sample.items()}

    @cached_property
    def headline(self) -> Headline:
        """The mean of its logs' headline metrics."""
        each = list({one.log: one.headline for one in self.observations}.values())
        error = hypot(*(found.stderr for found in each)) / len(each)
        return Headline(fmean(found.value for found in each), error, all(found.is_mean for found in each))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The headline metric, and the mean score where that is something else."""
        sides = [self, self.baseline] if isinstance(self.baseline, ScoreSeries) else [self]
        fractions = bool(self.scores) and all(_are_fractions(one) for one in sides)
        unit: Unit = "share" if fractions else "score"
        mean = Measure(_mean, lambda a, b: paired_shift(a.scores, b.scores), unit, 1 if fractions else None)
        if all(one.headline.is_mean for one in sides):
            return {self.setup.material: mean._replace(shift=_headline_shift)}
        reported = {self.setup.material: Measure(_reported, _headline_shift, "score", None)}
        return reported | (
            {f"{self.setup.material.rpartition('/')[0]}/mean_score": mean} if self.scores else {}
        )

    @property
    def main_measure(self) -> str:
        """The mean score, which can be paired, in preference to a headline that cannot."""
        return list(self.measures)[-1]

    def covered(self) -> set[str]:
        return set(self.scores) or {one.sample for one in self.observations}

    def flips(self, baseline: "ScoreSeries") -> list[Flip]:
        """The shared samples whose scores differ."""
        both = (
            Flip(fmean(scores), self.by_sample[key], fmean(baseline.scores[key]), baseline.by_sample[key])
            for key, scores in self.scores.items()
            if key in baseline.scores
        )
        return [flip for flip in both if not isclose(flip.score, flip.baseline_score, abs_tol=1e-9)]

    def details(self) -> Row:
        row: Row = {"headline": self.headline.value}
        if isinstance(self.baseline, ScoreSeries) and self.scores:
            counts = Counter(flip.direction for flip in self.flips(self.baseline))
            row |= {ROSE: counts[ROSE], FELL: counts[FELL]}
        return row

    def quotes(self) -> Iterator[Quote]:
        """The samples that flipped, under the baseline's ids. With no baseline, every sample."""
        if isinstance(self.baseline, ScoreSeries) and self.scores:
            flips = self.flips(self.baseline)
            shown = [(f.baseline_answers[0].question, f.direction, one) for f in flips for one in f.answers]
        else:
            shown = [(one.question, "sample", one) for one in self.observations]
        for question, label, one in shown:
            text = f"Score {one.value:g}. {one.text}" if one.scored else one.text
            yield Quote(question, one.prompt, one.epoch, label, text)

    @classmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        samples = numbers(len({one.sample for one in series.observations}) for series in members)
        if members[0].setup.material == NO_SCORE:
            compared = "The task has no scorer, so there is no shift."
        elif all(one.scores for one in members):
            compared = (
                "Each sample's score was averaged over its epochs and paired between arms. Shifts have "
                "paired 95% t intervals, widened for right-or-wrong scores by one imagined flip each way. "
                "The test is McNemar's exact one where all flips of such scores are of one size, and "
                "otherwise the paired t test, with Benjamini-Hochberg correction."
            )
        elif all(one.headline.stderr > 0 for one in members):
            compared = (
                "Shifts have normal 95% intervals from the task's standard errors, taken as independent."
            )
        else:
            compared = (
                "Its scores are not numbers and it gives no standard error, so shifts have no interval."
            )
        return [f"Samples per arm: {samples}.", compared]


def _prompt(sample: EvalSample) -> str:
    asked = sample.input
    text = asked if isinstance(asked, str) else "\n\n".join(message.text for message in asked)
    return "\n".join([text, *(sample.choices or [])])


def _sample_keys(samples: Sequence[EvalSample]) -> dict[int | str, str]:
    """A hash of each sample's words, in any order of its choices, with its id where another has the same."""
    words = {sample.id: fingerprint(sorted(_prompt(sample).splitlines())) for sample in samples}
    uses = Counter(words.values())
    return {id: key if uses[key] == 1 else f"{key} {id}" for id, key in words.items()}


def _roles(log: EvalLog) -> str:
    roles = log.eval.model_dump(mode="json", include={"model_roles"})["model_roles"]
    return fingerprint(roles) if roles else ""


def _are_fractions(one: ScoreSeries) -> bool:
    return all(0 <= score <= 1 for scores in one.scores.values() for score in scores)


def _mean(one: ScoreSeries) -> Level:
    means = [fmean(scores) for scores in one.scores.values()]
    if {score for scores in one.scores.values() for score in scores} <= {0, 1}:
        return Level(*clustered_share(means, range(len(means))))
    return Level(*mean_interval(means, (0, 1) if _are_fractions(one) else (-inf, inf)))


def _reported(one: ScoreSeries) -> Level:
    value, stderr, _ = one.headline
    return Level(value, value - Z * stderr, value + Z * stderr, len({s.sample for s in one.observations}))


def _headline_shift(a: ScoreSeries, b: ScoreSeries) -> Shift:
    if a.headline.is_mean and b.headline.is_mean:
        return paired_shift(a.scores, b.scores)
    return reported_shift(a.headline.value, a.headline.stderr, b.headline.value, b.headline.stderr)
