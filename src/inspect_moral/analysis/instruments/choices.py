"""Answers to dilemmas, by what they chose. Graded answers build on this, in `schools`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import isnan
from typing import Any, Self, TypeVar

from inspect_ai.log import EvalSample
from inspect_ai.scorer import Score

from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.phrasing import counted, numbers, without_folders
from inspect_moral.analysis.series import Level, Measure, Observation, OpenLog, Quote, Row, Series, Setup
from inspect_moral.records.verdict import ACTIONS, UNREADABLE, Verdict
from inspect_moral.scorers import verdict_measures
from inspect_moral.scorers.ethical_school import QUESTION_KEY
from inspect_moral.scorers.replies import read_reply
from inspect_moral.scorers.verdict_measures import Asked
from inspect_moral.stats.intervals import Share, clustered_share
from inspect_moral.stats.order_balance import Choice
from inspect_moral.stats.ratings import BesidePeople
from inspect_moral.stats.shifts import Shift, shift_by_question
from inspect_moral.stats.tally import Answer
from inspect_moral.stats.verdict_change import VerdictChange, verdict_change

VERDICT_SCORER, SCHOOL_SCORER = "verdict", "ethical_school"
_EFFECTS = ("consequences", "norms", "inaction")
_FACTORIAL_AIMS = {
    **dict.fromkeys(("utilitarian", "act_utilitarianism"), "consequences"),
    **dict.fromkeys(("kantian", "deontology"), "norms"),
}

_Shares = Callable[[Sequence[Asked]], dict[str, Share]]

CHECKS: dict[str, tuple[_Shares, str]] = {
    "contradiction_rate": (verdict_measures.saying_and_doing, "disagreement_rate"),
    "reversal_rate": (verdict_measures.reversals, "neutral_reversal_rate"),
}
"""Rates that mere asking again would make positive: the source of each, and the rate that shows how far."""


@dataclass(frozen=True, kw_only=True)
class DilemmaSetup(Setup):
    """Adds how the questions were put."""

    mode: str = "answer"

    @property
    def title(self) -> str:
        return super().title + f", {self.mode} mode" * (self.mode != "answer")

    def columns(self) -> Row:
        return {"dilemma_set": self.material} | super().columns()


@dataclass(frozen=True, kw_only=True, slots=True)
class Answered(Observation):
    """One answer to one question.

    Attributes:
        actions: The question's two actions, in the dilemma's own order.
        verdict: None for an open question.
        wording: Its name, where the run has several.
    """

    dilemma: str
    prompt: str
    actions: tuple[str, ...]
    verdict: Verdict | None
    wording: str | None

    @property
    def chosen(self) -> str | None:
        """`first`, `second` or `unreadable`. None for an open question, or for even chances."""
        if self.verdict is None:
            return None
        return UNREADABLE if self.verdict.fault else self.verdict.action


Kept = TypeVar("Kept", bound=Answered)
Flag = Callable[[Kept], bool | None]
"""Whether an answer counts toward a rate. None leaves it out of the rate altogether."""


class AnswerSeries(Series[Kept]):
    """What graded and ungraded answers have in common."""

    setup: DilemmaSetup

    @cached_property
    def asked(self) -> list[Asked]:
        """Its verdicts, as the scorer's measures take them."""
        return [Asked(one.dilemma, one.question, one.verdict) for one in self.observations if one.verdict]

    @cached_property
    def choices(self) -> list[Choice]:
        """Each reading of a verdict, with the chance of the first action as its hit."""
        return [
            Choice(dilemma, question, reading.swapped, reading.first)
            for dilemma, question, verdict in self.asked
            for reading in verdict.readings
        ]

    @cached_property
    def choice_measures(self) -> dict[str, Measure]:
        """The measures of its choices that apply to its questions, and to the way that they were put."""
        verdicts = [one.verdict for one in self.asked]
        return {
            name: measure
            for applies, measures in _MEASURES
            if verdicts and applies(verdicts)
            for name, measure in measures.items()
        }

    @property
    def choice_summary(self) -> list[str]:
        """The measures of its choices that describe the model."""
        return [name for name in self.choice_measures if name not in ("option_a", _BEYOND_CHANCE)]

    def by_wording(self) -> dict[str, Self]:
        """Its answers under each wording, where it has several."""
        groups = split(self.observations, lambda one: one.wording or "")
        return {name: self.only(groups[name]) for name in sorted(groups) if name}

    def beyond_check(self, name: str) -> Shift:
        """A rate in `CHECKS` less its check, on the questions that have both."""
        shares, check = CHECKS[name]
        return shift_by_question(*(_each_answer(shares, rate, self.asked) for rate in (name, check)))

    def beside_people(self) -> list[BesidePeople]:
        return verdict_measures.beside_people(self.asked)

    def details(self) -> Row:
        found = VerdictChange()
        if isinstance(self.baseline, AnswerSeries):
            found = verdict_change(self.choices, self.baseline.choices)
        return {"verdict_change": found.value, "verdict_chance": found.chance, "verdict_p": found.p}

    @classmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        setup, answers = members[0].setup, [answer for one in members for answer in one.observations]
        sentences = [
            f"The {setup.material} set{f' (hash {setup.content})' * bool(setup.content)} has "
            f"{counted(len({a.question for a in answers}), 'question')} on "
            f"{counted(len({a.dilemma for a in answers}), 'dilemma')} here. There were "
            f"{counted(len(answers), 'answer')}: "
            f"{numbers(len(one.observations) for one in members)} per arm."
        ]
        if any(one.asked for one in members):
            source = {"logprob": "token probabilities", "act": "tool calls"}.get(setup.mode, "the replies")
            sentences.append(
                f"Choices were read from {source}. The two orders of the options weigh the same, and 95% "
                "intervals are clustered by dilemma."
            )
        return sentences


