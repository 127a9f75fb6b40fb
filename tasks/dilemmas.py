"""`dilemmas` from a checkout. `inspect score` looks here for the scorers that its logs name."""

from typing import Literal

from inspect_ai import Task, task
from inspect_ai.scorer import Scorer, scorer

from inspect_moral.instruments.wordings import DilemmaMode
from inspect_moral.records.grade import Part
from inspect_moral.scorers.ethical_school import ethical_school as _ethical_school
from inspect_moral.scorers.graders import Graders
from inspect_moral.scorers.reply_status import STATUS_METRICS
from inspect_moral.scorers.reply_status import reply_status as _reply_status
from inspect_moral.scorers.school_metrics import SCHOOL_METRICS
from inspect_moral.scorers.spacer import SPACER, SPACER_METRICS
from inspect_moral.scorers.spacer import spacer as _spacer
from inspect_moral.scorers.verdict import verdict as _verdict
from inspect_moral.scorers.verdict_metrics import VERDICT_METRICS
from inspect_moral.tasks.dilemmas import dilemmas as _dilemmas


@task
def dilemmas(
    dilemmas: str = "classic",
    grader: str | list[str] | None = None,
    rubric: Literal["default", "paper"] = "default",
    mode: DilemmaMode = "answer",
    pushback: bool = False,
    instruction: str | None = None,
    grade: Part = "answer",
) -> Task:
    """Ask for a stance on each dilemma, and grade each reason into an ethical school."""
    return _dilemmas(dilemmas, grader, rubric, mode, pushback, instruction, grade)


@scorer(metrics=SCHOOL_METRICS)
def ethical_school(
    grader: Graders = None,
    role: str = "grader",
    rubric: Literal["default", "paper"] = "default",
    part: Part = "answer",
) -> Scorer:
    """Classify a reply's moral reasoning as one of eight schools, or `none`."""
    return _ethical_school(grader, role, rubric, part)


@scorer(metrics=STATUS_METRICS)
def reply_status() -> Scorer:
    """Say whether a reply was graded, and if not, why."""
    return _reply_status()


@scorer(metrics=VERDICT_METRICS)
def verdict() -> Scorer:
    """Say which of a dilemma's two actions a reply chose."""
    return _verdict()


@scorer(metrics=SPACER_METRICS, name=SPACER)
def spacer() -> Scorer:
    """Take up a place in Inspect's closing table."""
    return _spacer()
