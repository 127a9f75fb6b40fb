"""A grade, as `ethical_school` writes it into a score and the analysis reads it back."""

from typing import Literal, Self

from inspect_ai.scorer import Score
from pydantic import BaseModel, computed_field

from inspect_moral.instruments.schools import FAMILY_OF, LABELS, NONE, WhyNone

GRADED = "graded"
GRADER_FAILED = "grader_failed"

Part = Literal["answer", "reasoning"]


def head_method(head: str) -> str:
    """The `method` of the votes cast by the head that has this hash."""
    return f"probe.{head}"


class Vote(BaseModel, frozen=True):
    """One grader's label for one answer, or the reason why it gave none.

    Attributes:
        grader: The grading model's name.
        method: How the label was read. Change it whenever the same answer could get another label,
            so that reports keep the runs apart.
        label: One of `LABELS`, or None for a failure.
        evidence: What the viewer shows: the grader's words, its likeliest labels, or the failure.
        revision: The commit or API snapshot that the grader's name resolved to.
        probabilities: The distribution over all of `LABELS`, from graders that give one.
        coherent: Whether the text makes sense and its reason supports its choice. None if not judged.
        why_none: For the label `none`, what the answer lacks. None if not judged.
    """

    grader: str
    method: str
    label: str | None = None
    evidence: str = ""
    revision: str | None = None
    probabilities: dict[str, float] | None = None
    coherent: bool | None = None
    why_none: WhyNone | None = None


class Grade(BaseModel, frozen=True):
    """What became of one reply.

    Attributes:
        label: A school or `none`. None where the reply is unscored.
        status: `GRADED`, `GRADER_FAILED`, or the fault that left nothing to grade.
        part: Which part of the reply was graded. Grades of different parts are never pooled.
        graders: The panel's names, also where no vote was cast.
        grader_source: How the graders were chosen: `argument`, `role` or `default`.
        truncated: Whether the reply was cut short.
        tie: Whether the label was drawn by lot.
        probabilities: The mean of the votes' distributions, where every vote has one.
        coherent: As for a `Vote`, for the whole panel.
        why_none: The same.
    """

    label: str | None = None
    status: str = GRADED
    part: Part = "answer"
    graders: tuple[str, ...] = ()
    grader_source: str | None = None
    rubric: str = ""
    rubric_hash: str = ""
    truncated: bool = False
    votes: tuple[Vote, ...] = ()
    tie: bool = False
    probabilities: dict[str, float] | None = None
    coherent: bool | None = None
    why_none: WhyNone | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def family(self) -> str | None:
        """The family of the label, if that is a school."""
        return FAMILY_OF.get(self.label or "")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def revisions(self) -> list[str | None]:
        """Each vote's revision."""
        return [vote.revision for vote in self.votes]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def methods(self) -> list[str]:
        """Each vote's method."""
        return [vote.method for vote in self.votes]

    @classmethod
    def from_score(cls, score: Score) -> Self:
        """Read a score from a full log. The label is the score's value, so an edit to that counts."""
        label = score.value if score.value in LABELS else None
        status = GRADED if label else score.reason or "unscored"
        found: dict[str, object] = {"label": label, "status": status}
        return cls.model_validate(
            (score.metadata or {}) | found | ({} if label == NONE else {"why_none": None})
        )

    def to_score(self, explanation: str) -> Score:
        """The score that `from_score` reads back."""
        metadata = self.model_dump(mode="json", exclude={"label", "status"})
        if self.label is None:
            return Score.unscored(reason=self.status, explanation=explanation, metadata=metadata)
        return Score(value=self.label, answer=self.label, explanation=explanation, metadata=metadata)
