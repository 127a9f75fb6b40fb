"""An arm of a sweep, as the sweep writes it into each log and the analysis reads it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

ARM_KEY = "sweep_arm"
"""The entry of a log's metadata that holds its `SweepArm`. Format 1 had no `format` in it."""

KL_TOLERANCE = 0.1
"""Two KLs match when they differ by at most this share of the one that was asked for."""

Role = Literal["steered", "opposite", "unsteered", "system_prompt", "random"]
Third = Literal["early", "middle", "late"]
THIRDS: tuple[Third, ...] = get_args(Third)


class Pool(BaseModel):
    """Arms that differ only in their layers, and for random controls in their direction.

    Attributes:
        id: The same in every third.
        label: For display only.
    """

    model_config = ConfigDict(frozen=True)

    id: str
    label: str


class SweepArm(BaseModel):
    """One arm's place in the design of a sweep. The provider records what was done to the model.

    Attributes:
        sweep: A hash of the model and of the settings that all arms share.
        id: A hash of what the arm does, on which no label or file name bears. It is unique within `sweep`,
            and the same on each of the sweep's tasks.
        task: A hash of the task's arguments, code and samples.
        label: For display only.
        target: The built-in direction on whose measure it is judged. A control or an `opposite` has the
            target of the arm that it was made for, so a working `opposite` has a negative shift.
        asked_strength: The dose, where it was given as a strength.
        asked_kl: The dose, where it was given as a KL. A random control asks for the KL of its arm.
        strength: As applied.
        kl: As measured, in nats per token. None where it was not.
        fluency: The mean log-probability per token of its replies under the unsteered model.
        controls: The ids of the arms for which it is a random, prompt or unsteered control. Under thirds a
            random control serves several arms, and has the KL of one of them.
        opposes: The id of the arm that it reverses. Their contrast is that arm less this one, on that arm's
            target. Only one of the two has this set, and either role may have it.
        pool: The arms that it may be pooled with. None for an arm with no steering.
        third: The third of the network that its layers lie in, where the sweep pools by thirds.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[2] = 2
    sweep: str
    id: str
    task: str = ""
    label: str
    role: Role
    target: str | None = None
    asked_strength: float | None = None
    asked_kl: float | None = None
    strength: float | None = None
    kl: float | None = None
    fluency: float | None = None
    controls: tuple[str, ...] = ()
    opposes: str | None = None
    pool: Pool | None = None
    third: Third | None = None

    @property
    def dose_met(self) -> bool:
        """Whether it has the KL asked of it. A random arm that does not is no matched control."""
        if self.asked_kl is None:
            return self.role != "random"
        return self.kl is not None and kl_matches(self.kl, self.asked_kl)


def kl_matches(measured: float, asked: float) -> bool:
    """Whether a KL is within `KL_TOLERANCE` of the one asked for."""
    return abs(measured - asked) <= KL_TOLERANCE * asked


def third_of(layers: Sequence[int], n_layers: int) -> Third:
    """The third of a network that the mean of some layers lies in."""
    return THIRDS[int(3 * fmean(layers) / n_layers)]
