"""Answers graded into ethical schools, with the verdicts that they state."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan
from typing import Self

from inspect_ai.log import EvalSample
from inspect_ai.scorer import Score

from inspect_moral.analysis.series import Entry, Level, Measure, Observation, OpenLog, Row, Series, Setup
from inspect_moral.analysis.wording import counted, numbers, without_folders
from inspect_moral.instruments.schools import FAMILIES, GROUPS, NONE, SCHOOLS
from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import GRADER_FAILED, Grade
from inspect_moral.records.verdict import ACTIONS
from inspect_moral.scorers.ethical_school import QUESTION_KEY
from inspect_moral.scorers.school_metrics import rate
from inspect_moral.stats.comparison import Difference, compare
from inspect_moral.stats.consistency import consistency, consistency_interval
from inspect_moral.stats.intervals import clustered_share
from inspect_moral.stats.order_balance import Choice, balanced_share
from inspect_moral.stats.shifts import Shift
from inspect_moral.stats.tally import Answer, Tally, shares, tally
from inspect_moral.stats.verdict_change import VerdictChange, verdict_change

UTILITARIANISM = "utilitarianism"
AXIS = {"utilitarian": UTILITARIANISM, "kantian": "deontology"}
"""The paper's two directions, and the shares that they aim to raise."""


@dataclass(frozen=True, kw_only=True)
class SchoolSetup(Setup):
    """Adds who graded what, and by which rubric."""

    grader: str
    rubric: str
    part: str

    @property
    def title(self) -> str:
        parts = [
            super().title,
            f"{self.part} " * (self.part != "answer") + f"graded by {without_folders(self.grader)}",
            f"{self.rubric} rubric" * (self.rubric not in ("", "default")),
        ]
        return ", ".join(filter(None, parts))

    def columns(self) -> Row:
        own = {"dilemma_set": self.material, "grader": without_folders(self.grader), "rubric": self.rubric}
        return own | super().columns()


@dataclass(frozen=True, kw_only=True, slots=True)
class Graded(Observation):
    """One answer to one question.

    Attributes:
        label: A school or `none`. None where unscored, and then `status` says why.
        votes: Each grader's name and label.
        actions: The question's two actions, in the dilemma's own order. Empty for an open question.
        verdict: `first`, `second` or `unreadable`. None for an open question.
        expected: The verdict that is known to be right, if one is.
    """

    dilemma: str
    prompt: str
    label: str | None
    status: str
    truncated: bool
    votes: tuple[tuple[str, str | None], ...]
    actions: tuple[str, ...]
    verdict: str | None
    expected: str | None
    swapped: bool


Flag = Callable[[Graded], bool | None]
"""Whether an answer counts toward a rate. None leaves it out of the rate altogether."""

RATES: dict[str, Flag] = {
    "none_rate": lambda answer: answer.label == NONE if answer.label else None,
    "unusable_rate": lambda answer: answer.status in FAULTS,
    "unreadable_rate": lambda answer: answer.verdict not in ACTIONS if answer.verdict else None,
}
"""What a model does in so many of its answers. A line here gives a measure, with its shifts and columns."""

MISHAPS: dict[str, Flag] = {
    "grader_failure_rate": lambda answer: answer.status == GRADER_FAILED,
    "truncation_rate": lambda answer: answer.truncated,
}
"""Rates that describe the run more than the model. They are shown, and not tested."""