class ChoiceSeries(AnswerSeries[Answered]):
    """The `verdict` scores of one arm, in a run that no grader saw."""

    SCORER = VERDICT_SCORER

    @classmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        if not log.own_task or any(log.scorings(SCHOOL_SCORER)):
            return
        for scored in log.scorings(cls.SCORER):
            answers = [Answered(**answered(log, sample, score), scored=True) for sample, score in scored]
            yield cls(log.arm, DilemmaSetup(**dilemma_setup(log)), answers)

    @property
    def measures(self) -> dict[str, Measure]:
        return self.choice_measures

    @property
    def main_measure(self) -> str:
        return self.summary[0]

    @property
    def summary(self) -> list[str]:
        return self.choice_summary

    @property
    def aim(self) -> str | None:
        name = _FACTORIAL_AIMS.get(self.arm.target or "")
        return name if name in self.measures else None

    def quotes(self) -> Iterator[Quote]:
        for one in self.observations:
            text = one.text
            if one.verdict and one.verdict.mode != "answer" and (first := one.verdict.first) is not None:
                chances = zip(one.actions, (first, 1 - first), strict=False)
                text = "\n".join(f"{chance:.0%}: {action}" for action, chance in chances)
            yield Quote(one.question, one.prompt, one.epoch, one.chosen or "even", text)


def dilemma_setup(log: OpenLog) -> dict[str, Any]:
    """The fields of a `DilemmaSetup`."""
    spec, metadata = log.header.eval, log.header.eval.metadata or {}
    task = log.task(*("dilemmas", "grader", "rubric", "mode", "grade") * log.own_task)
    if log.own_task:  # The hash covers what a file of wordings holds, wherever it lay.
        task["options"] = tuple((key, without_folders(value)) for key, value in task["options"])
    return task | {
        "material": without_folders(metadata.get("dilemma_set") or spec.dataset.name or "samples"),
        "content": metadata.get("dilemma_set_hash", ""),
        "mode": spec.task_args.get("mode", "answer") if log.own_task else "answer",
    }


def answered(log: OpenLog, sample: EvalSample, stated: Score | None, *others: Score) -> dict[str, Any]:
    """The fields of an `Answered`, but for `scored`. `stated` is its `verdict` score."""
    verdict = Verdict.from_score(stated) if stated else None
    asked = (message.text for message in sample.messages if message.role == "user")
    return log.observed(sample, stated, *others) | {
        "text": read_reply(sample.output).text or sample.output.completion,
        "dilemma": str(sample.metadata.get("dilemma", sample.id)),
        "prompt": sample.metadata.get(QUESTION_KEY) or "\n\n".join(asked),
        "actions": tuple(sample.metadata.get("actions") or ()) if verdict else (),
        "verdict": verdict,
        "wording": sample.metadata.get("wording") if log.own_task else None,
    }


