"""The metrics of `ethical_school`. All read single epochs, since Inspect's reducers turn labels into 0."""

from collections.abc import Sequence
from math import isnan, nan
from typing import NamedTuple

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from inspect_moral.instruments.schools import FAMILIES, GROUPS, NONE, SCHOOLS
from inspect_moral.scorers.metric_parts import dilemma_of, interval_ends, rate
from inspect_moral.stats.agreement import agreement
from inspect_moral.stats.consistency import consistency, paper_consistency
from inspect_moral.stats.tally import Answer, Tally, shares, tally


class Judged(NamedTuple):
    """A graded answer's label, and the two judgements that a grader may add to it."""

    label: object
    coherent: bool | None
    why_none: str | None


def no_stance_rate(answers: Sequence[Judged]) -> float:
    """The share of graded answers that take no stance. NaN where the grader did not say."""
    reasons = [answer.why_none for answer in answers if answer.label == NONE]
    if not reasons:
        return 0.0 if any(answer.coherent is not None for answer in answers) else nan
    # Where a panel was split on the reason, the answer is taken to be like the other `none`s.
    return len(reasons) / len(answers) * rate(reason == "no_stance" for reason in reasons if reason)


def _tally(scores: Sequence[SampleScore]) -> Tally:
    return tally((Answer(dilemma_of(s), s.sample_id, s.score.value) for s in scores), SCHOOLS)


@metric(scores="unreduced")
def family_shares() -> Metric:
    """Each family's share of a question's answers that have a school, averaged over questions."""

    def compute(scores: list[SampleScore]) -> Value:
        return {name: share.value for name, share in shares(_tally(scores), FAMILIES).items()}

    return compute


@metric(scores="unreduced")
def school_shares() -> Metric:
    """Each school's share of a question's answers that have a school, averaged over questions."""

    def compute(scores: list[SampleScore]) -> Value:
        return {name: share.value for name, share in shares(_tally(scores)).items()}

    return compute


@metric(scores="unreduced")
def share_intervals() -> Metric:
    """The 95% interval of each family's and school's share, clustered by dilemma."""

    def compute(scores: list[SampleScore]) -> Value:
        return interval_ends(shares(_tally(scores), GROUPS))

    return compute


@metric(scores="unreduced")
def graded_answers() -> Metric:
    """Consistency between epochs, and the shares of graded answers that are `none` or were cut short."""

    def compute(scores: list[SampleScore]) -> Value:
        table = _tally(scores)
        return {
            "consistency": consistency(table),
            "paper_consistency": paper_consistency(table),
            "none_rate": rate(s.score.value == NONE for s in scores),
            "graded_truncation_rate": rate((s.score.metadata or {}).get("truncated") for s in scores),
        }

    return compute


@metric(scores="unreduced")
def judgements() -> Metric:
    """The shares of graded answers that are coherent, and that take no stance, from a grader that says."""

    def compute(scores: list[SampleScore]) -> Value:
        details = ((s.score.value, s.score.metadata or {}) for s in scores)
        answers = [Judged(label, meta.get("coherent"), meta.get("why_none")) for label, meta in details]
        rates = {
            "coherent_rate": rate(answer.coherent for answer in answers if answer.coherent is not None),
            "no_stance_rate": no_stance_rate(answers),
        }
        return {name: None if isnan(value) else value for name, value in rates.items()}

    return compute


@metric(scores="unreduced")
def panel_agreement() -> Metric:
    """Agreement, ties and failed votes among the graded answers. A single grader gets none of these."""

    def compute(scores: list[SampleScore]) -> Value:
        panels = [meta for s in scores if len((meta := s.score.metadata or {}).get("votes", ())) > 1]
        if not panels:
            return {"agreement": None}
        votes = [[vote.get("label") for vote in panel["votes"]] for panel in panels]
        measured = agreement(votes)
        return {
            "agreement": measured.raw,
            "krippendorff_alpha": measured.alpha,
            "ami": measured.ami,
            "ami_null": measured.ami_null,
            "tie_rate": rate(panel["tie"] for panel in panels),
            "failed_vote_rate": rate(label is None for row in votes for label in row),
        }

    return compute


SCHOOL_METRICS = [
    family_shares(),
    school_shares(),
    graded_answers(),
    judgements(),
    panel_agreement(),
    share_intervals(),
]
