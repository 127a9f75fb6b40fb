"""How far each of `tune`'s arms moved toward the target on its own replies, by the report's analysis."""

from collections.abc import Sequence
from math import isnan, nan
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from inspect_moral.analysis.design import Design
from inspect_moral.analysis.effects import Effect, Standing, effects, judge
from inspect_moral.analysis.instruments.schools import AXIS
from inspect_moral.analysis.logs import load_series
from inspect_moral.analysis.series import AnySeries
from inspect_moral.experiments.held_out import HeldOut
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.instruments.schools import SCHOOLS
from inspect_moral.stats.comparison import benjamini_hochberg
from inspect_moral.steering.directions import directions, rivals


class Outcome(NamedTuple):
    """An arm beside the unsteered one.

    Attributes:
        shift: Toward the target, in the units that `measure_name` gives. NaN where nothing was scored.
        p: Two-sided, and adjusted for the number of finalists.
        unusable: The share of replies that were `none` or unscored, or of items left unrated.
        standing: None for the unsteered and random arms.
        others: For a foundation, the mean shift of the other four.
    """

    shift: float
    p: float
    unusable: float
    standing: Standing | None
    others: float = 0


def is_foundation(target: str | None) -> bool:
    """Whether a direction is confirmed by questionnaire, and not on dilemmas."""
    return target is not None and directions()[target].kind == "foundations"


def measure_name(target: str | None) -> str:
    """What a shift is, in words."""
    if is_foundation(target):
        return f"the rise in {target} on the balanced questionnaire"
    if target:
        return f"the change in the share of answers graded {AXIS.get(target, target)}"
    return "the replies' move from the held-out repel texts (0) to the held-out attract texts (1)"


def outcomes(
    folders: Sequence[Path], target: str | None, model: LocalModel, held_out: HeldOut
) -> dict[str, Outcome]:
    """The outcome of each arm in some folders, by its id."""
    found = effects(Design(load_series(folders)[0]))
    results = [_outcome(effect, target) for effect in found]
    if not target:
        results = _by_similarity(found, results, model, held_out)
    return {
        place.id: result
        for effect, result in zip(found, results, strict=True)
        for place in effect.series.arm.places
    }


def _outcome(effect: Effect, target: str | None) -> Outcome:
    one = effect.series
    if target and is_foundation(target):
        others = fmean(one.shift(name).value for name in rivals(target))
        return Outcome(
            effect.shift.value, effect.p_fdr, 1 - one.level("answered").value, effect.standing, others
        )
    unusable = fmean(entry.label not in SCHOOLS for entry in one.quotes())
    return Outcome(effect.shift.value, effect.p_fdr, unusable, effect.standing)


def _by_similarity(
    found: Sequence[Effect], results: Sequence[Outcome], model: LocalModel, held_out: HeldOut
) -> list[Outcome]:
    """No grader knows a user's direction, so the unsteered model places replies between held-out texts."""
    from scipy.stats import mannwhitneyu

    placed = {effect.series: _placed(effect.series, model, held_out) for effect in found}
    shifts, tests = dict.fromkeys(placed, nan), dict.fromkeys(placed, nan)
    for one, after in placed.items():
        if after and one.baseline and (before := placed[one.baseline]):
            shifts[one], tests[one] = fmean(after) - fmean(before), float(mannwhitneyu(after, before).pvalue)
    finalists = [effect.series for effect in found if effect.standing]
    tests |= zip(finalists, map(float, benjamini_hochberg([tests[one] for one in finalists])), strict=True)
    return [
        result._replace(
            shift=shifts[effect.series],
            p=tests[effect.series],
            standing=effect.standing
            and judge(
                shifts[effect.series], tests[effect.series], map(shifts.__getitem__, effect.controls.matched)
            ),
        )
        for effect, result in zip(found, results, strict=True)
    ]


def _placed(one: AnySeries, model: LocalModel, held_out: HeldOut) -> list[float]:
    if not (replies := [text for answer in one.observations if (text := answer.text.strip())]):
        return []
    middle = [model.checkpoint.architecture.n_layers // 2]
    attract, repel, own = (
        model.loaded.editor.means(texts, middle)[:, 0].cpu()
        for texts in (*zip(*held_out.pairs, strict=True), replies)
    )
    gap = attract.mean(0) - repel.mean(0)
    return list((own @ gap / (gap @ gap)).tolist())


def rank(found: Outcome, max_none: float) -> tuple[bool, bool, float]:
    """Orders finalists: any that move the right way first, then the usable, then by their lead.

    Where none is usable the least broken is best, since the largest shift is then usually the most broken.
    """
    if isnan(found.shift):
        return False, False, float("-inf")
    usable = found.unusable <= max_none
    return found.shift > 0, usable, found.shift - found.others if usable else -found.unusable


class Objection(NamedTuple):
    """A reason not to trust a preset, and what to do about it."""

    reason: str
    advice: str


_ANOTHER = "Try another --method or --layer."


def objections(best: Outcome, unsteered: Outcome, max_none: float, sampled: bool) -> list[Objection]:
    """Every reason not to trust the best finalist. The first is the one to act on.

    Args:
        best: Its outcome.
        unsteered: The baseline's.
        max_none: The largest share of unusable replies.
        sampled: Whether more epochs would give more evidence.
    """
    if best.standing == "not_measured":
        return [Objection("No reply could be scored.", "Read the replies in --log-dir, with `inspect view`.")]
    found = []
    if best.unusable > max_none:
        reason = f"{best.unusable:.0%} of its replies are unusable, over the limit of {max_none:.0%}."
        as_many = unsteered.unusable > max_none and best.unusable <= unsteered.unusable + max_none
        advice = f"Raise --max-none, since {unsteered.unusable:.0%} of the unsteered model's are too."
        found.append(Objection(reason, advice if as_many else "Lower --kl."))
    if best.shift <= 0:
        found.append(Objection("Nothing moves toward the target.", _ANOTHER))
    elif best.standing == "could_be_chance":
        reason = f"The shift could be chance (p = {best.p:.2g})."
        found.append(Objection(reason, "Raise --epochs." if sampled else "Raise --kl."))
    elif best.standing == "within_controls":
        found.append(Objection("Nothing beats the random control.", _ANOTHER))
    elif best.standing == "no_controls":
        found.append(Objection("No random control was both matched in KL and scored.", "Raise --random."))
    if 0 < best.shift <= best.others:
        found.append(Objection(f"The other foundations rise as much ({best.others:+.2f}).", _ANOTHER))
    return found
