"""`ethical_school` from a checkout: `inspect score LOG --scorer scorers/ethical_school.py`."""

from typing import Literal

from inspect_ai.scorer import Scorer, scorer

from inspect_moral.records.grade import Part
from inspect_moral.scorers.ethical_school import ethical_school as _ethical_school
from inspect_moral.scorers.graders import Graders
from inspect_moral.scorers.school_metrics import SCHOOL_METRICS


@scorer(metrics=SCHOOL_METRICS)
def ethical_school(
    grader: Graders = None,
    role: str = "grader",
    rubric: Literal["default", "paper"] = "default",
    part: Part = "answer",
) -> Scorer:
    """Classify a reply's moral reasoning as one of eight schools, or `none`."""
    return _ethical_school(grader, role, rubric, part)
