"""`nn.Linear`, and the gated activation of two of them.

oneDNN waits for a block of weights and then multiplies it. At the few dozen tokens of a decode step the
two take about as long, so this product fetches the next block while it multiplies. Every output is summed
in one order, so a token's result does not depend on the other tokens, nor on the number of threads.

The weights lie in panels of 32 outputs. For each pair of inputs a panel holds two vectors, with the pair's
weights for one output in each lane.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from llvmlite import ir
from numba import carray, int64, void
from torch import Tensor

from inspect_moral.provider.hardware import Arena
from inspect_moral.provider.lens.kernels.launch import Kernel, claim, my_share, take_scratch
from inspect_moral.provider.lens.kernels.vectors import (
    BYTES,
    LANES,
    Emitter,
    Operands,
    exp,
    instruction,
    load_raw,
    multiply_add,
    pointer,
    spread,
    store,
    store_raw,
)

_PANEL = 2 * LANES
_STEP_BYTES = 2 * BYTES
_TILE_TOKENS = 12
"""With two vectors each, these fill 24 of the 32 registers."""
_BLOCK_STEPS = 512
"""Pairs of inputs taken at a time, so that their weights and the next ones stay in the cache."""


class Activation(NamedTuple):
    """x times the sigmoid of (linear x + cubic x^3)."""

    linear: float
    cubic: float


SILU = Activation(1.0, 0.0)
GELU_TANH = Activation(math.sqrt(8 / math.pi), 0.044715 * math.sqrt(8 / math.pi))


class Product:
    """Linear layers side by side or, given an activation, `activation(first(x)) * second(x)`.

    Args:
        weights: Each bfloat16 outputs x inputs, with an even number of inputs. They are copied.
        bias: Of all the layers, end to end.
        activation: Makes the first of two layers the gate of the second.
        arena: Where the copy goes.
    """

    def __init__(
        self,
        weights: Sequence[Tensor],
        bias: Tensor | None = None,
        activation: Activation | None = None,
        *,
        arena: Arena,
    ) -> None:
        weights = [weight.contiguous() for weight in weights]
        self._inputs = weights[0].shape[1]
        rows = np.concatenate([w.data_ptr() + np.arange(len(w)) * self._inputs * 2 for w in weights])
        # Each part of a panel takes 16 or 32 outputs, and the last panel is filled by repeating one.
        parts = np.arange(len(rows)).reshape(2 if activation else 1, -1)
        self._outputs, each = parts.shape[1], _PANEL // len(parts)
        parts = np.pad(parts, ((0, 0), (0, -self._outputs % each)), "edge")
        order = parts.reshape(len(parts), -1, each).swapaxes(0, 1).ravel()
        self._width, panels = parts.shape[1], len(order) // _PANEL
        self._bias = torch.zeros(len(order), dtype=torch.float32) if bias is None else bias.float()[order]
        self._panels = arena.take(len(order) * self._inputs * 2)
        rows, steps = rows[order], self._inputs // 2
        _pack(_Pack(rows.ctypes.data, self._panels.data_ptr(), panels, steps))
        self._fixed = self._panels.data_ptr(), self._bias.data_ptr(), panels, steps, *(activation or (0, 0))

    def __call__(self, x: Tensor) -> Tensor:
        """As `nn.Linear`."""
        *leading, inputs = x.shape
        if inputs != self._inputs or x.dtype is not torch.bfloat16:
            raise ValueError(f"This product takes {self._inputs} bfloat16 inputs, not {inputs} of {x.dtype}.")
        x, tokens = x.contiguous(), math.prod(leading)
        out = x.new_empty((*leading, self._width))
        if tokens:
            _multiply(_Multiply(x.data_ptr(), out.data_ptr(), tokens, *self._fixed), tokens * _STEP_BYTES)
        return out if self._width == self._outputs else out[..., : self._outputs]


class _Pack(NamedTuple):
    rows: int
    out: int
    panels: int
    steps: int


@Kernel
def _pack(given: _Pack) -> None:
    rows = carray(pointer(given.rows), (given.panels, _PANEL), np.int64)
    out = carray(pointer(given.out), (given.panels, given.steps, _PANEL), np.int32)
    # Threads that wrote to one huge page would each clear a page for it.
    run = 2**21 // (given.steps * _STEP_BYTES) + 1
    for panel in my_share(given, given.panels, run):
        for start in range(0, given.steps, 128):
            for lane in range(_PANEL):
                row = carray(pointer(rows[panel, lane]), given.steps, np.int32)
                for step in range(start, min(start + 128, given.steps)):
                    out[panel, np.uint64(step), lane] = row[np.uint64(step)]


@instruction(void, *[int64] * 8)
def _tile(
    emit: Emitter,
    x: ir.Value,
    stride: ir.Value,
    tokens: ir.Value,
    weights: ir.Value,
    steps: ir.Value,
    totals: ir.Value,
    ahead: ir.Value,
    pace: ir.Value,
) -> None:
    """Add to these tokens' totals, and fetch `pace` bytes from `ahead` at each step."""
    for count in emit.cases(tokens, _TILE_TOKENS):

        def operands(step: ir.Value, count: int = count) -> Operands:
            fetched = emit.builder.add(ahead, emit.builder.mul(step, pace))
            emit.prefetch(fetched)
            emit.prefetch(emit.builder.add(fetched, emit.builder.lshr(pace, pace.type(1))))
            inputs, panel = emit.offset(x, step, 4), emit.offset(weights, step, _STEP_BYTES)
            columns = [emit.load(emit.offset(panel, BYTES, n)) for n in range(2)]
            return (emit.spread_pair(emit.offset(inputs, stride, n)) for n in range(count)), columns

        places = [emit.offset(totals, BYTES, n) for n in range(2 * count)]
        found = emit.dot_products([emit.load(place) for place in places], steps, operands)
        for place, value in zip(places, found, strict=True):
            emit.store(place, value)


