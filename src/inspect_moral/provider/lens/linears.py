"""Stand-ins for linear layers on a CPU. None touches its weights until it is used."""

import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import linear

from inspect_moral.provider.hardware import discard

Operation = Callable[[Tensor], Tensor]
Packer = Callable[[Sequence[Tensor], Tensor | None], Operation]
"""Copies weights, and their biases end to end, into the form that multiplies fastest."""

_TYPICAL_ROWS = 64
_CACHED_KERNELS = 64
"""torch and oneDNN each keep 1,024 by default, one per shape, which comes to 1 GB as batch sizes vary."""
_WIDENED_AT_ONCE = 1 << 21


class Weights(NamedTuple):
    """Those of one linear layer. `shared` says that another part of the model reads the matrix too."""

    matrix: Tensor
    bias: Tensor | None
    shared: bool


class PackedLinear:
    """Linear layers that take the same input, as one product. Its copy of their weights replaces theirs."""

    def __init__(self, layers: Sequence[Weights], pack: Packer) -> None:
        self._layers, self._pack = layers, pack

    @cached_property
    def _product(self) -> Operation:
        biases = [layer.bias for layer in self._layers if layer.bias is not None]
        product = self._pack([layer.matrix for layer in self._layers], torch.cat(biases) if biases else None)
        layers, self._layers = self._layers, ()
        for layer in layers:
            if not layer.shared:
                discard(layer.matrix)
        return product

    def __call__(self, x: Tensor) -> Tensor:
        """As `nn.Linear`."""
        return self._product(x)


class Siblings:
    """Hands out one product's parts. It is computed for the first to ask, and again for any new input."""

    def __init__(self, layers: Sequence[Weights], pack: Packer) -> None:
        self._product = PackedLinear(layers, pack)
        self._widths = [len(layer.matrix) for layer in layers]
        self._input: Tensor | None = None
        self._unclaimed: dict[int, Tensor] = {}

    def part(self, index: int, x: Tensor) -> Tensor:
        """As the layer of this index."""
        if x is not self._input or index not in self._unclaimed:
            self._unclaimed = dict(enumerate(self._product(x).split_with_sizes(self._widths, -1)))
        result = self._unclaimed.pop(index)
        self._input = x if self._unclaimed else None
        return result


class WidenedLinear:
    """A float32 linear layer whose weights stay in 16 bits, and are widened in parts for each product.

    Args:
        layer: The weights.
        keep: Says whether to widen them once and for all, as is worthwhile for passes of few tokens.
    """

    def __init__(self, layer: Weights, keep: Callable[[], bool]) -> None:
        self._matrix, self._shared, self._keep = layer.matrix, layer.shared, keep
        self._bias = None if layer.bias is None else layer.bias.float()

    def __call__(self, x: Tensor) -> Tensor:
        """As `nn.Linear`."""
        if self._matrix.dtype != torch.float32 and self._keep():
            narrow, self._matrix = self._matrix, self._matrix.float()
            if not self._shared:
                discard(narrow)
        if self._matrix.dtype == torch.float32:
            return linear(x, self._matrix, self._bias)
        parts = self._matrix.split(max(_WIDENED_AT_ONCE // self._matrix.shape[1], 1))
        out = torch.cat([linear(x, part.float()) for part in parts], dim=-1)
        return out if self._bias is None else out.add_(self._bias)


def limit_onednn_caches() -> None:
    """Bound the memory that oneDNN takes for the process. It must come before the first product."""
    for variable in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(_CACHED_KERNELS))


def pack_for_onednn(matrices: Sequence[Tensor], bias: Tensor | None) -> Operation:
    """A `Packer` for the CPU kernels that `torch.compile` would choose."""
    packed = torch.ops.mkldnn._reorder_linear_weight(torch.cat(list(matrices)), _TYPICAL_ROWS)
    multiply = torch.ops.mkldnn._linear_pointwise.default
    return lambda x: multiply(x, packed, bias, "none", [], "")


@cache
def can_pack_for_onednn() -> bool:
    """Whether those two operations, which are private to torch, are still there and still multiply."""
    x = torch.arange(8, dtype=torch.bfloat16, device="cpu").view(2, 4)
    try:
        return torch.equal(pack_for_onednn([x], None)(x), linear(x, x))
    except (AttributeError, RuntimeError, TypeError):
        return False
