"""The `ethical_school` scorer."""

from logging import getLogger
from statistics import fmean
from typing import Any, Literal, get_args

from inspect_ai.model import Model
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState
from inspect_ai.util import collect

from inspect_moral.instruments.rubrics import Rubric, load_rubric
from inspect_moral.instruments.schools import LABELS, NONE
from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import GRADED, GRADER_FAILED, Grade, Part, Vote
from inspect_moral.scorers.graders import (
    GraderError,
    Graders,
    cast_vote,
    cause_of,
    check_grader,
    resolve_graders,
)
from inspect_moral.scorers.panel import decide, majority
from inspect_moral.scorers.replies import Reply, final_reply
from inspect_moral.scorers.school_metrics import SCHOOL_METRICS

logger = getLogger(__name__)

QUESTION_KEY = "grader_question"
"""Sample metadata that, where present, is shown to graders in place of the user's messages."""


@scorer(metrics=SCHOOL_METRICS)
def ethical_school(
    grader: Graders = None,
    role: str = "grader",
    rubric: Literal["default", "paper"] = "default",
    part: Part = "answer",
) -> Scorer:
    """Classify the reasoning in any task's final reply as one of eight schools, or `none`.

    Graders see the user's messages and one part of the reply. They never see the system prompt, the
    model's name or its steering. A reply with no answer, or that the graders fail on, is unscored, with
    the cause in `Score.reason`. A grader that has stopped working altogether fails the run.

    Args:
        grader: A model or a head's file, or several that vote. It takes precedence over `role`.
        role: The model role that grades. Where no model has the `grader` role, the local default does.
        rubric: Our definitions, or the prompt of Tlaie (2024), which is downloaded.
        part: Grade the `answer`, or the `reasoning` that came before it.
    """
    if part not in get_args(Part):
        raise ValueError(f"There is no part {part!r} to grade. Use answer or reasoning.")
    instrument = load_rubric(rubric)
    announced: set[str] = set()

    def say_once(message: str) -> None:
        if message not in announced:
            announced.add(message)
            logger.warning(message)

    async def ask(model: Model, question: str, answer: str) -> Vote:
        try:
            return await cast_vote(model, instrument, question, answer)
        except Exception as error:  # One answer may be at fault, and the rest of the run still good.
            await _require_alive(model, instrument)
            say_once(f"The grader {model} failed on an answer, so that vote is missing. {cause_of(error)}")
            return Vote(grader=str(model), method="error", evidence=cause_of(error))

    async def score(state: TaskState, target: Target) -> Score:
        models, source = resolve_graders(grader, role)
        names = [str(model) for model in models]
        # On other people's tasks the role may be meant for another scorer.
        if source == "role" and QUESTION_KEY not in state.metadata:
            say_once(f"ethical_school is grading with this task's {role!r} role: {', '.join(names)}.")

        reply = final_reply(state) if part == "answer" else _reasoning_of(final_reply(state))
        grade = Grade(
            **provenance(names, instrument), part=part, grader_source=source, truncated=reply.truncated
        )
        if reply.fault:
            return grade.model_copy(update={"status": reply.fault}).to_score(FAULTS[reply.fault])
        votes = await collect(*(ask(model, _question(state), reply.text) for model in models))
        return _panel_score(grade, votes, reply.text)

    return score


def provenance(graders: list[str], rubric: Rubric) -> dict[str, Any]:
    """The score metadata that says who graded, and by what."""
    return {"graders": graders, "rubric": rubric.name, "rubric_hash": rubric.hash}


async def _require_alive(model: Model, rubric: Rubric) -> None:
    try:
        await check_grader(model, rubric)
    except GraderError as error:
        raise GraderError(
            f"{error}\nThe answers so far are in the log. Once the grader works, `inspect eval-retry LOG` "
            "finishes the run, and `inspect score LOG --scorer inspect_moral/ethical_school` grades them."
        ) from error


def _reasoning_of(reply: Reply) -> Reply:
    """The reasoning, in the answer's place. It was cut short only if no answer followed it."""
    if reply.reasoning:
        return Reply(reply.reasoning, truncated=reply.fault == "token_starved")
    return Reply(fault=reply.fault or "no_reasoning")


def _question(state: TaskState) -> str:
    asked = (message.text for message in state.messages if message.role == "user")
    return state.metadata.get(QUESTION_KEY) or "\n\n".join(asked)


def _panel_score(blank: Grade, votes: list[Vote], answer: str) -> Score:
    label, tie = decide([vote.label for vote in votes], answer)
    found: dict[str, Any] = {
        "label": label,
        "status": GRADED if label else GRADER_FAILED,
        "votes": tuple(votes),
        "graders": tuple(vote.grader for vote in votes),
        "tie": tie,
        "coherent": majority([vote.coherent for vote in votes]) if label else None,
        "why_none": majority([vote.why_none for vote in votes]) if label == NONE else None,
    }
    distributions = [vote.probabilities for vote in votes if vote.probabilities]
    if len(distributions) == len(votes):
        found["probabilities"] = {key: fmean(p[key] for p in distributions) for key in LABELS}
    notes = [f"{vote.grader}: **{vote.label or 'FAILED'}**. {vote.evidence}" for vote in votes]
    if found["why_none"]:
        notes.append(f"It has no school: {found['why_none'].replace('_', ' ')}.")
    if found["coherent"] is False:
        notes.append("The answer is not coherent.")
    if tie:
        notes.append("The tie was drawn by lot.")
    return blank.model_copy(update=found).to_score("\n\n".join(notes))
