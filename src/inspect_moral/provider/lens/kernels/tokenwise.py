"""Small operations on each token, which in torch take five to ten passes each."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from inspect_moral.provider.lens.kernels.launch import Kernel, my_share
from inspect_moral.provider.lens.kernels.vectors import (
    LANES,
    load,
    load_raw,
    multiply_add,
    spread,
    store,
    total,
)

_RUN = 16
"""Rows that a thread takes at a time."""


def rms_norm(gain: Tensor, epsilon: float, x: Tensor) -> Tensor:
    """Divide each bfloat16 row by its root mean square, and multiply by a float32 gain.

    The width must be a multiple of 16.
    """
    width = x.shape[-1]
    if width != gain.numel() or x.dtype is not torch.bfloat16:
        raise ValueError(f"This norm takes {gain.numel()} bfloat16 values, not {width} of {x.dtype}.")
    x = x.contiguous()
    out = torch.empty_like(x)
    _norm(_Norm(x.data_ptr(), gain.data_ptr(), out.data_ptr(), x.numel() // width, width, epsilon))
    return out


class _Norm(NamedTuple):
    x: int
    gain: int
    out: int
    rows: int
    width: int
    epsilon: float


@Kernel
def _norm(given: _Norm) -> None:
    width, gain = given.width, given.gain
    for row in my_share(given, given.rows, _RUN):
        x, out, squares = given.x + row * width * 2, given.out + row * width * 2, spread(0)
        for n in range(0, width, LANES):
            squares = multiply_add(load(x + n * 2), load(x + n * 2), squares)
        scale = spread(1 / math.sqrt(total(squares) / width + given.epsilon))
        for n in range(0, width, LANES):
            store(out + n * 2, load(x + n * 2) * scale * load_raw(gain + n * 4))


def can_rotate(query: Tensor, key: Tensor, cos: Tensor) -> bool:
    """Whether `rotate` takes these."""
    batch, tokens, turned = cos.shape
    return (
        batch == query.shape[0] == query.stride(3) == key.stride(3) == 1
        and tokens == query.shape[2] == key.shape[2]
        and turned % (2 * LANES) == 0
        and query.dtype is key.dtype is cos.dtype is torch.bfloat16
    )


def rotate(query: Tensor, key: Tensor, cos: Tensor, sin: Tensor) -> tuple[Tensor, Tensor]:
    """The rotary embedding, in place, of the first values of each head: one half turns against the other.

    Args:
        query: 1 x heads x tokens x head size.
        key: The same, with its own number of heads.
        cos: 1 x tokens x values turned.
        sin: The same.
    """
    cos, sin = cos.contiguous(), sin.contiguous()
    queries, keys = ((x.data_ptr(), x.shape[1], x.stride(1), x.stride(2)) for x in (query, key))
    _rotate(_Rotate(*queries, *keys, cos.data_ptr(), sin.data_ptr(), cos.shape[1], cos.shape[2]))
    return query, key


class _Rotate(NamedTuple):
    query: int
    query_heads: int
    query_head_stride: int
    query_token_stride: int
    key: int
    key_heads: int
    key_head_stride: int
    key_token_stride: int
    cos: int
    sin: int
    tokens: int
    turned: int


@Kernel
def _rotate(given: _Rotate) -> None:
    half = given.turned  # In bytes.
    queries = given.query, given.query_heads, given.query_head_stride, given.query_token_stride
    keys = given.key, given.key_heads, given.key_head_stride, given.key_token_stride
    for token in my_share(given, given.tokens, _RUN):
        for n in range(0, half, LANES * 2):
            cos, sin = given.cos + token * half * 2 + n, given.sin + token * half * 2 + n
            for start, heads, head_stride, token_stride in (queries, keys):
                for head in range(heads):
                    x = start + (head * head_stride + token * token_stride) * 2 + n
                    a, b = load(x), load(x + half)
                    store(x, a * load(cos) - b * load(sin))
                    store(x + half, b * load(cos + half) + a * load(sin + half))
