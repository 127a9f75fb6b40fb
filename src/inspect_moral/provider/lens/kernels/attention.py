"""Causal attention that reads keys and values wherever they lie, so that nothing is copied or padded.

The tokens of a pass are cut into bundles. A bundle lists the spans of memory that its tokens attend to,
and a span that several of them share is read once. A span lies in a buffer with room for `capacity`
tokens, which holds for each layer 2 x heads x capacity x head size.

A thread takes one bundle at one key head at a time. A decode step finds none of it in the cache, so the
thread lists the lines of its next such item, and fetches them at an even pace during this one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from llvmlite import ir
from numba import carray, int64, types, void
from torch import Tensor

from inspect_moral.provider.lens.kernels.launch import Kernel, claim, helper, my_share, take_scratch
from inspect_moral.provider.lens.kernels.vectors import (
    BYTES,
    FLOATS,
    LANES,
    Emitter,
    Operands,
    at_least,
    between,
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
"""The queries that each of the two products takes at a time."""
_FETCHES = 3
"""The most cache lines that a step of either asks for, which is enough where no span is shared."""
_MOST_FETCHED = 1_024
"""The most tokens fetched ahead. More would push the present item out of the cache."""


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
        self._fetches = min(self._widest * self._room, _MOST_FETCHED)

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
        work = self._bundles, self._n_bundles, self._spans, self._room, self._fetches
        scoring = scale, window or self._room, softcap
        _attend(
            _Attend(query.data_ptr(), queries[1], queries[2], out.data_ptr(), group, *layer, *work, *scoring),
            (self._widest * group + 1) * (self._room * 4 + size * 6 + 4) + self._fetches * size // 2,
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


_FETCHING = types.UniTuple(int64, 3)
"""In a list of addresses to fetch: the next entry, the bytes to advance at each step, and the end."""


def _fetch(emit: Emitter, fetching: ir.Value, step: ir.Value) -> None:
    entry, pace, end = (emit.builder.extract_value(fetching, n) for n in range(3))
    entry = emit.call("smin.i64", end.type, emit.builder.add(entry, emit.builder.mul(step, pace)), end)
    for n in range(_FETCHES):
        emit.prefetch(emit.load(emit.offset(entry, 8, n), end.type))


@instruction(void, *[int64] * 7, _FETCHING)
def _score_tile(
    emit: Emitter,
    queries: ir.Value,
    n_queries: ir.Value,
    keys: ir.Value,
    last_key: ir.Value,
    head_bytes: ir.Value,
    scores: ir.Value,
    stride: ir.Value,
    fetching: ir.Value,
) -> None:
    """Up to four queries against four keys, 32 values at a step."""
    rows = [emit.call("smin.i64", keys.type, emit.offset(keys, head_bytes, n), last_key) for n in range(4)]
    for count in emit.cases(n_queries, _SCORE_TILE):

        def operands(step: ir.Value, count: int = count) -> Operands:
            _fetch(emit, fetching, step)
            first = emit.offset(queries, step, BYTES)
            parts = [emit.load(emit.offset(row, step, BYTES)) for row in rows]
            return (emit.load(emit.offset(first, head_bytes, n)) for n in range(count)), parts

        steps = emit.builder.udiv(head_bytes, head_bytes.type(BYTES))
        found = emit.sums(emit.dot_products([FLOATS(0.0)] * 4 * count, steps, operands))
        for n in range(count):
            emit.store(emit.offset(scores, stride, n), emit.pick(found, found, range(4 * n, 4 * n + 4)))


@instruction(void, *[int64] * 8, _FETCHING)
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
    fetching: ir.Value,
) -> None:
    """For up to eight queries, add 32 columns of weighted values to `mixed`, two tokens at a step."""
    for count in emit.cases(n_queries, _MIX_TILE):

        def operands(step: ir.Value, count: int = count) -> Operands:
            _fetch(emit, fetching, step)
            first, passed = emit.offset(weights, step, 4), emit.builder.mul(step, head_bytes)
            columns = emit.interleave(*(emit.load(emit.offset(row, passed, 2)) for row in (values, partners)))
            return (emit.spread_pair(emit.offset(first, stride, n)) for n in range(count)), columns

        rows = [emit.offset(mixed, head_bytes, 2 * n) for n in range(count)]
        places = [emit.offset(row, BYTES, n) for row in rows for n in range(2)]
        found = emit.dot_products([emit.load(place) for place in places], pairs, operands)
        for place, value in zip(places, found, strict=True):
            emit.store(place, value)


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
    fetches: int
    scale: float
    window: int
    softcap: float


class _Item(NamedTuple):
    """One bundle at one key head. Its queries are numbered by token, and then by place in the head's group.

    Attributes:
        base: The position of the first column of scores.
        queries: This and the rest are addresses in the scratch memory.
        mixed: Each query's float32 sum of weighted values.
        scores: Each query's float32 scores, which its bfloat16 weights then replace.
        sums: Of each query's weights.
        nothing: One vector of zeros.
    """

    head: int
    start: int
    stop: int
    first_span: int
    stop_span: int
    base: int
    end: int
    queries: int
    mixed: int
    scores: int
    sums: int
    nothing: int


@helper
def _visible(given: Any, start: int, stop: int) -> tuple[int, int]:
    """The first position that any of these tokens sees, and the one after the last."""
    tokens = carray(pointer(given.tokens), (given.n_tokens, 4), np.int64)
    lowest = highest = tokens[start, 0]
    for token in range(start + 1, stop):
        lowest, highest = min(lowest, tokens[token, 0]), max(highest, tokens[token, 0])
    return max(lowest + 1 - given.window, 0), highest + 1


@helper
def _item(given: Any, number: int, scratch: int) -> _Item:
    head, index = divmod(number, given.n_bundles)
    bundle = carray(pointer(given.bundles), (given.n_bundles, 4), np.int64)[index]
    base, end = _visible(given, bundle[0], bundle[1])
    n_queries, queries = (bundle[1] - bundle[0]) * given.group, scratch + BYTES
    mixed = queries + n_queries * given.size * 2
    scores = mixed + n_queries * given.size * 4
    sums = scores + n_queries * given.room * 4
    return _Item(
        head, bundle[0], bundle[1], bundle[2], bundle[3], base, end, queries, mixed, scores, sums, scratch
    )


@helper
def _read_span(given: Any, item: _Item, index: int) -> tuple[int, int, int, int, int, int]:
    """Its first visible key and value, how many there are, their first column, and its queries' range."""
    span = carray(pointer(given.spans), (index + 1, 6), np.int64)[index]
    low, high = _visible(given, span[4], span[5])
    low, high = max(low, span[2]), min(high, span[2] + span[3])
    keys = _locate(given, span[0], span[1], item.head, low - span[2])
    values = _locate(given, span[0], span[1], item.head + given.heads, low - span[2])
    start, stop = (span[4] - item.start) * given.group, (span[5] - item.start) * given.group
    return keys, values, max(high - low, 0), low - item.base, start, stop


