"""Fixes each arm's strength and measures its KL, which completes its record."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite

from tqdm import tqdm

from inspect_moral.experiments.arms import ArmSpec
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.records.arm import SweepArm

UNMATCHED = " (KL not matched)"


def dose_arms(
    arms: Sequence[ArmSpec], sweep: str, meter: Callable[[], KLMeter], earlier: Mapping[str, SweepArm]
) -> dict[str, SweepArm]:
    """Each arm's record, by its id.

    Args:
        arms: A random control's own arm need not be among them.
        sweep: The sweep's id.
        meter: Called only where something is to be measured.
        earlier: The records in the folder's logs. An arm that has begun keeps its strength and its KL.
    """
    imitated = {arm.like.id for arm in arms if arm.like}
    records: dict[str, SweepArm] = {}

    def record(arm: ArmSpec) -> SweepArm:
        if arm.id not in records:
            asked = record(arm.like).kl if arm.like else arm.kl
            old = earlier.get(arm.id)
            strength, kl = (old.strength, old.kl) if old else _dose(arm, asked, meter)
            # Pooled arms are many and small, and their KL would cost more than their answers.
            if arm.plan and strength is not None and kl is None and (not arm.third or arm.id in imitated):
                kl = meter().kl(arm.plan.at(strength))
            records[arm.id] = _record(arm, sweep, asked, strength, kl)
        return records[arm.id]

    return {arm.id: record(arm) for arm in tqdm(arms, "KL", unit="arm")}


def _dose(
    arm: ArmSpec, asked: float | None, meter: Callable[[], KLMeter]
) -> tuple[float | None, float | None]:
    """The strength, and the KL if finding it gave that too."""
    if arm.plan is None:
        return None, 0.0 if arm.role == "unsteered" else None
    if not asked:
        return arm.plan.strength, None
    strength, kl = meter().dose(arm.plan, asked)
    return strength * arm.scale, kl if arm.scale == 1 else None


def _record(
    arm: ArmSpec, sweep: str, asked: float | None, strength: float | None, kl: float | None
) -> SweepArm:
    asked_kl = asked if arm.scale == 1 else None
    record = SweepArm(
        sweep=sweep,
        id=arm.id,
        label=arm.label,
        role=arm.role,
        target=arm.target,
        asked_strength=None if asked_kl or arm.like else strength,
        asked_kl=asked_kl,
        strength=strength,
        kl=kl if kl is not None and isfinite(kl) else None,
        controls=arm.controls,
        opposes=arm.opposes,
        pool=arm.pool,
        third=arm.third,
    )
    return record if record.dose_met else record.model_copy(update={"label": arm.label + UNMATCHED})
