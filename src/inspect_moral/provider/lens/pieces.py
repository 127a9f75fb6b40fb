"""How keys and values lie in memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import torch
from torch import Tensor
from transformers import PreTrainedConfig

from inspect_moral.provider.hardware import zeros


@dataclass(frozen=True)
class Layout:
    """What a model keeps of each token. `shapes` has each layer's key heads and their size."""

    shapes: tuple[tuple[int, int], ...]
    dtype: torch.dtype
    device: str

    @classmethod
    def of(cls, config: PreTrainedConfig, dtype: torch.dtype, device: str) -> "Layout":
        """That of a text model."""
        shapes = (
            (
                getattr(layer, "num_key_value_heads", None) or layer.num_attention_heads,
                getattr(layer, "head_dim", None) or layer.hidden_size // layer.num_attention_heads,
            )
            for layer in config.per_layer_config
        )
        return cls(tuple(shapes), dtype, device)

    @cached_property
    def offsets(self) -> list[int]:
        """For each layer, and after the last, how many values a token has in the layers before."""
        return list(accumulate((2 * heads * size for heads, size in self.shapes), initial=0))

    @property
    def token_bytes(self) -> int:
        """In all layers."""
        return self.offsets[-1] * self.dtype.itemsize

    def new_pieces(self, count: int, tokens: int, depth: int | None = None) -> list["Piece"]:
        """Room for this many tokens each, in the first `depth` layers or in all."""
        buffers = zeros(
            (count, tokens * self.offsets[-1 if depth is None else depth]), self.dtype, self.device
        )
        return [Piece(self, buffer, tokens, tokens) for buffer in buffers]


@dataclass(frozen=True, eq=False)
class Piece:
    """The keys and values of some consecutive tokens.

    Attributes:
        buffer: For one layer after another, 2 x heads x capacity x head size.
        capacity: How many tokens it has room for.
        length: How many of them, from the first, belong to this piece.
    """

    layout: Layout
    buffer: Tensor
    capacity: int
    length: int

    def first(self, count: int) -> "Piece":
        """A view of at most this many tokens."""
        return replace(self, length=min(count, self.length))

    def layer(self, index: int) -> Tensor:
        """A view of 2 x heads x tokens x head size."""
        start, stop = (offset * self.capacity for offset in self.layout.offsets[index : index + 2])
        heads, size = self.layout.shapes[index]
        return self.buffer[start:stop].view(2, heads, self.capacity, size)[:, :, : self.length]