@helper
def _plan_fetches(given: Any, item: _Item, following: _Item, table: int) -> tuple[int, int, int]:
    """List the lines of the following item, to be fetched during this one."""
    lines, vectors, steps = 0, given.size * 2 // BYTES, 1
    entries = carray(pointer(table), given.fetches * vectors * 2, np.int64)
    for span in range(following.first_span, following.stop_span):
        keys, values, count, _, _, _ = _read_span(given, following, span)
        for start in (keys, values):
            fitting = min(count * vectors, len(entries) - _FETCHES - lines)
            for n in range(fitting):
                entries[np.uint64(lines + n)] = start + n * BYTES
            lines += fitting
    for n in range(_FETCHES):
        entries[lines + n] = item.nothing
    for span in range(item.first_span, item.stop_span):
        _, _, count, _, start, stop = _read_span(given, item, span)
        steps += (-((start - stop) // _SCORE_TILE) - (start - stop) // _MIX_TILE * 2) * count * vectors // 4
    return table, min(lines // steps + 1, _FETCHES) * 8, table + lines * 8


@helper
def _score(given: Any, item: _Item, fetching: tuple[int, int, int]) -> tuple[int, int, int]:
    head_bytes, stride, (entry, pace, end) = given.size * 2, given.room * 4, fetching
    query = item.queries
    for token in range(item.start, item.stop):
        for head in range(item.head * given.group, (item.head + 1) * given.group):
            source = given.query + (head * given.head_stride + token * given.token_stride) * 2
            for n in range(0, head_bytes, BYTES):
                store_raw(query + n, load_raw(source + n))
            query += head_bytes
    for span in range(item.first_span, item.stop_span):
        keys, _, count, column, start, stop = _read_span(given, item, span)
        last = keys + (count - 1) * head_bytes
        for q in range(start, stop, _SCORE_TILE):
            tile, query = min(stop - q, _SCORE_TILE), item.queries + q * head_bytes
            for n in range(0, count, 4):
                key, scores = keys + n * head_bytes, item.scores + q * stride + (column + n) * 4
                _score_tile(query, tile, key, last, head_bytes, scores, stride, (entry, pace, end))
                entry += head_bytes // BYTES * pace
    return entry, pace, end


@helper
def _softmax(given: Any, item: _Item) -> None:
    """Replace the scores by weights, which are 0 for what a token does not see and are not yet divided."""
    length, cap = ((item.end - item.base) // LANES + 1) * LANES, spread(given.softcap)
    scale, steepness = spread(1 if given.softcap else given.scale), spread(2 * given.scale) / cap
    sums, q = carray(pointer(item.sums), (item.stop - item.start) * given.group, np.float32), 0
    for token in range(item.start, item.stop):
        low, high = _visible(given, token, token + 1)
        for _ in range(given.group):
            row, peak, weight = item.scores + q * given.room * 4, spread(-np.inf), spread(0)
            for n in range(0, length, LANES):
                scores = load_raw(row + n * 4)
                if given.softcap:
                    scores = cap - (cap + cap) / (exp(scores * steepness) + spread(1))
                scores = between(scores, low - item.base - n, high - item.base - n, spread(-np.inf))
                store_raw(row + n * 4, scores)
                peak = at_least(peak, scores)
            peak = spread(greatest(peak))
            for n in range(0, length, LANES):
                weights = exp((load_raw(row + n * 4) - peak) * scale)
                store(row + n * 2, weights)
                weight = weight + weights
            sums[q] = total(weight)
            q += 1


@helper
def _mix(given: Any, item: _Item, fetching: tuple[int, int, int]) -> None:
    head_bytes, stride, (entry, pace, end) = given.size * 2, given.room * 4, fetching
    store_raw(item.nothing, spread(0))
    for address in range(item.mixed, item.scores, BYTES):
        store_raw(address, spread(0))
    for span in range(item.first_span, item.stop_span):
        _, values, count, column, start, stop = _read_span(given, item, span)
        for q in range(start, stop, _MIX_TILE):
            tile = min(stop - q, _MIX_TILE)
            # The pairs of tokens, and then an odd one paired with zeros.
            for odd in range(1 + count % 2):
                done, pairs = (count - 1, 1) if odd else (0, count // 2)
                weights = item.scores + q * stride + (column + done) * 2
                for n in range(0, head_bytes, BYTES):
                    rows, mixed = values + done * head_bytes + n, item.mixed + (q * head_bytes + n) * 2
                    partners = item.nothing if odd else rows + head_bytes
                    _mix_tile(
                        weights, stride, tile, rows, partners, pairs, head_bytes, mixed, (entry, pace, end)
                    )
                    entry += pairs * pace


@helper
def _write(given: Any, item: _Item) -> None:
    sums, q = carray(pointer(item.sums), (item.stop - item.start) * given.group, np.float32), 0
    for token in range(item.start, item.stop):
        for head in range(item.head * given.group, (item.head + 1) * given.group):
            out, share = (
                given.out + (token * given.heads * given.group + head) * given.size * 2,
                spread(1 / sums[q]),
            )
            for n in range(0, given.size, LANES):
                store(out + n * 2, load_raw(item.mixed + (q * given.size + n) * 4) * share)
            q += 1


@Kernel
def _attend(given: _Attend) -> None:
    table, items = take_scratch(given), given.n_bundles * given.heads
    scratch, number = table + given.fetches * given.size // 2, claim(given, 1)
    while number < items:
        following, item = claim(given, 1), _item(given, number, scratch)
        fetching = _plan_fetches(given, item, _item(given, min(following, items - 1), scratch), table)
        fetching = _score(given, item, fetching)
        _softmax(given, item)
        _mix(given, item, fetching)
        _write(given, item)
        number = following