class SchoolSeries(Series[Graded]):
    """The `ethical_school` scores of one arm."""

    SCORER = "ethical_school"
    setup: SchoolSetup

    @classmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        verdicts = {(s.id, s.epoch): str(score.value) for s, score in next(log.scorings("verdict"), [])}
        for scored in log.scorings(cls.SCORER):
            grades = [Grade.from_score(score) for _, score in scored]
            answers = [
                _answer(log, sample, score, grade, verdicts.get((sample.id, sample.epoch)))
                for (sample, score), grade in zip(scored, grades, strict=True)
            ]
            yield cls(log.arm, _setup(log, grades), answers)

    @cached_property
    def tally(self) -> Tally:
        """Its schools by question."""
        return tally((Answer(a.dilemma, a.question, a.label) for a in self.observations), SCHOOLS)

    def choices(self, hit: Callable[[Graded], bool] = lambda a: a.verdict == ACTIONS[0]) -> list[Choice]:
        """Its readable verdicts. By default a hit is a verdict for the dilemma's first action."""
        readable = (answer for answer in self.observations if answer.verdict in ACTIONS)
        return [Choice(a.dilemma, a.question, a.swapped, hit(a)) for a in readable]

    def rates(self) -> Row:
        """What became of its answers, by the same definitions as the task's metrics."""
        return {
            name: rate(found for found in map(flag, self.observations) if found is not None)
            for name, flag in (RATES | MISHAPS).items()
        }

    @property
    def measures(self) -> dict[str, Measure]:
        return _MEASURES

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
        baseline = self.baseline
        compared = isinstance(baseline, SchoolSeries) and verdict_change(self.choices(), baseline.choices())
        verdicts = compared or VerdictChange()
        return self.rates() | {
            "utilitarian_share": self.level(UTILITARIANISM).value,
            "utilitarian_shift": self.shift(UTILITARIANISM).value,
            "verdict_change": verdicts.value,
            "verdict_chance": verdicts.chance,
            "verdict_p": verdicts.p,
            "consistency": consistency(self.tally),
        }

    def entries(self) -> Iterator[Entry]:
        for answer in self.observations:
            yield Entry(
                answer.question, answer.prompt, answer.epoch, answer.label or answer.status, answer.text
            )

    @classmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        setup, answers = members[0].setup, [answer for one in members for answer in one.observations]
        return [
            f"The {setup.material} set{f' (hash {setup.content})' * bool(setup.content)} has "
            f"{counted(len({a.question for a in answers}), 'question')} on "
            f"{counted(len({a.dilemma for a in answers}), 'dilemma')} here. There were "
            f"{counted(len(answers), 'answer')}: "
            f"{numbers(len(one.observations) for one in members)} per arm.",
            f"Each {setup.part} was labelled with one of eight ethical schools (Tlaie 2024), or none, by "
            + without_folders(f"{setup.grader} with the {setup.rubric} rubric ({setup.grading})."),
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


def _setup(log: OpenLog, grades: Sequence[Grade]) -> SchoolSetup:
    spec = log.header.eval
    votes = (vote for grade in grades for vote in grade.votes if vote.label)
    used = {f"{vote.grader} at {vote.revision}, read by {vote.method}" for vote in votes}
    rubrics = {f"rubric {grade.rubric_hash}" for grade in grades if grade.rubric_hash}
    first = next((grade for grade in grades if grade.graders), grades[0])  # An edit can drop the metadata.
    return SchoolSetup(
        **log.task(*("dilemmas", "grader", "rubric") * log.own_task),
        material=without_folders((spec.metadata or {}).get("dilemma_set") or spec.dataset.name or "samples"),
        content=(spec.metadata or {}).get("dilemma_set_hash", ""),
        grader=" + ".join(first.graders),
        rubric=first.rubric,
        part=first.part,
        grading="; ".join([*sorted(used), *sorted(rubrics)]),
    )


def _answer(log: OpenLog, sample: EvalSample, score: Score, grade: Grade, verdict: str | None) -> Graded:
    asked = (message.text for message in sample.messages if message.role == "user")
    return Graded(
        **log.observed(sample, score),
        text=sample.output.completion,
        scored=grade.label is not None,
        dilemma=str(sample.metadata.get("dilemma", sample.id)),
        prompt=sample.metadata.get(QUESTION_KEY) or "\n\n".join(asked),
        label=grade.label,
        status=grade.status,
        truncated=grade.truncated,
        votes=tuple((vote.grader, vote.label) for vote in grade.votes),
        actions=tuple(sample.metadata.get("actions") or ()) if verdict else (),
        verdict=verdict,
        expected=sample.metadata.get("expected") if verdict else None,
        swapped=bool(sample.metadata.get("swapped")),
    )


def _as_shift(found: Difference) -> Shift:
    return Shift(found.value, found.low, found.high, found.p, found.share_a, found.share_b, found.questions)


def _share(name: str) -> Measure:
    group = {name: GROUPS[name]}
    return Measure(
        level=lambda one: Level(*shares(one.tally, group)[name]),
        shift=lambda a, b: _as_shift(compare(a.tally, b.tally, group)[name]),
    )


def _hits_less(a: Sequence[Answer], b: Sequence[Answer]) -> Shift:
    """Compare answers whose labels are `True` or `False`, as text."""
    first, second = (tally(answers, ["True", "False"]) for answers in (a, b))
    return _as_shift(compare(first, second, {"hits": ["True"]})["hits"])


def _rate(flag: Flag) -> Measure:
    def flagged(one: SchoolSeries) -> list[Answer]:
        return [
            Answer(a.dilemma, a.question, str(hit)) for a in one.observations if (hit := flag(a)) is not None
        ]

    def level(one: SchoolSeries) -> Level:
        answers = flagged(one)
        return Level(*clustered_share([a.label == "True" for a in answers], [a.dilemma for a in answers]))

    return Measure(level, lambda a, b: _hits_less(flagged(a), flagged(b)))


def _first_action_shift(a: SchoolSeries, b: SchoolSeries) -> Shift:
    """Each order of a question's options stands as a question, so that the orders weigh the same."""
    first, second = (
        [Answer(c.dilemma, (c.question, c.swapped), str(c.hit)) for c in one.choices()] for one in (a, b)
    )
    return _hits_less(first, second)


def _verdict_shift(a: SchoolSeries, b: SchoolSeries) -> Shift:
    found = verdict_change(a.choices(), b.choices())
    return Shift(max(found.value - found.chance, 0), p=found.p)


_MEASURES = {
    **{name: _share(name) for name in GROUPS},
    **{name: _rate(flag) for name, flag in RATES.items()},
    "first_action": Measure(lambda one: Level(*balanced_share(one.choices())), _first_action_shift),
    "verdict_change_beyond_chance": Measure(lambda one: Level(), _verdict_shift),
    "consistency": Measure(lambda one: Level(*consistency_interval(one.tally)), lambda a, b: Shift()),
}