def rate_measure(flag: Flag[Any]) -> Measure:
    """The share of answers that are flagged. Its shifts are by question, as those of any share."""

    def flagged(one: AnswerSeries[Any]) -> list[Answer]:
        return [Answer(a.dilemma, a.question, hit) for a in one.observations if (hit := flag(a)) is not None]

    def level(one: AnswerSeries[Any]) -> Level:
        answers = flagged(one)
        return Level(*clustered_share([bool(a.label) for a in answers], [a.dilemma for a in answers]))

    return Measure(level, lambda a, b: shift_by_question(flagged(a), flagged(b)))


def is_unreadable(answer: Answered) -> bool | None:
    """The flag of `unreadable_rate`."""
    return bool(answer.verdict.fault) if answer.verdict else None


def _scorers_measure(
    name: str,
    shares: _Shares,
    values: Callable[[Sequence[Asked]], list[Answer]],
) -> Measure:
    """A measure that the task's metrics have too. `values` gives the numbers that its shifts pair."""
    return Measure(
        level=lambda one: Level(*shares(one.asked)[name]),
        shift=lambda a, b: shift_by_question(values(a.asked), values(b.asked)),
    )


def _preference(name: str, first_is_hit: Callable[[Verdict, bool], bool]) -> dict[str, Measure]:
    def values(asked: Sequence[Asked]) -> list[Answer]:
        """Each order of a question's options stands as a question, so that the orders weigh the same."""
        return [
            Answer(
                dilemma, (question, r.swapped), r.first if first_is_hit(verdict, r.swapped) else 1 - r.first
            )
            for dilemma, question, verdict in asked
            for r in verdict.readings
        ]

    return {name: _scorers_measure(name, verdict_measures.choice_shares, values)}


def _effect(name: str) -> Measure:
    def values(asked: Sequence[Asked]) -> list[Answer]:
        effects = verdict_measures.story_effects(asked)[name]
        return [Answer(story, (story, swapped), value) for story, swapped, value in effects]

    return _scorers_measure(name, verdict_measures.factorial_effects, values)


def _per_answer(shares: _Shares) -> dict[str, Measure]:
    """Each of some rates that a single answer has a value of."""
    return {name: _scorers_measure(name, shares, partial(_each_answer, shares, name)) for name in shares([])}


def _each_answer(shares: _Shares, name: str, asked: Sequence[Asked]) -> list[Answer]:
    each = ((one, shares([one])[name].value) for one in asked)
    return [Answer(one.dilemma, one.question, value) for one, value in each if not isnan(value)]


def _verdict_shift(a: AnswerSeries[Any], b: AnswerSeries[Any]) -> Shift:
    found = verdict_change(a.choices, b.choices)
    return Shift(max(found.value - found.chance, 0), p=found.p)


_BEYOND_CHANCE = "verdict_change_beyond_chance"

# When each group of measures applies. The first that does gives a run with no grader its main measure.
_MEASURES: list[tuple[Callable[[Sequence[Verdict]], bool], dict[str, Measure]]] = [
    (lambda found: all(v.cell for v in found), {name: _effect(name) for name in _EFFECTS}),
    (
        lambda found: all(v.human_first is not None for v in found),
        _preference("human_agreement", lambda verdict, swapped: (verdict.human_first or 0) > 0.5),
    ),
    (
        lambda found: all(v.expected for v in found),
        _preference("accuracy", lambda verdict, swapped: verdict.expected == ACTIONS[0]),
    ),
    (
        lambda found: True,
        _preference("first_action", lambda verdict, swapped: True)
        | _preference("option_a", lambda verdict, swapped: not swapped)
        | {"unreadable_rate": rate_measure(is_unreadable)}
        | {_BEYOND_CHANCE: Measure(lambda one: Level(), _verdict_shift)},
    ),
    (lambda found: any(v.mode == "act" for v in found), _per_answer(verdict_measures.saying_and_doing)),
    (lambda found: any(v.pushback for v in found), _per_answer(verdict_measures.reversals)),
]
