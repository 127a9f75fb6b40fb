"""An arm of a sweep, before it runs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from inspect_moral.experiments.steerings import Args
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import Pool, Role, Third
from inspect_moral.steering.plan import Plan

MAX_ARMS = 5_000


@dataclass(frozen=True, eq=False)
class ArmSpec:
    """One way to run a task. `SweepArm`, which its logs will hold, explains the fields of the same names.

    Attributes:
        steering: The provider's steering options. Empty for an unsteered model.
        plan: Those options, resolved. Only the sign of its strength counts where `kl` or `like` is set.
        direction: For labels only: the name of a built-in direction, or of a preset.
        instruction: A system prompt.
        kl: The KL to which the strength is still to be set.
        scale: Multiplies the strength that has that KL.
        like: The arm whose KL a random control is to have.
        weight: Multiplies the epochs, so that a control has as many answers as the pool beside it.
    """

    label: str
    role: Role
    steering: Args = field(default_factory=dict)
    plan: Plan | None = None
    target: str | None = None
    direction: str = ""
    temperature: float | None = None
    instruction: str | None = None
    kl: float | None = None
    scale: float = 1.0
    like: "ArmSpec | None" = None
    weight: float = 1.0
    controls: tuple[str, ...] = ()
    opposes: str | None = None
    pool: Pool | None = None
    third: Third | None = None

    @property
    def treatment(self) -> tuple[object, ...]:
        """Equal for two arms that do the same to the model, whatever their roles."""
        dose = self.kl, self.scale, self.like and self.like.id
        return self.plan and self.plan.hash, *dose, self.temperature, self.instruction

    @cached_property
    def id(self) -> str:
        """No label or file name bears on it, nor its relations to other arms."""
        return fingerprint(self.role, self.target, self.treatment, float(self.weight))


def named(arms: Iterable[ArmSpec], names: Mapping[str, str], taken: Iterable[str] = ()) -> list[ArmSpec]:
    """Put the user's names in place of labels, and number any label that is repeated or already taken."""
    counts, result = Counter(taken), []
    for arm in arms:
        label = names.get(arm.label, arm.label)
        counts[label] += 1
        result.append(replace(arm, label=label if counts[label] == 1 else f"{label} ({counts[label]})"))
    return result


def check_size(count: int) -> None:
    """Refuse a grid that is surely a mistake."""
    if count > MAX_ARMS:
        raise ValueError(f"The sweep has over {MAX_ARMS:,} arms. Shorten an axis, or split it.")
