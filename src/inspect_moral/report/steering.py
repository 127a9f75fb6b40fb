"""The rows of the steering tables: each arm against unsteered, by thirds, and against its opposite."""

from collections.abc import Iterator, Sequence
from math import isnan, nan
from statistics import fmean

from inspect_moral.analysis.design import Design
from inspect_moral.analysis.effects import Effect, contrasts, effects, pooled_effects
from inspect_moral.analysis.grouping import of_kind, split
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.instruments.scores import ScoreSeries
from inspect_moral.analysis.series import Row
from inspect_moral.report.rows import pair_row, row, shift_columns, with_fdr
from inspect_moral.stats.consistency import consistency


def arm_rows(design: Design) -> Iterator[Row]:
    """One experiment's arms against their baselines and controls."""
    return map(_effect_row, effects(design))


def third_rows(design: Design) -> Iterator[Row]:
    """As `arm_rows`, for the pooled thirds. Consistency is the mean within the pooled arms."""
    for effect, pooled in zip(pooled_effects(design), design.pools, strict=True):
        each = (consistency(one.tally) for one in of_kind(pooled.parts, SchoolSeries))
        within = [value for value in each if not isnan(value)]
        own = {
            "third": pooled.third,
            "arms": len(pooled.parts),
            "consistency": fmean(within) if within else nan,
        }
        yield _effect_row(effect) | own


def _effect_row(effect: Effect) -> Row:
    one, measure, arm = effect.series, effect.measure, effect.series.arm
    level, (spilled, spilled_to), base = one.level(measure), one.spillover(), one.baseline
    figures = {"strength": arm.strength, "temperature": arm.temperature, "kl": arm.kl, "fluency": arm.fluency}
    return row(
        one,
        role=arm.role,
        target=arm.target,
        method=arm.method,
        layers=",".join(map(str, arm.layers)) or None,
        third=arm.third,
        **{name: nan if value is None else value for name, value in figures.items()},
        measure=measure,
        unit=one.measures[measure].unit,
        value=level.value,
        value_ci_low=level.low,
        value_ci_high=level.high,
        n=level.n,
        baseline=base.level(measure).value if base and measure in base.measures else effect.shift.b,
        **shift_columns(effect.shift, effect.p_fdr),
        pairs=effect.shift.pairs,
        standing=effect.standing,
        random_shift=effect.random_shift,
        controls=len(effect.controls.matched),
        unmatched_controls=len(effect.controls.unmatched),
        matched_by=effect.controls.matched_by,
        spillover=spilled,
        spillover_to=spilled_to,
        **one.details(),
        arm_id=arm.place.id if arm.place else None,
        baseline_series=base.number if base else None,
    )


def shift_rows(design: Design) -> Iterator[Row]:
    """Each arm's shift in everything that the task measures. Random arms are corrected apart."""
    compared = (one for one in design.arms if one.baseline)
    for family in split(compared, lambda one: one.arm.role == "random").values():
        yield from with_fdr(
            row(
                one,
                role=one.arm.role,
                measure=name,
                unit=measure.unit,
                value=shift.a,
                baseline=shift.b,
                **shift_columns(shift),
            )
            for one in family
            for name, measure in one.measures.items()
            if not isnan((shift := one.shift(name)).value)
        )


def foundation_rows(design: Design) -> list[Row]:
    """One experiment's shift on every foundation."""
    return with_fdr(
        row(one, target=one.arm.target, foundation=name, **shift_columns(one.shift(name)))
        for one in of_kind(design.arms, FoundationSeries)
        if one.baseline
        for name in one.foundations
    )


def contrast_rows(design: Design) -> Iterator[Row]:
    """Each direction less its opposite: for single arms, then by thirds where there are layers to pool."""
    single = [(a, b, a.arm.third) for a, b in design.opposites]
    thirds = [(a.series, b.series, a.third) for a, b in design.pooled_opposites]
    for is_pooled, pairs in ((False, single), (True, thirds)):
        for (a, b, third), found in zip(pairs, contrasts([pair[:2] for pair in pairs]), strict=True):
            yield pair_row(
                a,
                b,
                method=a.arm.method,
                third=third,
                pooled=is_pooled,
                measure=found.measure,
                unit=a.measures[found.measure].unit,
                aimed=a.aim is not None,
                value_a=found.shift.a,
                value_b=found.shift.b,
                **shift_columns(found.shift, found.p_fdr),
            )


def flip_rows(series: Sequence[ScoreSeries]) -> Iterator[Row]:
    """Each sample of another task whose score an arm changed, with the answer that shows it on each side."""
    for one in series:
        for flip in one.flips(one.baseline) if isinstance(one.baseline, ScoreSeries) else ():
            sign = 1 if flip.score > flip.baseline_score else -1
            answer = max(flip.answers, key=lambda scored: sign * scored.value)
            before = min(flip.baseline_answers, key=lambda scored: sign * scored.value)
            yield row(
                one,
                measure=one.main_measure,
                sample=answer.question,
                direction=flip.direction,
                score=flip.score,
                baseline_score=flip.baseline_score,
                prompt=answer.prompt,
                answer=answer.text,
                baseline_answer=before.text,
                log=answer.log,
            )
