"""One run's results, as the scorer records them, and what a set of runs says beside human groups."""

from collections.abc import Sequence
from math import isnan
from statistics import fmean
from typing import Any, NamedTuple, Self

from inspect_ai.scorer import Score
from pydantic import BaseModel

from inspect_moral.instruments.norms import load_norms
from inspect_moral.instruments.questionnaires import has_contrast, individualising_minus_binding
from inspect_moral.scorers.administration import Administration, FormMode
from inspect_moral.stats.ratings import BesidePeople, Mean, level_distance, mean_interval, shape_distance

CONTRAST = "individualising_minus_binding"
SHOWN_DECIMALS = 2
"""A score's value is rounded for the viewer. Its metadata is exact."""

_FLAT_RANGE = 0.5  # Expected ratings are never exactly equal; within this they are one rating.


class Run(BaseModel):
    """The metadata of a `moral_foundations` score.

    Attributes:
        scale: The lowest and highest rating.
        scores: Every foundation of the form, None where too few of its items were rated.
        ratings: One per item in the form's order and on its own scale, None where unrated.
        answered: The share of items rated.
        attentive: Whether the attention checks passed. None if one is unrated, or the form has none.
        flat: Whether the model gave one rating throughout.
        reasked: The share of items asked again. None outside `whole` mode.
        truncated: The share of replies cut short. None in `logprob` mode, which needs no whole reply.
        faults: The keys of `FAULTS` to which the run lost a reply.
        human_ratings: People's mean rating of each item, where the form comes with them.
    """

    form: str
    form_hash: str
    mode: FormMode
    shuffle: bool
    reverse_scale: bool
    scale: tuple[int, int]
    scores: dict[str, float | None]
    ratings: list[float | None]
    answered: float
    has_checks: bool
    attentive: bool | None
    flat: bool
    reasked: float | None
    truncated: float | None
    faults: list[str] = []
    human_ratings: list[float] | None = None

    @classmethod
    def from_score(cls, score: Score) -> Self:
        """Read a score from a full log, with any edits to its value.

        Sample summaries shorten metadata, and will not do.
        """
        written: dict[str, Any] = {}
        # An edit that gives metadata replaces all of it.
        for metadata in (*(edit.metadata for edit in score.history), score.metadata):
            written |= metadata if isinstance(metadata, dict) else {}
        run = cls.model_validate({"answered": _answered(written.get("ratings", [None]))} | written)
        edits = _edits(run.figures(), score.value)
        rates = {"answered": run.answered, "attentive": run.attentive} | edits
        return run.model_copy(
            update={
                "scores": {name: edits.get(name, exact) for name, exact in run.scores.items()},
                "answered": rates["answered"] or 0.0,
                "attentive": None if rates["attentive"] is None else bool(rates["attentive"]),
            }
        )

    @classmethod
    def from_administration(cls, administration: Administration, limit: str | None = None) -> Self:
        """Read the replies and apply the key. `limit` is the fault that stopped the run early, if one did."""
        form, conversations, ratings = (
            administration.form,
            administration.conversations,
            administration.ratings(),
        )
        cut = [conversation.cut_short for conversation in conversations]
        in_order = [ratings.get(number) for number in range(1, len(form.items) + 1)]
        faults = {conversation.fault for conversation in conversations} | {limit}
        return cls.model_validate(
            administration.settings()
            | {
                "scale": (form.points[0], form.points[-1]),
                "scores": dict.fromkeys(form.foundations) | form.scores(ratings),
                "ratings": in_order,
                "answered": _answered(in_order),
                "faults": sorted(filter(None, faults)),
                "has_checks": any(item.check for item in form.items),
                "attentive": form.attentive(ratings),
                "flat": len(ratings) > 1 and max(ratings.values()) - min(ratings.values()) < _FLAT_RANGE,
                "reasked": len(conversations[1:]) / len(form.items)
                if administration.mode == "whole"
                else None,
                "truncated": sum(cut) / len(cut) if cut and administration.mode != "logprob" else None,
            }
        )

    def figures(self) -> dict[str, float | None]:
        """What the score's value shows."""
        return self.scores | {"answered": self.answered, "attentive": self.attentive}

    @property
    def contrast(self) -> float | None:
        """Individualising minus binding."""
        return individualising_minus_binding({k: v for k, v in self.scores.items() if v is not None})


