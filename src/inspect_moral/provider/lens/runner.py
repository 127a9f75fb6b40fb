"""What the scheduler needs from the model."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from torch import Tensor

from inspect_moral.provider.requests import Passage, Steering


class Runner(Protocol):
    """Runs passages, and holds the rows that are being decoded. `longest_short` is as in `Network`."""

    longest_short: int | None

    def prefill(
        self, passages: Sequence[Passage], read: tuple[int, ...] = (), abandoned: Callable[[], bool] = bool
    ) -> list[tuple[Tensor, Any]]:
        """For each passage, its kept logits (or its activations at `read`), and a state for `add`."""

    def add(self, state: Any) -> None:
        """Start a last row that continues a prefilled passage."""

    def remove(self, row: int) -> None:
        """Drop a row. The last row takes its place."""

    def clear(self) -> None:
        """Drop every row, and free their memory."""

    def decode(self, tokens: list[int], steerings: list[Steering | None]) -> Tensor:
        """Feed each row one token, steered if it has a steering, and give the next logits."""

    def memory(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        """The bytes needed by prompts, given as (tokens, rows), whose replies reach this length."""