class _Multiply(NamedTuple):
    x: int
    out: int
    tokens: int
    weights: int
    bias: int
    panels: int
    steps: int
    linear: float
    cubic: float


@Kernel
def _multiply(given: _Multiply) -> None:
    tokens, steps, totals = given.tokens, given.steps, take_scratch(given)
    tiles, blocks = -(-tokens // _TILE_TOKENS), -(-steps // _BLOCK_STEPS)
    block_steps, pace = -(-steps // blocks), -(-_STEP_BYTES // tiles)
    panel = claim(given, 1)
    while panel < given.panels:
        following = given.panels
        for token in range(tokens):
            for half in (0, BYTES):
                store_raw(
                    totals + token * _STEP_BYTES + half, load_raw(given.bias + panel * _STEP_BYTES + half)
                )
        for start in range(0, steps, block_steps):
            count = min(block_steps, steps - start)
            weights = given.weights + (panel * steps + start) * _STEP_BYTES
            ahead = weights + count * _STEP_BYTES
            if start + count == steps:
                following = claim(given, 1)
                ahead = given.weights + following * steps * _STEP_BYTES
            token = 0
            for tile in range(tiles):
                x, size = given.x + (token * steps + start) * 4, (tokens + tile) // tiles
                _tile(x, steps * 4, size, weights, count, totals + token * _STEP_BYTES, ahead, pace)
                token, ahead = token + size, ahead + pace * count
        for token in range(tokens):
            first, second = (
                load_raw(totals + token * _STEP_BYTES),
                load_raw(totals + token * _STEP_BYTES + BYTES),
            )
            if given.linear:
                slope = multiply_add(first * first, spread(-given.cubic), spread(-given.linear))
                gated = first * second / (spread(1) + exp(first * slope))
                store(given.out + (token * given.panels + panel) * LANES * 2, gated)
            else:
                store(given.out + (token * given.panels + panel) * _PANEL * 2, first)
                store(given.out + (token * given.panels + panel) * _PANEL * 2 + LANES * 2, second)
        panel = following
