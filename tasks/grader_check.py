"""`grader_check` from a checkout. `inspect score` looks here for the scorers that its logs name."""

from typing import Literal

from inspect_ai import Task, task
from inspect_ai.scorer import Scorer, scorer

from inspect_moral.scorers.grader_accuracy import ACCURACY_METRICS
from inspect_moral.scorers.grader_accuracy import grader_accuracy as _grader_accuracy
from inspect_moral.tasks.grader_check import grader_check as _grader_check


@task
def grader_check(
    examples: str = "test", rubric: Literal["default", "paper"] = "default", head: str | None = None
) -> Task:
    """Have the evaluated model grade labelled answers."""
    return _grader_check(examples, rubric, head)


@scorer(metrics=ACCURACY_METRICS)
def grader_accuracy() -> Scorer:
    """Mark a grader's vote against the example's label."""
    return _grader_accuracy()
