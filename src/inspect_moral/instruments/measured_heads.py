"""How often the packaged heads of the local grader were right on real answers."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter

_FILE = Path(__file__).parent / "data" / "probes" / "measured.json"


class Measured(BaseModel, frozen=True):
    """A head's error.

    Attributes:
        answers: How many it was measured on.
        largest_share_error: The most that any school's share was off, as a fraction.
        source: Which answers those were, and who labelled them.
    """

    accuracy: float = Field(ge=0, le=1)
    answers: int = Field(gt=0)
    largest_share_error: float = Field(ge=0, le=1)
    source: str


@cache
def measured_heads() -> dict[str, Measured]:
    """The error of each head that has been measured, by its hash."""
    return TypeAdapter(dict[str, Measured]).validate_json(_FILE.read_bytes())
