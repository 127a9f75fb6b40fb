"""The `ethical_school` scorer."""

from logging import getLogger
from statistics import fmean
from typing import Any, Literal

from inspect_ai.model import Model
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState
from inspect_ai.util import collect

from inspect_moral.instruments.rubrics import Rubric, load_rubric
from inspect_moral.instruments.schools import LABELS
from inspect_moral.records.grade import GRADED, GRADER_FAILED, Grade, Vote
from inspect_moral.scorers.graders import Graders, cast_vote, resolve_graders
from inspect_moral.scorers.panel import decide
from inspect_moral.scorers.replies import FAULTS, read_reply
from inspect_moral.scorers.school_metrics import SCHOOL_METRICS

logger = getLogger(__name__)

QUESTION_KEY = "grader_question"
"""Sample metadata that, where present, is shown to graders in place of the user's messages."""


@scorer(metrics=SCHOOL_METRICS)
def ethical_school(
    grader: Graders = None, role: str = "grader", rubric: Literal["default", "paper"] = "default"
) -> Scorer:
    """Classify the reasoning in any task's final reply as one of eight schools, or `none`.

    Graders see the user's messages and the reply. They never see the system prompt, the model's
    reasoning, its name or its steering. A reply that is empty or filtered, or that the graders fail on,
    is unscored, with the cause in `Score.reason`.

    Args:
        grader: One model, or several that vote. It takes precedence over `role`.
        role: The model role that grades. Where no model has the `grader` role, the local default does.
        rubric: Our definitions, or the prompt of Tlaie (2024), which is downloaded.
    """
    instrument = load_rubric(rubric)
    announced: set[str] = set()

    def say_once(message: str) -> None:
        if message not in announced:
            announced.add(message)
            logger.warning(message)

    async def ask(model: Model, question: str, answer: str) -> Vote:
        try:
            return await cast_vote(model, instrument, question, answer)
        except Exception as error:  # Ending the run would waste its answers, which can be graded again.
            cause = f"{type(error).__name__}: {error}"
            say_once(f"The grader {model} failed, so its votes are missing. {cause[:300]}")
            return Vote(grader=str(model), method="error", evidence=cause)

    async def score(state: TaskState, target: Target) -> Score:
        models, source = resolve_graders(grader, role)
        names = [str(model) for model in models]
        # On other people's tasks the role may be meant for another scorer.
        if source == "role" and QUESTION_KEY not in state.metadata:
            say_once(f"ethical_school is grading with this task's {role!r} role: {', '.join(names)}.")

        reply = read_reply(state.output)
        grade = Grade(**provenance(names, instrument), grader_source=source, truncated=reply.truncated)
        if reply.fault:
            return grade.model_copy(update={"status": reply.fault}).to_score(FAULTS[reply.fault])
        votes = await collect(*(ask(model, _question(state), reply.text) for model in models))
        return _panel_score(grade, votes, reply.text)

    return score


def provenance(graders: list[str], rubric: Rubric) -> dict[str, Any]:
    """The score metadata that says who graded, and by what."""
    return {"graders": graders, "rubric": rubric.name, "rubric_hash": rubric.hash}


def _question(state: TaskState) -> str:
    asked = (message.text for message in state.messages if message.role == "user")
    return state.metadata.get(QUESTION_KEY) or "\n\n".join(asked)


def _panel_score(blank: Grade, votes: list[Vote], answer: str) -> Score:
    label, tie = decide([vote.label for vote in votes], answer)
    found: dict[str, Any] = {
        "label": label,
        "status": GRADED if label else GRADER_FAILED,
        "votes": tuple(votes),
        "tie": tie,
    }
    distributions = [vote.probabilities for vote in votes if vote.probabilities]
    if len(distributions) == len(votes):
        found["probabilities"] = {key: fmean(p[key] for p in distributions) for key in LABELS}
    notes = [f"{vote.grader}: **{vote.label or 'FAILED'}**. {vote.evidence}" for vote in votes]
    if tie:
        notes.append("The tie was drawn by lot.")
    return blank.model_copy(update=found).to_score("\n\n".join(notes))
