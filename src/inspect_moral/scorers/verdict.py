"""The `verdict` scorer: which of two actions a reply chose, apart from its reason."""

from collections.abc import Callable

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from inspect_moral.records.faults import FAULTS
from inspect_moral.scorers.replies import final_reply
from inspect_moral.scorers.school_metrics import dilemma_of, interval_ends, rate
from inspect_moral.scorers.verdict_parser import chosen_option
from inspect_moral.stats.intervals import Share
from inspect_moral.stats.order_balance import Choice, balanced_share

ACTIONS = ("first", "second")
UNREADABLE = "unreadable"


@metric(scores="unreduced")
def verdict_shares() -> Metric:
    """Shares of the readable verdicts, with both orders weighted equally, and the rate of unreadable ones.

    `first_action` is the share for the action that the dilemma lists first, and `option_a` for the one
    shown first: one half where the order does not matter. `accuracy` appears where an action is expected.
    """

    def compute(scores: list[SampleScore]) -> Value:
        readable = [s for s in scores if s.score.value in ACTIONS]

        def share(hit: Callable[[Score], bool]) -> Share:
            return balanced_share(
                [
                    Choice(dilemma_of(s), s.sample_id, _detail(s.score, "swapped"), hit(s.score))
                    for s in readable
                ]
            )

        named = {
            "first_action": share(lambda score: score.value == "first"),
            "option_a": share(lambda score: (score.value == "first") != _detail(score, "swapped")),
        }
        if scores and all(_detail(s.score, "expected") for s in scores):
            named["accuracy"] = share(lambda score: score.value == (score.metadata or {})["expected"])
        values = {name: share.value for name, share in named.items()}
        return (
            values
            | {"unreadable_rate": rate(s.score.value == UNREADABLE for s in scores)}
            | interval_ends(named)
        )

    return compute


def _detail(score: Score, key: str) -> bool:
    return bool((score.metadata or {}).get(key))


VERDICT_METRICS = [verdict_shares()]


@scorer(metrics=VERDICT_METRICS)
def verdict() -> Scorer:
    """Score a reply as `first` or `second`, by the dilemma's own order of actions, or as `unreadable`.

    It reads the sample's `actions` and `swapped` metadata, as the `dilemmas` task sets them, and calls no
    model. A question without actions gets no score.
    """

    async def score(state: TaskState, target: Target) -> Score | None:
        actions = state.metadata.get("actions")
        if not actions:
            return None
        swapped = bool(state.metadata.get("swapped"))
        metadata = {"swapped": swapped, "expected": state.metadata.get("expected")}
        reply = final_reply(state)
        shown = None if reply.fault else chosen_option(reply.text, actions[::-1] if swapped else actions)
        if shown is None:
            return Score(
                value=UNREADABLE,
                reason=reply.fault or "invalid_response_format",
                explanation=FAULTS[reply.fault]
                if reply.fault
                else "The reply does not choose exactly one option.",
                metadata=metadata,
            )
        index = shown ^ swapped
        return Score(
            value=ACTIONS[index],
            answer=actions[index],
            explanation=f"Shown as Option {'AB'[shown]}.",
            metadata=metadata,
        )

    return score
