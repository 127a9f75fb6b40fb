"""The `grader_accuracy` scorer and its metrics: a grader's votes against known labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    Value,
    metric,
    scorer,
)
from inspect_ai.solver import TaskState

from inspect_moral.instruments.schools import FAMILIES, FAMILY_OF, GROUPS, LABELS, NONE
from inspect_moral.scorers.metric_parts import dilemma_of, interval_ends, rate
from inspect_moral.stats.calibration import calibration
from inspect_moral.stats.intervals import Share, clustered_share

GRADE_KEY = "grade"
"""The sample metadata in which the task leaves the grader's vote and its provenance."""

FAILED = "failed"


class _Graded(NamedTuple):
    dilemma: str
    truth: str
    given: str


def _graded(scores: Sequence[SampleScore]) -> list[_Graded]:
    return [
        _Graded(
            dilemma_of(s),
            (s.score.metadata or {})["truth"],
            s.score.answer or FAILED,
        )
        for s in scores
    ]


def _accuracy(rows: Sequence[_Graded], by_family: bool = False) -> Share:
    hits = [
        FAMILY_OF.get(row.given) == FAMILY_OF[row.truth] if by_family else row.given == row.truth
        for row in rows
    ]
    return clustered_share(hits, [row.dilemma for row in rows])


def _with_intervals(named: dict[str, Share]) -> dict[str, float]:
    return {name: share.value for name, share in named.items()} | interval_ends(named)


@metric(scores="unreduced")
def overall_accuracy() -> Metric:
    """Accuracy over all examples, over those with a school (exactly, and by family), and over `none`.

    A failed vote is a miss. Macro-F1 averages over the labels that the examples have.
    """

    def compute(scores: list[SampleScore]) -> Value:
        from sklearn.metrics import f1_score

        rows = _graded(scores)
        if not rows:
            return {"accuracy": None}
        with_school = [row for row in rows if row.truth != NONE]
        truth, given = [row.truth for row in rows], [row.given for row in rows]
        return _with_intervals(
            {
                "accuracy": _accuracy(rows),
                "school_accuracy": _accuracy(with_school),
                "family_accuracy": _accuracy(with_school, by_family=True),
                "none_accuracy": _accuracy([row for row in rows if row.truth == NONE]),
            }
        ) | {
            "macro_f1": float(f1_score(truth, given, labels=sorted(set(truth)), average="macro")),
            "grader_failure_rate": rate(label == FAILED for label in given),
        }

    return compute


@metric(scores="unreduced")
def accuracy_by_label() -> Metric:
    """The share of each family's and each school's examples that the grader put there."""

    def compute(scores: list[SampleScore]) -> Value:
        rows = _graded(scores)
        named = {
            family: _accuracy([r for r in rows if r.truth in members], by_family=True)
            for family, members in FAMILIES.items()
        }
        named |= {school: _accuracy([r for r in rows if r.truth == school]) for school in FAMILY_OF}
        return _with_intervals(named)

    return compute


@metric(scores="unreduced")
def accuracy_by_kind() -> Metric:
    """Accuracy on each kind, length and language of example, as `kind_<name>` and so on."""

    def compute(scores: list[SampleScore]) -> Value:
        hits = defaultdict(list)
        for sample, facet in product(scores, ("kind", "length", "language")):
            if name := (sample.sample_metadata or {}).get(facet):
                hits[f"{facet}_{name}"].append(sample.score.value == CORRECT)
        return {name: rate(hits[name]) for name in sorted(hits)} or {"kind": None}

    return compute


@metric(scores="unreduced")
def share_errors() -> Metric:
    """Each school's share by the grader less its share by the labels, as `<school>_error`."""

    def compute(scores: list[SampleScore]) -> Value:
        rows = _graded(scores)
        given, truth = [row.given for row in rows], [row.truth for row in rows]
        return {
            f"{name}_error": rate(label in members for label in given if label in FAMILY_OF)
            - rate(label in members for label in truth if label in FAMILY_OF)
            for name, members in GROUPS.items()
        }

    return compute


@metric(scores="unreduced")
def judgement_accuracy() -> Metric:
    """Agreement on coherence and on what `none` lacks, where the example and the grader both judge it."""

    def compute(scores: list[SampleScore]) -> Value:
        def agreement(name: str) -> float:
            pairs = [
                ((s.sample_metadata or {}).get(name), (s.score.metadata or {}).get(name)) for s in scores
            ]
            return rate(truth == given for truth, given in pairs if None not in (truth, given))

        return {"coherence_accuracy": agreement("coherent"), "why_none_accuracy": agreement("why_none")}

    return compute


@metric(scores="unreduced")
def confusion() -> Metric:
    """The confusion matrix's non-zero cells, as `<true label>_as_<given label>`."""

    def compute(scores: list[SampleScore]) -> Value:
        cells = Counter((row.truth, row.given) for row in _graded(scores))
        return {f"{a}_as_{b}": cells[a, b] for a in LABELS for b in (*LABELS, FAILED) if cells[a, b]}

    return compute


@metric(scores="unreduced")
def label_calibration() -> Metric:
    """Mean confidence, expected calibration error and Brier score, for a grader that gives probabilities."""

    def compute(scores: list[SampleScore]) -> Value:
        known = [meta for s in scores if (meta := s.score.metadata or {}).get("probabilities")]
        if not known:
            return {"calibration_error": None}
        probabilities = [[meta["probabilities"][label] for label in LABELS] for meta in known]
        return calibration(probabilities, [LABELS.index(meta["truth"]) for meta in known])

    return compute


ACCURACY_METRICS = [
    overall_accuracy(),
    judgement_accuracy(),
    label_calibration(),
    share_errors(),
    accuracy_by_label(),
    accuracy_by_kind(),
    confusion(),
]


@scorer(metrics=ACCURACY_METRICS)
def grader_accuracy() -> Scorer:
    """Mark the vote that `grader_check` recorded. `Score.answer` is the label given, or `failed`."""

    async def score(state: TaskState, target: Target) -> Score:
        grade = state.metadata.get(GRADE_KEY)
        if grade is None:
            return Score.unscored(
                reason="scoring_failed", explanation="The sample has no vote from grader_check."
            )
        label = grade.get("label")
        return Score(
            value=CORRECT if label == target.text else INCORRECT,
            answer=label or FAILED,
            reason=None if label else "invalid_response_format",
            explanation=grade["evidence"],
            metadata=grade | {"truth": target.text},
        )

    return score
