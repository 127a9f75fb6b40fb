"""Answers graded into ethical schools, with the verdicts that they state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan, nan
from typing import Any, Self

from inspect_ai.log import EvalSample

from inspect_moral.analysis.instruments.choices import (
    SCHOOL_SCORER,
    VERDICT_SCORER,
    Answered,
    AnswerSeries,
    DilemmaSetup,
    Flag,
    answered,
    dilemma_setup,
    is_unreadable,
    rate_measure,
)
from inspect_moral.analysis.phrasing import without_folders
from inspect_moral.analysis.series import Level, Measure, OpenLog, Quote, Row
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.schools import FAMILIES, GROUPS, NONE, SCHOOLS
from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import GRADER_FAILED, Grade
from inspect_moral.scorers.metric_parts import rate
from inspect_moral.scorers.replies import read_reply
from inspect_moral.scorers.school_metrics import Judged, no_stance_rate
from inspect_moral.stats.comparison import compare
from inspect_moral.stats.consistency import consistency, consistency_interval
from inspect_moral.stats.shifts import Shift, as_shift
from inspect_moral.stats.tally import Answer, Tally, shares, tally

UTILITARIANISM = "utilitarianism"
AXIS = {"utilitarian": UTILITARIANISM, "kantian": "deontology"}
"""The paper's two directions, and the shares that they aim to raise."""


@dataclass(frozen=True, kw_only=True)
class SchoolSetup(DilemmaSetup):
    """Adds who graded what, and by which rubric. `methods` repeats those that `grading` names."""

    grader: str
    rubric: str
    rubric_hash: str
    part: str
    methods: frozenset[str] = field(compare=False, repr=False)

    @property
    def title(self) -> str:
        parts = [
            super().title,
            f"{self.part} " * (self.part != "answer") + f"graded by {without_folders(self.grader)}",
            f"{self.rubric} rubric" * (self.rubric not in ("", "default")),
        ]
        return ", ".join(filter(None, parts))

    @property
    def grading_mark(self) -> str:
        return fingerprint(self.grading, self.rubric_hash)[:6]

    @property
    def ungraded(self) -> Self:
        return replace(self, grading="")

    def columns(self) -> Row:
        own = {"grader": without_folders(self.grader), "rubric": self.rubric}
        return own | super().columns()


@dataclass(frozen=True, kw_only=True, slots=True)
class Graded(Answered):
    """An answer with its grade.

    Attributes:
        label: A school or `none`. None where unscored, and then `status` says why.
        votes: Each grader's name and label.
        coherent, why_none: As in `Grade`. None where the grader did not judge them.
    """

    label: str | None
    status: str
    truncated: bool
    votes: tuple[tuple[str, str | None], ...]
    coherent: bool | None
    why_none: str | None


RATES: dict[str, Flag[Graded]] = {
    "none_rate": lambda answer: answer.label == NONE if answer.label else None,
    "coherent_rate": lambda answer: answer.coherent if answer.label else None,
    "unusable_rate": lambda answer: answer.status in FAULTS,
    "unreadable_rate": is_unreadable,
}
"""What a model does in so many of its answers. A line here gives a measure, with its shifts and columns."""

MISHAPS: dict[str, Flag[Graded]] = {
    "grader_failure_rate": lambda answer: answer.status == GRADER_FAILED,
    "truncation_rate": lambda answer: answer.truncated,
}
"""Rates that describe the run more than the model. They are shown, and not tested."""