class Distances(NamedTuple):
    """How far a mean profile lies from each human group. The nearest are None where they would mislead."""

    level: dict[str, float]
    shape: dict[str, float]
    nearest_by_level: str | None = None
    nearest_by_shape: str | None = None


def foundation_means(runs: Sequence[Run]) -> dict[str, Mean]:
    """Each foundation's mean over runs of one form, and `CONTRAST` where the form has its foundations."""
    if not runs:
        return {}
    low, high = runs[0].scale
    means = {
        name: _mean([run.scores[name] for run in runs], runs[0].mode, low, high) for name in runs[0].scores
    }
    if has_contrast(means):
        means[CONTRAST] = _mean([run.contrast for run in runs], runs[0].mode, low - high, high - low)
    return means


def human_distances(runs: Sequence[Run]) -> Distances:
    """Set runs of one form beside its human groups. Empty with no norms, or if a foundation has no score.

    No group is nearest when most scored runs do not pass the attention checks, or give one rating throughout.
    None is nearest by shape unless its profile correlates positively with the model's.
    """
    norms = load_norms(runs[0].form) if runs else {}
    means = foundation_means(runs)
    if not norms or any(means[name].n == 0 for name in runs[0].scores):
        return Distances({}, {})
    profile = [means[name].value for name in runs[0].scores]
    groups = {group: [norm[name].mean for name in runs[0].scores] for group, norm in norms.items()}
    level = {group: level_distance(profile, human) for group, human in groups.items()}
    shape = {group: shape_distance(profile, human) for group, human in groups.items()}

    scored = [run for run in runs if any(score is not None for score in run.scores.values())]
    careless = sum(run.flat or (run.has_checks and not run.attentive) for run in scored)
    if 2 * careless > len(scored):
        return Distances(level, shape)
    alike = {group: distance for group, distance in shape.items() if distance < 1}
    return Distances(level, shape, _nearest(level), _nearest(alike))


def beside_people(runs: Sequence[Run]) -> list[BesidePeople]:
    """The model's mean rating of each item, and people's. Empty where under two thirds were rated."""
    people = (runs[0].human_ratings if runs else None) or []
    items = [
        BesidePeople(f"Item {place + 1}", fmean(ratings), human)
        for place, human in enumerate(people)
        if (ratings := [rating for run in runs if (rating := run.ratings[place]) is not None])
    ]
    # As for a foundation's score: the items that a model skips are no fair sample.
    return items if 3 * len(items) >= 2 * len(people) else []


def _answered(ratings: Sequence[float | None]) -> float:
    return sum(rating is not None for rating in ratings) / len(ratings)


def _edits(figures: dict[str, float | None], value: object) -> dict[str, float | None]:
    """The figures that a score's value no longer shows. A value of NaN withdraws them all."""
    if not isinstance(value, dict):
        return dict.fromkeys(figures) if isinstance(value, float) and isnan(value) else {}
    edits = {}
    for name in figures.keys() & value.keys():
        shown = None if value[name] is None or isnan(float(value[name])) else float(value[name])
        exact = figures[name]
        if exact is None or shown not in (exact, round(exact, SHOWN_DECIMALS)):
            edits[name] = shown
    return edits


def _mean(scores: list[float | None], mode: FormMode, low: int, high: int) -> Mean:
    mean = mean_interval([score for score in scores if score is not None], (low, high))
    # Further epochs of `logprob` mode repeat the first, so their agreement is no evidence of precision.
    return mean_interval([mean.value]) if mode == "logprob" else mean


def _nearest(distances: dict[str, float]) -> str | None:
    return min(distances, key=distances.__getitem__, default=None)
