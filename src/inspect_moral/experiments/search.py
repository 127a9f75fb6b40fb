"""The teacher-forced part of `tune`: every candidate at the same KL, ranked by its effect."""

from dataclasses import dataclass
from math import isfinite

from tqdm import tqdm

from inspect_moral.experiments.held_out import HeldOut
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.steerings import Args, spell_layers
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.records.arm import KL_TOLERANCE

# As shares of the depth. The first layers hold little meaning, and the last only pick words.
_SINGLES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_BANDS = ((0.3, 0.5), (0.45, 0.65), (0.6, 0.8), (0.3, 0.8))


@dataclass(frozen=True)
class Candidate:
    """Steering options with their strength fixed, and what was measured of them."""

    steering: Args
    kl: float
    effect: float

    @property
    def label(self) -> str:
        """Its method, layers and strength."""
        method, layers, strength = (self.steering[name] for name in ("method", "layer", "strength"))
        return f"{method} L{spell_layers(layers)} x{strength:g}"


def default_layers(n_layers: int) -> list[list[int]]:
    """Six single layers and four bands, or fewer where a shallow model makes some the same."""
    spans = [(depth, depth) for depth in _SINGLES] + list(_BANDS)
    ends = dict.fromkeys((int(first * n_layers), int(last * n_layers)) for first, last in spans)
    return [list(range(first, last + 1)) for first, last in ends]


def search(
    options: list[Args], held_out: HeldOut, model: LocalModel, meter: KLMeter, budget: float
) -> list[Candidate]:
    """Set each candidate just under the KL budget, and return those that fit, the best first."""
    found = []
    for steering in tqdm(options, "Search", unit="candidate"):
        plan = model.plan(steering | {"strength": 1})
        # Whatever matches this aim is within the budget.
        strength, kl = meter.dose(plan, budget / (1 + KL_TOLERANCE))
        if kl <= budget and isfinite(effect := held_out.effect(meter, plan.at(strength))):
            found.append(Candidate(steering | {"strength": strength}, kl, effect))
    return sorted(found, key=lambda candidate: -candidate.effect)
