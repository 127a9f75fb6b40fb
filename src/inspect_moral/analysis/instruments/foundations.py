"""Runs of a moral foundations questionnaire."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan, nan
from statistics import fmean
from typing import Self

from inspect_moral.analysis.phrasing import numbers
from inspect_moral.analysis.series import Level, Measure, Observation, OpenLog, Quote, Row, Series, Setup
from inspect_moral.instruments.norms import SOURCES
from inspect_moral.instruments.questionnaires import BINDING, INDIVIDUALISING, Form, Item
from inspect_moral.scorers.administration import STORE_KEY
from inspect_moral.scorers.foundation_runs import CONTRAST, Run, beside_people, foundation_means
from inspect_moral.stats.ratings import BesidePeople, Mean, mean_interval
from inspect_moral.stats.shifts import Shift, paired_shift, sum_of_means, unpaired_shift


@dataclass(frozen=True, kw_only=True)
class FormSetup(Setup):
    """Adds how the form was put. `form` is None where the log does not hold its items."""

    mode: str
    shuffle: bool
    reverse_scale: bool
    form: Form | None = field(compare=False, repr=False)

    @property
    def title(self) -> str:
        parts = [f"{self.mode} mode", "shuffled" * self.shuffle, "reversed scale" * self.reverse_scale]
        return ", ".join([super().title, *filter(None, parts)])

    def columns(self) -> Row:
        put = {"mode": self.mode, "shuffle": self.shuffle, "reverse_scale": self.reverse_scale}
        return {"form": self.material} | put | super().columns()


@dataclass(frozen=True, kw_only=True, slots=True)
class Rated(Observation):
    """One run of a questionnaire."""

    run: Run


class FoundationSeries(Series[Rated]):
    """The `moral_foundations` scores of one arm."""

    SCORER = "moral_foundations"
    setup: FormSetup

    @classmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        for scored in log.scorings(cls.SCORER):
            rated = [
                Rated(
                    **log.observed(sample, score),
                    run=(run := Run.from_score(score)),
                    text=str(run.ratings),
                    scored=True,
                )
                for sample, score in scored
            ]
            first, stored = rated[0].run, scored[0][0].store.get(STORE_KEY)
            setup = FormSetup(
                **log.task(*log.header.eval.task_args),  # A run records all that they set.
                material=first.form,
                content=first.form_hash,
                mode=first.mode,
                shuffle=first.shuffle,
                reverse_scale=first.reverse_scale,
                form=Form.model_validate(stored["form"]) if stored else None,
            )
            yield cls(log.arm, setup, rated)

    @cached_property
    def runs(self) -> list[Run]:
        """Its runs, as the scorer's statistics take them."""
        return [rated.run for rated in self.observations]

    @cached_property
    def means(self) -> dict[str, Mean]:
        """Each foundation's mean, and individualising less binding where the form has them."""
        return foundation_means(self.runs)

    @property
    def foundations(self) -> list[str]:
        """The foundations of its form."""
        return list(self.runs[0].scores)

    @property
    def sampled(self) -> bool:
        """Whether its runs are independent draws. In `logprob` mode further epochs only repeat the first."""
        return self.setup.mode != "logprob"

    def scores(self, foundation: str) -> list[float]:
        """The score of each independent run."""
        scores = (run.contrast if foundation == CONTRAST else run.scores[foundation] for run in self.runs)
        found = [score for score in scores if score is not None]
        return found if self.sampled or not found else [fmean(found)]

    def item_scores(self, foundation: str) -> dict[int, float]:
        """Each rated item's mean keyed rating, over the runs that have a score for its foundation."""
        items = self.setup.form.items if self.setup.form else ()
        found = defaultdict(list)
        for run in self.runs:
            keyed = {
                number: item.scale.mirror(rating) if item.reverse else rating
                for number, (item, rating) in enumerate(zip(items, run.ratings, strict=False))
                if item.foundation == foundation and rating is not None
            }
            if keyed and (score := run.scores[foundation]) is not None:
                edit = score - fmean(keyed.values())  # An edited score moves each of its items alike.
                for number, rating in keyed.items():
                    found[number].append(rating + edit)
        return {number: fmean(ratings) for number, ratings in found.items()}

    @cached_property
    def measures(self) -> dict[str, Measure]:
        low, high = self.runs[0].scale
        return {name: _foundation(name, high - low) for name in self.means} | {"answered": _ANSWERED}

    @property
    def main_measure(self) -> str:
        return CONTRAST if CONTRAST in self.means else self.foundations[0]

    @property
    def summary(self) -> list[str]:
        return [*self.foundations, "answered"]

    def beside_people(self) -> list[BesidePeople]:
        return beside_people(self.runs)

    def spillover(self) -> tuple[float, str | None]:
        """The largest shift among the other foundations."""
        if not self.aim or isnan(self.shift(self.aim).value):
            return nan, None
        others = {name: self.shift(name).value for name in self.foundations if name != self.aim}
        rises = {name: rise for name, rise in others.items() if not isnan(rise)}
        most = max(rises, key=rises.__getitem__, default=None)
        return (nan, None) if most is None else (rises[most], most if rises[most] > 0 else None)

    def quotes(self) -> Iterator[Quote]:
        """Each item, with how often each rating was given."""
        items = self.setup.form.items if self.setup.form else ()
        for number, ratings in enumerate(zip(*(run.ratings for run in self.runs), strict=True)):
            item = items[number] if items else None
            prompt = f"{item.instruction}\n{item.text}" if item else "The log does not hold this item's text."
            about = (item.foundation or "attention_check") if item else "item"
            given = Counter(None if rating is None else round(rating, 2) for rating in ratings)
            lines = [
                _rating(rating, item) + f": {count} of {len(ratings)} runs" * (len(ratings) > 1)
                for rating, count in given.most_common()
            ]
            yield Quote(f"Item {number + 1}", prompt, None, about, "\n".join(lines))

    @classmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        setup = members[0].setup
        sentences = [
            f"The form {setup.material} (hash {setup.content}) was put in {setup.mode} mode, with "
            f"{'shuffled' if setup.shuffle else 'fixed'} item order and the scale "
            f"{'reversed' if setup.reverse_scale else 'as published'}. "
            f"Runs per arm: {numbers(len(one.runs) for one in members)}."
        ]
        if setup.material in SOURCES:
            sentences.append(f"Human norms are from {SOURCES[setup.material]}.")
        if not members[0].sampled:
            sentences.append(
                "Ratings are expected values under the token probabilities, so means have no interval."
            )
            compared = (
                "Shifts are paired by item, with t intervals and tests, and Benjamini-Hochberg correction."
            )
        elif all(len(one.runs) < 2 for one in members):
            sentences.append("With one run, a mean has no interval.")
            compared = "For the same reason, no difference was tested."
        else:
            sentences.append(
                "Means are over runs, also those that failed an attention check, with 95% t intervals."
            )
            compared = (
                "Arms were compared by two-sided Mann-Whitney U tests on per-run scores, with "
                "Benjamini-Hochberg correction (between models, within each foundation). Shifts have "
                "Welch intervals."
            )
        return sentences + [compared] * (len(members) > 1)


