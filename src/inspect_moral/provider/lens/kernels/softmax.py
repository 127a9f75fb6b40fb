"""A softmax over the vocabulary, kept as one peak and one weight for each block of it."""

from typing import NamedTuple

import numpy as np
import torch
from numba import carray
from torch import Tensor

from inspect_moral.provider.lens.kernels.launch import Kernel, my_share
from inspect_moral.provider.lens.kernels.vectors import (
    LANES,
    at_least,
    exp,
    greatest,
    load,
    pointer,
    spread,
    total,
)


def weigh_blocks(blocks: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """Each block's greatest logit, and its sum of exp((logit - the row's greatest) / temperature).

    Args:
        blocks: bfloat16 logits, as rows x blocks x a multiple of 16.
        temperature: Above 0.
    """
    blocks = blocks.contiguous()
    peaks, weights = blocks.new_empty((2, *blocks.shape[:2]), dtype=torch.float32)
    rows, count, size = blocks.shape
    _weigh(
        _Weigh(blocks.data_ptr(), peaks.data_ptr(), weights.data_ptr(), rows, count, size, 1 / temperature)
    )
    return peaks, weights


class _Weigh(NamedTuple):
    logits: int
    peaks: int
    weights: int
    rows: int
    blocks: int
    size: int
    coldness: float


@Kernel
def _weigh(given: _Weigh) -> None:
    peaks = carray(pointer(given.peaks), (given.rows, given.blocks), np.float32)
    weights = carray(pointer(given.weights), (given.rows, given.blocks), np.float32)
    block_bytes, coldness = given.size * 2, spread(given.coldness)
    for row in my_share(given, given.rows, 1):
        logits, highest = given.logits + row * given.blocks * block_bytes, spread(-np.inf)
        for block in range(given.blocks):
            peak = spread(-np.inf)
            for n in range(block * block_bytes, (block + 1) * block_bytes, LANES * 2):
                peak = at_least(peak, load(logits + n))
            peaks[row, block], highest = greatest(peak), at_least(highest, peak)
        highest = spread(greatest(highest))
        for block in range(given.blocks):
            weight = spread(0)
            for n in range(block * block_bytes, (block + 1) * block_bytes, LANES * 2):
                weight = weight + exp((load(logits + n) - highest) * coldness)
            weights[row, block] = total(weight)
