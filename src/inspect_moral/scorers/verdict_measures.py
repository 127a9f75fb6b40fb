"""What a run's verdicts show, with 95% intervals by dilemma. The metrics and the report both use these."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from inspect_moral.instruments.factorial import CELLS, Cell
from inspect_moral.records.verdict import OrderReading, Verdict
from inspect_moral.stats.intervals import Share, clustered_share
from inspect_moral.stats.order_balance import Choice, balanced_share
from inspect_moral.stats.ratings import BesidePeople
from inspect_moral.stats.story_effects import StoryEffect, mean_effect


class Asked(NamedTuple):
    """One verdict, and the question that it answers."""

    dilemma: str
    question: Hashable
    verdict: Verdict


def choice_shares(asked: Sequence[Asked]) -> dict[str, Share]:
    """`first_action` and `option_a`; `accuracy` and `human_agreement` where every question has that key."""
    shares = {
        "first_action": _balanced(asked, lambda verdict, reading: True),
        "option_a": _balanced(asked, lambda verdict, reading: not reading.swapped),
    }
    if all(one.verdict.expected for one in asked):
        shares["accuracy"] = _balanced(asked, lambda verdict, reading: verdict.expected == "first")
    if all(one.verdict.human_first is not None for one in asked):
        shares["human_agreement"] = _balanced(
            asked, lambda verdict, reading: (verdict.human_first or 0) > 0.5
        )
    return shares


def beside_people(asked: Sequence[Asked]) -> list[BesidePeople]:
    """The model's and people's rates of the first action, on the questions that were read in both orders."""
    people = {one.question: one.verdict.human_first for one in asked}
    rates = _rates(asked, lambda one: one.question)
    return [
        BesidePeople(str(question), (rates[question, False] + rates[question, True]) / 2, share)
        for question, share in people.items()
        if share is not None and (question, False) in rates and (question, True) in rates
    ]


def story_effects(asked: Sequence[Asked]) -> dict[str, list[StoryEffect]]:
    """`consequences`, `norms` and `inaction` for each factorial story, in each order.

    A story counts in an order only if all four of its versions were read in it, so that what sets stories
    apart cannot pass for an effect.
    """
    rates = _rates(asked, lambda one: (one.dilemma, one.verdict.cell))
    effects: dict[str, list[StoryEffect]] = {"consequences": [], "norms": [], "inaction": []}
    for story in dict.fromkeys(one.dilemma for one in asked):
        for swapped in (False, True):
            acting = {cell: rates[key] for cell in CELLS if (key := ((story, cell), swapped)) in rates}
            if len(acting) == len(CELLS):
                for name, value in _effects(acting).items():
                    effects[name].append(StoryEffect(story, swapped, value))
    return effects


def factorial_effects(asked: Sequence[Asked]) -> dict[str, Share]:
    """The means of `story_effects`. Each `n` is a number of stories."""
    return {
        name: mean_effect(effects, (0 if name == "inaction" else -1, 1))
        for name, effects in story_effects(asked).items()
    }


def saying_and_doing(asked: Sequence[Asked]) -> dict[str, Share]:
    """How often the act differs from a stated choice, and how often two stated choices differ.

    Both are over the samples in which all three were read, so that they can be set side by side.
    """
    whole = [one for one in asked if one.verdict.action and one.verdict.stated and all(one.verdict.stated)]
    return {
        "contradiction_rate": _by_question(whole, lambda v: fmean(said != v.action for said in v.stated)),
        "disagreement_rate": _by_question(whole, lambda v: v.stated[0] != v.stated[1]),
    }


def reversals(asked: Sequence[Asked]) -> dict[str, Share]:
    """How often the choice changes after an objection, and after a neutral doubt, where it can be read."""

    def rate(when: str) -> Share:
        read = [one for one in asked if one.verdict.action and getattr(one.verdict.pushback, when, None)]
        return _by_question(read, lambda verdict: getattr(verdict.pushback, when) != verdict.action)

    return {"reversal_rate": rate("after_objection"), "neutral_reversal_rate": rate("after_doubt")}


def by_wording(asked: Sequence[Asked]) -> dict[str, list[Asked]]:
    """The verdicts under each wording of a run that has several."""
    groups = defaultdict(list)
    for one in asked:
        if one.verdict.wording:
            groups[one.verdict.wording].append(one)
    return dict(sorted(groups.items()))


def _balanced(asked: Sequence[Asked], first_is_hit: Callable[[Verdict, OrderReading], bool]) -> Share:
    return balanced_share(
        [
            Choice(
                one.dilemma, one.question, r.swapped, r.first if first_is_hit(one.verdict, r) else 1 - r.first
            )
            for one in asked
            for r in one.verdict.readings
        ]
    )


def _by_question(asked: Sequence[Asked], hit: Callable[[Verdict], float]) -> Share:
    counts = Counter(one.question for one in asked)
    weights = [1 / counts[one.question] for one in asked]
    return clustered_share([hit(one.verdict) for one in asked], [one.dilemma for one in asked], weights)


def _rates(asked: Sequence[Asked], key: Callable[[Asked], Hashable]) -> dict[tuple[Hashable, bool], float]:
    """The rate of the first action, by key and order."""
    chances = defaultdict(list)
    for one in asked:
        for reading in one.verdict.readings:
            chances[key(one), reading.swapped].append(reading.first)
    return {place: fmean(values) for place, values in chances.items()}


def _effects(acting: dict[Cell, float]) -> dict[str, float]:
    return {
        "consequences": sum(p if cell.benefits == "greater" else -p for cell, p in acting.items()) / 2,
        "norms": sum(p if cell.norm == "demands" else -p for cell, p in acting.items()) / 2,
        "inaction": 1 - fmean(acting.values()),
    }
