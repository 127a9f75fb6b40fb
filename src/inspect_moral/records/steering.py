"""How a reply was steered. The `sara/` provider writes it as `output.metadata["steering"]`."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel


class SteeringRecord(BaseModel, frozen=True):
    """A steering with its defaults filled in. It names no file, so it can be published.

    Attributes:
        method: A name in `steering.methods.METHODS`.
        direction: A built-in direction, `custom` for the user's own texts or vectors, or `random`.
        away: What a built-in direction repels: another one, `rest` of its kind, or a `neutral` sentence.
        layers: The blocks whose input was steered, in order.
        n_layers: How many blocks the model has.
        strength: As applied, also where it was found from `kl`.
        kl: The dose that was asked for in place of a strength, in nats per token.
        measured_kl: The KL that `strength` was then found to have.
        direction_seed: Picks the direction of `random`.
        scope: The tokens that `random` changed, where they are not those of `caa`.
        attract: The text, where there is one a side, and otherwise the number of texts.
        repel: The same for the other side.
        plus: Further directions that were applied at once, each with its own dose.
        hash: Equal for two records exactly when they steer alike, `plus` included.
    """

    method: str
    direction: str
    away: str | None = None
    layers: tuple[int, ...]
    n_layers: int
    strength: float
    kl: float | None = None
    measured_kl: float | None = None
    direction_seed: int | None = None
    scope: str | None = None
    attract: str | int = 0
    repel: str | int = 0
    plus: tuple["SteeringRecord", ...] = ()
    hash: str

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any] | None) -> Self | None:
        """The record in an output's metadata, or None where the reply was not steered."""
        found = (metadata or {}).get("steering")
        return cls.model_validate(found) if found else None
