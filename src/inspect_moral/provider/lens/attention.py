"""Attention over a flat run of tokens from many requests, plugged into transformers' own interface."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from torch import Tensor
from transformers import AttentionInterface

from inspect_moral.provider.lens.prefixes import Prefilled

NAME = "inspect_moral"

_IRRELEVANT = frozenset(
    {"dropout", "logits_to_keep", "output_router_logits", "position_ids", "return_dict", "use_cache"}
)
"""Arguments that pass through attention without changing it, outside training."""


class Layer(NamedTuple):
    """How one layer attends."""

    number: int
    scale: float
    window: int | None
    softcap: float | None


class Attend(Protocol):
    """Takes 1 x heads x tokens x head size, and gives 1 x tokens x heads x head size."""

    def __call__(self, layer: Layer, query: Tensor, key: Tensor, value: Tensor) -> Tensor: ...


class DecodeStep(NamedTuple):
    """The rows in the order that their tokens must lie in, and those tokens' positions."""

    rows: list[int]
    positions: list[int]
    attend: Attend


class Attention(Protocol):
    """Attends, and holds the keys and values of the rows that are being decoded."""

    def for_prompts(self, entries: Sequence[Prefilled]) -> Attend:
        """Fills each entry's last piece. An entry may reuse tokens that an earlier one computes here."""

    def add(self, prompt: Prefilled) -> None:
        """Start a last row that continues a prompt."""

    def remove(self, row: int) -> None:
        """Drop a row. The last row takes its place."""

    def clear(self) -> None:
        """Drop every row, and free their memory."""

    def next_step(self) -> DecodeStep:
        """Make room for one more token in every row."""

    def tokens_held(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        """The room that prompts, given as (tokens, rows), take once their replies reach this length."""


def _attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    attend: Attend,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    others["attention_mask"] = attention_mask
    if unknown := [name for name, given in others.items() if given is not None and name not in _IRRELEVANT]:
        raise NotImplementedError(
            f"transformers gave this model's attention {', '.join(unknown)}, which the sara/ provider would "
            "ignore. Install a version of transformers that inspect-moral asks for."
        )
    return attend(Layer(module.layer_idx, scaling, sliding_window, softcap), query, key, value), None


AttentionInterface.register(NAME, _attention)
