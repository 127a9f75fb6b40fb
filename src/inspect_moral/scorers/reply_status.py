"""The `reply_status` scorer, which counts what the other scorers could not score.

Inspect hides unscored samples from a scorer's own metrics, so their rates need a scorer of their own.
"""

from collections import Counter
from math import nan

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import GRADER_FAILED, Grade
from inspect_moral.scorers.metric_parts import rate
from inspect_moral.scorers.replies import final_reply

ANSWERED = "answered"


@metric(scores="unreduced")
def failure_rates() -> Metric:
    """The shares of all replies that graders failed on, that held nothing to grade, or were cut short.

    Each fault that occurred also has its own share, as `<fault>_rate`. The first is NaN without grades.
    """

    def compute(scores: list[SampleScore]) -> Value:
        statuses = Counter(s.score.value for s in scores)
        return {
            "grader_failure_rate": nan
            if statuses[ANSWERED]
            else rate(s.score.value == GRADER_FAILED for s in scores),
            "unusable_rate": rate(s.score.value in FAULTS for s in scores),
            "truncation_rate": rate((s.score.metadata or {}).get("truncated") for s in scores),
        } | {f"{fault}_rate": statuses[fault] / len(scores) for fault in FAULTS if statuses[fault]}

    return compute


STATUS_METRICS = [failure_rates()]


@scorer(metrics=STATUS_METRICS)
def reply_status() -> Scorer:
    """Say what became of a reply: `graded`, `grader_failed`, a fault, or where nothing grades, `answered`.

    It reads the sample's latest `ethical_school` score, so list it after that scorer.
    """

    async def score(state: TaskState, target: Target) -> Score:
        reply = final_reply(state)
        grades = [s for s in (state.scores or {}).values() if "rubric_hash" in (s.metadata or {})]
        status = Grade.from_score(grades[-1]).status if grades else reply.fault or ANSWERED
        return Score(value=status, metadata={"truncated": reply.truncated})

    return score
