"""Causal attention that reads keys and values wherever they lie, so that nothing is copied or padded.

The tokens of a pass are cut into bundles. A bundle lists the spans of memory that its tokens attend to,
and a span that several of them share is read once. A span lies in a buffer with room for `capacity`
tokens, which holds for each layer 2 x heads x capacity x head size.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from llvmlite import ir
from numba import carray, int64, void
from torch import Tensor

from inspect_moral.provider.lens.kernels.launch import Kernel, helper, my_share, take_scratch
from inspect_moral.provider.lens.kernels.vectors import (
    BYTES,
    FLOATS,
    LANES,
    Emitter,
    at_least,
    exp,
    greatest,
    instruction,
    load_raw,
    pointer,
    spread,
    store,
    store_raw,
    total,
)

HEAD_SIZE_STEP = 2 * LANES
"""The head size must be a multiple of this."""

_SCORE_TILE, _MIX_TILE = 4, 8


class Token(NamedTuple):
    """A token of the pass, and the place in a buffer that its key and value go to."""

    position: int
    buffer: int
    capacity: int
    place: int


class Span(NamedTuple):
    """A buffer's first `length` tokens, from `position` on, seen by the pass's tokens start to stop."""

    buffer: int
    capacity: int
    position: int
    length: int
    start: int
    stop: int


class Bundle(NamedTuple):
    """The pass's tokens start to stop. Each one's spans cover every position up to its own, in order."""

    start: int
    stop: int
    spans: Sequence[Span]


class SpanAttention:
    """The attention of one pass, at any layer. The caller keeps the buffers alive."""

    def __init__(self, tokens: Sequence[Token], bundles: Sequence[Bundle]) -> None:
        spans: list[Span] = []
        extents = []
        for bundle in bundles:
            extents.append((bundle.start, bundle.stop, len(spans), len(spans) + len(bundle.spans)))
            spans += bundle.spans
        self._tables = [np.array(table, np.int64) for table in (tokens, extents, spans)]
        self._tokens, self._bundles, self._spans = (table.ctypes.data for table in self._tables)
        self._count, self._n_bundles = len(tokens), len(bundles)
        self._widest = max(bundle.stop - bundle.start for bundle in bundles)
        # Whole vectors, and room for a tile to pass the last position.
        self._room = (max(token.position for token in tokens) // LANES + 3) * LANES

    def __call__(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        offset: int,
        scale: float,
        window: int,
        softcap: float,
    ) -> Tensor:
        """Store the new keys and values, and attend. Gives 1 x tokens x heads x head size.

        Args:
            query: bfloat16 1 x heads x tokens x head size.
            key: The same, with a divisor of that number of heads.
            value: As `key`.
            offset: The values that each token has in the earlier layers.
            scale: What the scores are multiplied by. Above 0.
            window: How many positions a token sees, its own included, or 0 for all.
            softcap: The bound that tanh puts on the scores, or 0 for none.
        """
        (_, heads, tokens, size), all_heads = key.shape, query.shape[1]
        queries, keys, values = query.stride(), key.stride(), value.stride()
        if not (
            query.dtype is key.dtype is value.dtype is torch.bfloat16
            and tokens == self._count
            and queries[3] == keys[3] == values[3] == 1
        ):
            raise ValueError(
                "Attention was not given bfloat16 heads, one of each for each token of the pass."
            )
        layer = self._tokens, tokens, offset, heads, size
        _remember(_Remember(key.data_ptr(), keys[1], keys[2], value.data_ptr(), values[1], values[2], *layer))
        out, group = query.new_empty((1, tokens, all_heads, size)), all_heads // heads
        # Neighbouring heads go to one thread, which fetches each one's keys during the one before.
        run = max(self._n_bundles * heads // (12 * torch.get_num_threads()), 1)
        work = self._bundles, self._n_bundles, self._spans, self._room, run
        scoring = scale, window or self._room, softcap
        _attend(
            _Attend(query.data_ptr(), queries[1], queries[2], out.data_ptr(), group, *layer, *work, *scoring),
            (self._widest * group + 1) * (self._room * 4 + size * 6 + 4),
        )
        return out


class _Remember(NamedTuple):
    key: int
    key_head_stride: int
    key_token_stride: int
    value: int
    value_head_stride: int
    value_token_stride: int
    tokens: int
    n_tokens: int
    offset: int
    heads: int
    size: int


@helper
def _locate(given: Any, buffer: int, capacity: int, head: int, place: int) -> int:
    """The address of a key. Its value lies `heads` heads further on."""
    return buffer + ((given.offset + head * given.size) * capacity + place * given.size) * 2


@Kernel
def _remember(given: _Remember) -> None:
    tokens = carray(pointer(given.tokens), (given.n_tokens, 4), np.int64)
    keys = given.key, given.key_head_stride, given.key_token_stride
    values = given.value, given.value_head_stride, given.value_token_stride
    for head in my_share(given, 2 * given.heads, 1):
        start, head_stride, token_stride = keys if head < given.heads else values
        for token in range(given.n_tokens):
            source = start + (head % given.heads * head_stride + token * token_stride) * 2
            target = _locate(given, tokens[token, 1], tokens[token, 2], head, tokens[token, 3])
            for n in range(0, given.size * 2, BYTES):
                store_raw(target + n, load_raw(source + n))


@instruction(void, *[int64] * 8)
def _score_tile(
    emit: Emitter,
    queries: ir.Value,
    n_queries: ir.Value,
    keys: ir.Value,
    last_key: ir.Value,
    head_bytes: ir.Value,
    scores: ir.Value,
    stride: ir.Value,
    ahead: ir.Value,
) -> None:
    """Up to four queries against four keys, while fetching what lies `ahead` bytes past the keys."""
    build = emit.builder
    rows = [emit.call("smin.i64", keys.type, emit.offset(keys, head_bytes, n), last_key) for n in range(4)]
    for count in emit.cases(n_queries, _SCORE_TILE):

        def operands(step: ir.Value, count: int = count) -> tuple[list[ir.Value], list[ir.Value]]:
            parts = [emit.offset(row, step, BYTES) for row in rows]
            for part in parts:
                emit.prefetch(build.add(part, ahead))
            first = emit.offset(queries, step, BYTES)
            return [emit.load(emit.offset(first, head_bytes, n)) for n in range(count)], [
                *map(emit.load, parts)
            ]

        steps = build.udiv(head_bytes, head_bytes.type(BYTES))
        found = emit.sums(emit.dot_products([FLOATS(0.0)] * 4 * count, steps, operands))
        for n in range(count):
            emit.store(emit.offset(scores, stride, n), emit.pick(found, found, range(4 * n, 4 * n + 4)))


@instruction(void, *[int64] * 9)
def _mix_tile(
    emit: Emitter,
    weights: ir.Value,
    stride: ir.Value,
    n_queries: ir.Value,
    values: ir.Value,
    partners: ir.Value,
    pairs: ir.Value,
    head_bytes: ir.Value,
    mixed: ir.Value,
    ahead: ir.Value,
) -> None:
    """For up to eight queries, add 32 columns of weighted values, two tokens at a step, to `mixed`."""
    build = emit.builder
    for count in emit.cases(n_queries, _MIX_TILE):

        def operands(step: ir.Value, count: int = count) -> tuple[list[ir.Value], list[ir.Value]]:
            rows = [emit.offset(start, build.mul(step, head_bytes), 2) for start in (values, partners)]
            for row in rows:
                emit.prefetch(build.add(row, ahead))
            first = emit.offset(weights, step, 4)
            columns = emit.interleave(*map(emit.load, rows))
            return [emit.spread_pair(emit.offset(first, stride, n)) for n in range(count)], columns

        places = [
            emit.offset(emit.offset(mixed, head_bytes, 2 * n), BYTES, m) for n in range(count) for m in (0, 1)
        ]
        found = emit.dot_products([emit.load(place) for place in places], pairs, operands)
        for place, value in zip(places, found, strict=True):
            emit.store(place, value)


@helper
def _softmax(given: Any, address: int, length: int, start: int, stop: int) -> float:
    """Replace float32 scores by bfloat16 weights, which are 0 outside start to stop. Gives their sum."""
    scale, cap = given.scale, spread(given.softcap)
    if given.softcap:
        for n in range(address, address + length * 4, BYTES):
            rise = exp(load_raw(n) * spread(2 * scale / given.softcap))
            store_raw(n, cap - (cap + cap) / (rise + spread(1)))
        scale = 1.0
    scores = carray(pointer(address), length, np.float32)
    for n in range(start):
        scores[n] = -np.inf
    for n in range(stop, length):
        scores[n] = -np.inf
    peak, weight = spread(-np.inf), spread(0)
    for n in range(0, length, LANES):
        peak = at_least(peak, load_raw(address + n * 4))
    peak = spread(greatest(peak))
    for n in range(0, length, LANES):
        weights = exp((load_raw(address + n * 4) - peak) * spread(scale))
        store(address + n * 2, weights)
        weight = weight + weights
    return total(weight)


class _Attend(NamedTuple):
    query: int
    head_stride: int
    token_stride: int
    out: int
    group: int
    tokens: int
    n_tokens: int
    offset: int
    heads: int
    size: int
    bundles: int
    n_bundles: int
    spans: int
    room: int
    run: int
    scale: float
    window: int
    softcap: float


@helper
def _visible(given: Any, start: int, stop: int) -> tuple[int, int]:
    """The first position that any of these tokens sees, and the one after the last."""
    tokens = carray(pointer(given.tokens), (given.n_tokens, 4), np.int64)
    lowest = highest = tokens[start, 0]
    for token in range(start + 1, stop):
        lowest, highest = min(lowest, tokens[token, 0]), max(highest, tokens[token, 0])
    return max(lowest + 1 - given.window, 0), highest + 1


@helper
def _read_span(
    given: Any, index: int, head: int, first_token: int, base: int
) -> tuple[int, int, int, int, int, int]:
    """Its first visible key, how many, their column in the scores, its queries' range, and a head's bytes."""
    span = carray(pointer(given.spans), (index + 1, 6), np.int64)[index]
    low, high = _visible(given, span[4], span[5])
    low, high = max(low, span[2]), min(high, span[2] + span[3])
    keys = _locate(given, span[0], span[1], head, low - span[2])
    start, stop = (span[4] - first_token) * given.group, (span[5] - first_token) * given.group
    return keys, max(high - low, 0), low - base, start, stop, span[1] * given.size * 2


@helper
def _attend_head(given: Any, scratch: int, index: int, head: int) -> None:
    """One bundle at one key head. Its queries are numbered by token, and then by their place in the group."""
    bundle = carray(pointer(given.bundles), (given.n_bundles, 4), np.int64)[index]
    first_token, group, head_bytes, stride = bundle[0], given.group, given.size * 2, given.room * 4
    n_queries = (bundle[1] - first_token) * group
    base, end = _visible(given, first_token, bundle[1])
    nothing, queries = scratch, scratch + BYTES
    mixed = queries + n_queries * head_bytes
    scores = mixed + n_queries * head_bytes * 2
    sums = carray(pointer(scores + n_queries * stride), n_queries, np.float32)

    store_raw(nothing, spread(0))
    for q in range(n_queries):
        token, own = first_token + q // group, head * group + q % group
        source = given.query + (own * given.head_stride + token * given.token_stride) * 2
        for n in range(0, head_bytes, BYTES):
            store_raw(queries + q * head_bytes + n, load_raw(source + n))
        for n in range(0, head_bytes * 2, BYTES):
            store_raw(mixed + q * head_bytes * 2 + n, spread(0))

    for span in range(bundle[2], bundle[3]):
        keys, count, column, start, stop, next_head = _read_span(given, span, head, first_token, base)
        last, to_values = keys + (count - 1) * head_bytes, given.heads * next_head
        for n in range(0, count, 4):
            for q in range(start, stop, _SCORE_TILE):
                tile, target = min(stop - q, _SCORE_TILE), scores + q * stride + (column + n) * 4
                key = keys + n * head_bytes
                _score_tile(queries + q * head_bytes, tile, key, last, head_bytes, target, stride, to_values)

    for q in range(n_queries):
        low, high = _visible(given, first_token + q // group, first_token + q // group + 1)
        sums[q] = _softmax(
            given, scores + q * stride, ((end - base) // LANES + 1) * LANES, low - base, high - base
        )

    for span in range(bundle[2], bundle[3]):
        keys, count, column, start, stop, next_head = _read_span(given, span, head, first_token, base)
        to_next_keys = (1 - given.heads) * next_head if head + 1 < given.heads else 0
        for q in range(start, stop, _MIX_TILE):
            tile = min(stop - q, _MIX_TILE)
            for n in range(0, head_bytes, BYTES):
                values, target = keys + given.heads * next_head + n, mixed + (q * head_bytes + n) * 2
                # The pairs of tokens, and then an odd one paired with zeros.
                for odd in range(1 + count % 2):
                    done, pairs = (count - 1, 1) if odd else (0, count // 2)
                    weights, rows = scores + q * stride + (column + done) * 2, values + done * head_bytes
                    partners = nothing if odd else rows + head_bytes
                    _mix_tile(weights, stride, tile, rows, partners, pairs, head_bytes, target, to_next_keys)

    for q in range(n_queries):
        token, own = first_token + q // group, head * group + q % group
        target, share = given.out + (token * given.heads * group + own) * head_bytes, spread(1 / sums[q])
        for n in range(0, head_bytes, LANES * 2):
            store(target + n, load_raw(mixed + (q * head_bytes + n) * 2) * share)


@Kernel
def _attend(given: _Attend) -> None:
    scratch, items = take_scratch(given), given.n_bundles * given.heads
    for item in my_share(given, items, given.run):
        _attend_head(given, scratch, item // given.heads, item % given.heads)