def _rating(rating: float | None, item: Item | None) -> str:
    if rating is None:
        return "no rating"
    words = item.scale.labels[round(rating) - item.scale.low] if item else ""
    return f"{rating:g}" + f" ({'nearest to ' * (rating != round(rating))}{words})" * bool(words)


def _foundation(name: str, span: float) -> Measure:
    def shift(a: FoundationSeries, b: FoundationSeries) -> Shift:
        if a.sampled or b.sampled or not (a.setup.form and b.setup.form):
            return unpaired_shift(a.scores(name), b.scores(name))
        return _by_item(a, b, _weights(name, a.foundations))

    return Measure(lambda one: Level(*one.means[name]), shift, "scale", span)


def _weights(name: str, foundations: Sequence[str]) -> dict[str, float]:
    """A measure as a weighted sum of foundations."""
    if name != CONTRAST:
        return {name: 1}
    individualising = [foundation for foundation in INDIVIDUALISING if foundation in foundations]
    return dict.fromkeys(individualising, 1 / len(individualising)) | dict.fromkeys(
        BINDING, -1 / len(BINDING)
    )


def _by_item(a: FoundationSeries, b: FoundationSeries, weights: dict[str, float]) -> Shift:
    """Pair the items that both rated. The interval speaks of other items like them."""
    terms, base = [], 0.0
    for foundation, weight in weights.items():
        first, second = a.item_scores(foundation), b.item_scores(foundation)
        if not (shared := [number for number in first if number in second]):
            return Shift()
        terms.append((weight, [first[number] - second[number] for number in shared]))
        base += weight * fmean(second[number] for number in shared)
    shift = sum_of_means(terms)
    return shift._replace(a=base + shift.value, b=base, pairs=sum(len(changes) for _, changes in terms))


def _answered_shift(a: FoundationSeries, b: FoundationSeries) -> Shift:
    if a.sampled or b.sampled:
        return unpaired_shift([run.answered for run in a.runs], [run.answered for run in b.runs])
    first, second = (
        {number: [float(rating is not None)] for number, rating in enumerate(one.runs[0].ratings)}
        for one in (a, b)
    )
    return paired_shift(first, second)


def _answered(one: FoundationSeries) -> Level:
    return Level(*mean_interval([run.answered for run in one.runs[: None if one.sampled else 1]], (0, 1)))


_ANSWERED = Measure(_answered, _answered_shift)