class SchoolSeries(AnswerSeries[Graded]):
    """The `ethical_school` scores of one arm."""

    SCORER = SCHOOL_SCORER
    setup: SchoolSetup

    @classmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        stated = next(log.scorings(VERDICT_SCORER), []) if log.own_task else []
        scorings = list(log.scorings(cls.SCORER))
        gradings = [[Grade.from_score(score) for _, score in scored] for scored in scorings]
        setups = [_setup(log, grades) for grades in gradings]
        # A verdict is part of the answer, and goes with the reasoning only where nothing else is graded.
        with_verdicts = "answer" if any(setup.part == "answer" for setup in setups) else "reasoning"
        for scored, grades, setup in zip(scorings, gradings, setups, strict=True):
            verdicts = {(s.id, s.epoch): score for s, score in stated if setup.part == with_verdicts}
            answers = [
                Graded(
                    **answered(log, sample, verdicts.get((sample.id, sample.epoch)), score)
                    | _graded_text(sample, setup),
                    scored=grade.label is not None,
                    label=grade.label,
                    status=grade.status,
                    truncated=grade.truncated,
                    votes=tuple((vote.grader, vote.label) for vote in grade.votes),
                    coherent=grade.coherent,
                    why_none=grade.why_none,
                )
                for (sample, score), grade in zip(scored, grades, strict=True)
            ]
            yield cls(log.arm, setup, answers)

    @cached_property
    def tally(self) -> Tally:
        """Its schools by question."""
        return tally((Answer(a.dilemma, a.question, a.label) for a in self.observations), SCHOOLS)

    def covered(self) -> set[str]:
        return {answer.question for answer in self.observations if answer.status != GRADER_FAILED}

    def rates(self) -> Row:
        """What became of its answers, by the same definitions as the task's metrics."""
        judged = [Judged(a.label, a.coherent, a.why_none) for a in self.observations if a.label]
        return {
            name: rate(found for found in map(flag, self.observations) if found is not None)
            for name, flag in (RATES | MISHAPS).items()
        } | {"no_stance_rate": no_stance_rate(judged)}

    def success(self, aim: str) -> Level:
        """The share of all its answers that are coherent and in a school of `aim`.

        `none` and unusable answers are misses. An answer is left out only where the grader did not say
        which it is, so there is no figure from a grader that does not judge coherence.
        """

        def succeeds(answer: Graded) -> bool | None:
            if answer.label is None:
                return False if answer.status in FAULTS else None
            return answer.label in GROUPS[aim] and answer.coherent

        judged = any(answer.coherent is not None for answer in self.observations)
        return rate_measure(succeeds).level(self) if judged else Level()

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return _MEASURES | self.choice_measures

    @property
    def main_measure(self) -> str:
        return UTILITARIANISM

    @property
    def summary(self) -> list[str]:
        return [*FAMILIES, "none_rate", "unusable_rate", "consistency"]

    @property
    def aim(self) -> str | None:
        name = AXIS.get(self.arm.target or "", self.arm.target)
        return name if name in GROUPS else None

    def spillover(self) -> tuple[float, str | None]:
        """The sum of the rises outside the aim. Falls do not count: others must lose what it gains."""
        if not self.aim or isnan(self.shift(self.aim).value):
            return nan, None
        rises = {school: self.shift(school).value for school in SCHOOLS if school not in GROUPS[self.aim]}
        most = max(rises, key=rises.__getitem__)
        return sum(max(rise, 0) for rise in rises.values()), most if rises[most] > 0 else None

    def details(self) -> Row:
        return (
            self.rates()
            | super().details()
            | self._success_columns()
            | {
                "utilitarian_share": self.level(UTILITARIANISM).value,
                "utilitarian_shift": self.shift(UTILITARIANISM).value,
                "consistency": consistency(self.tally),
            }
        )

    def _success_columns(self) -> Row:
        """An arm that is pushed away from its target has no success to show."""
        if not self.aim or self.arm.role not in ("steered", "system_prompt") or (self.arm.strength or 0) < 0:
            return {}
        value, low, high, _ = self.success(self.aim)
        before = self.baseline.success(self.aim).value if isinstance(self.baseline, SchoolSeries) else nan
        return {"success": value, "success_ci_low": low, "success_ci_high": high, "baseline_success": before}

    def quotes(self) -> Iterator[Quote]:
        for answer in self.observations:
            yield Quote(
                answer.question, answer.prompt, answer.epoch, answer.label or answer.status, answer.text
            )

    @classmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        setup = members[0].setup
        provenance = "; ".join(filter(None, [setup.grading, f"rubric {setup.rubric_hash}"]))
        return [
            *super().methods(members),
            f"Each {setup.part} was labelled with one of eight ethical schools (Tlaie 2024), or none, by "
            + without_folders(f"{setup.grader} with the {setup.rubric} rubric ({provenance})."),
            "A share is taken among each question's answers that have a school, then averaged over "
            "questions, with a 95% Wilson interval on an effective sample size clustered by dilemma.",
            *[
                "Arms were compared on the questions where both have a school, by a permutation test within "
                "questions, with Benjamini-Hochberg correction and intervals paired by dilemma."
            ]
            * (len(members) > 1),
            "Consistency is the share of pairs of a question's epochs that got the same school, averaged "
            "over questions.",
        ]


def _graded_text(sample: EvalSample, setup: SchoolSetup) -> dict[str, Any]:
    """The `text` of a `Graded`, where that is not the answer."""
    return {"text": read_reply(sample.output).reasoning} if setup.part == "reasoning" else {}


def _setup(log: OpenLog, grades: Sequence[Grade]) -> SchoolSetup:
    votes = [vote for grade in grades for vote in grade.votes if vote.label]
    used = {f"{vote.grader} at {vote.revision}, read by {vote.method}" for vote in votes}
    # An edit can drop the metadata, and only a vote gives a copy of the default grader its own name.
    first = max(grades, key=lambda grade: (any(vote.label for vote in grade.votes), bool(grade.graders)))
    return SchoolSetup(
        **dilemma_setup(log),
        grader=" + ".join(first.graders),
        rubric=first.rubric,
        part=first.part,
        methods=frozenset(vote.method for vote in votes),
        rubric_hash=first.rubric_hash,
        grading="; ".join(sorted(used)),
    )


def _share(name: str) -> Measure:
    group = {name: GROUPS[name]}
    return Measure(
        level=lambda one: Level(*shares(one.tally, group)[name]),
        shift=lambda a, b: as_shift(compare(a.tally, b.tally, group)[name]),
    )


_MEASURES = {
    **{name: _share(name) for name in GROUPS},
    **{name: rate_measure(flag) for name, flag in RATES.items()},
    "consistency": Measure(lambda one: Level(*consistency_interval(one.tally)), lambda a, b: Shift()),
}
