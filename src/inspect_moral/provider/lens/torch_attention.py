"""An `Attention` in plain torch, for any device and dtype."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from inspect_moral.provider.hardware import upload
from inspect_moral.provider.lens.attention import Attend, DecodeStep, Layer
from inspect_moral.provider.lens.pieces import Layout
from inspect_moral.provider.lens.prefixes import Prefilled
from inspect_moral.provider.lens.slots import Slots, round_up

_QUERIES_AT_ONCE = 512
_SIBLINGS = 10
"""Rows per prompt slot. Every slot is padded to the fullest, so one crowded prompt must not set that."""


class TorchAttention:
    """Groups the rows by the length of their prompts, so that one long prompt does not pad all the others.

    Args:
        layout: Of the model.
        score_dtype: What a decode step multiplies queries and keys in.
    """

    def __init__(self, layout: Layout, score_dtype: torch.dtype) -> None:
        self._layout, self._score_dtype = layout, score_dtype
        self.clear()

    def for_prompts(self, entries: Sequence[Prefilled]) -> Attend:
        return partial(_attend_to_prompts, entries)

    def add(self, prompt: Prefilled) -> None:
        key, row = _length_class(prompt.length), self._count()
        if key not in self._groups:
            self._groups[key] = _LengthGroup(self._layout)
        self._groups[key].add(row, prompt)

    def remove(self, row: int) -> None:
        last = self._count() - 1
        for key, group in list(self._groups.items()):
            if row in group.rows:
                group.remove(row)
            group.rows = [row if held == last else held for held in group.rows]
            if not group.rows:
                del self._groups[key]

    def clear(self) -> None:
        self._groups: dict[int, _LengthGroup] = {}

    def next_step(self) -> DecodeStep:
        steps = [group.next_step(self._score_dtype) for group in self._groups.values()]
        return DecodeStep(
            [row for group in self._groups.values() for row in group.rows],
            [position for step in steps for position in step.positions],
            steps[0] if len(steps) == 1 else partial(_attend_in_turn, steps),
        )

    def tokens_held(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        longest = {_length_class(tokens): round_up(tokens) for tokens, _ in sorted(prompts)}
        return sum(
            -(-rows // _SIBLINGS) * longest[_length_class(tokens)] + rows * round_up(reply_tokens)
            for tokens, rows in prompts
        )

    def _count(self) -> int:
        return sum(len(group.rows) for group in self._groups.values())


def _length_class(prompt_tokens: int) -> int:
    """Prompts of up to 256 tokens go together, and longer ones by powers of two."""
    return max((prompt_tokens - 1).bit_length(), 8)


class _LengthGroup:
    """The keys and values of some rows: a slot for each reply, and one for each prompt that they share.

    Attributes:
        rows: Each member's row in the whole batch.
    """

    def __init__(self, layout: Layout) -> None:
        self.rows: list[int] = []
        self._prompts, self._replies = Slots(layout), Slots(layout)
        self._contents: list[object] = []
        self._slots: list[int] = []

    def add(self, row: int, prompt: Prefilled) -> None:
        """Take in a row, beside its siblings if any are here."""
        alike = (slot for slot, held in enumerate(self._contents) if held == prompt.identity)
        slot = next((slot for slot in alike if self._slots.count(slot) < _SIBLINGS), len(self._contents))
        if slot == len(self._contents):
            self._prompts.add(prompt.pieces)
            self._contents.append(prompt.identity)
        self._replies.add([])
        self._slots.append(slot)
        self.rows.append(row)

    def remove(self, row: int) -> None:
        """Drop a row, and its prompt if it was the last to use it."""
        member = self.rows.index(row)
        slot = self._slots[member]
        self._replies.remove(member)
        for column in (self.rows, self._slots):
            column[member] = column[-1]
            column.pop()
        if slot not in self._slots:
            self._prompts.remove(slot)
            self._contents[slot] = self._contents[-1]
            self._contents.pop()
            self._slots = [slot if held == len(self._contents) else held for held in self._slots]

    def next_step(self, score_dtype: torch.dtype) -> "_AttendToReplies":
        """Make room for one more token in every reply."""
        self._prompts.reserve(0, 0)
        self._replies.reserve(0, max(self._replies.lengths) + 1)
        self._replies.lengths = [length + 1 for length in self._replies.lengths]
        return _AttendToReplies(self._prompts, self._replies, self._slots, score_dtype)


def _visible(layer: Layer, queries: Tensor, keys: Tensor) -> Tensor:
    """Which key positions each query position may see."""
    distance = queries - keys
    return (distance >= 0) & (distance < layer.window) if layer.window else distance >= 0


def _additive(visible: Tensor, dtype: torch.dtype) -> Tensor:
    return torch.zeros_like(visible, dtype=dtype).masked_fill_(~visible, -torch.inf)


def _weights(layer: Layer, scores: Tensor, mask: Tensor) -> Tensor:
    """Attention weights from scaled scores and an additive mask. Overwrites the scores."""
    if layer.softcap:
        scores = scores.div_(layer.softcap).tanh_().mul_(layer.softcap)
    return scores.add_(mask).softmax(-1)


def _attend_to_prompts(
    entries: Sequence[Prefilled], layer: Layer, query: Tensor, key: Tensor, value: Tensor
) -> Tensor:
    query, key, value = query[0], key[0], value[0]
    output = query.new_empty(query.shape[1], query.shape[0], query.shape[2])
    offset = 0
    for entry in entries:
        parts = [piece.layer(layer.number) for piece in entry.pieces]
        own, count, total = parts[-1], entry.pieces[-1].length, entry.length
        own[0], own[1] = key[:, offset : offset + count], value[:, offset : offset + count]
        cached = torch.cat(parts, dim=2) if parts[1:] else own
        positions = torch.arange(total, device=query.device)
        for start in range(total - count, total, _QUERIES_AT_ONCE):
            stop = min(start + _QUERIES_AT_ONCE, total)
            rows = slice(offset, offset + stop - start)
            visible = _visible(layer, positions[start:stop, None], positions[:stop])
            output[rows] = _attend(layer, query[:, rows], cached[:, :, :stop], visible).transpose(0, 1)
            offset = rows.stop
    return output[None]


def _attend(layer: Layer, query: Tensor, cached: Tensor, visible: Tensor) -> Tensor:
    keys, values = cached
    if not layer.softcap:
        return scaled_dot_product_attention(
            query[None], keys[None], values[None], visible, scale=layer.scale, enable_gqa=True
        )[0]
    scores = (query * layer.scale).unflatten(0, (len(keys), -1)) @ keys[:, None].mT
    return (_weights(layer, scores, _additive(visible, query.dtype)) @ values[:, None]).flatten(0, 1)


class _AttendToReplies:
    """One decode step: each row sees its prompt's slot, shared with its siblings, and its own reply.

    Query heads are folded onto their key head, and siblings onto their prompt, so nothing is read twice.

    Args:
        prompts: One slot per group of siblings.
        replies: One slot per row, with room for the new token.
        slots: Each row's slot in `prompts`.
        score_dtype: What queries and keys are multiplied in.
    """

    def __init__(self, prompts: Slots, replies: Slots, slots: list[int], score_dtype: torch.dtype) -> None:
        device = replies.layers[0].device
        self._prompts, self._replies, self._dtype = prompts, replies, score_dtype
        self._rooms = prompts.room, replies.room
        siblings: list[list[int]] = [[] for _ in prompts.lengths]
        ranks = []
        for row, slot in enumerate(slots):
            ranks.append(len(siblings[slot]))
            siblings[slot].append(row)
        most = max(ranks) + 1
        self._members = upload([rows + rows[:1] * (most - len(rows)) for rows in siblings], device)
        prompt_lengths, written = [prompts.lengths[slot] for slot in slots], [n - 1 for n in replies.lengths]
        self.positions = [before + own for before, own in zip(prompt_lengths, written, strict=True)]
        columns = [list(range(len(slots))), slots, ranks, prompt_lengths, written]
        self._rows, self._slots, self._ranks, self._prompt_lengths, self._written = upload(columns, device)
        self._masks: dict[int | None, Tensor] = {}

    def __call__(self, layer: Layer, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        """As `Attend`, with one token per row."""
        (_, heads, rows, size), dtype = key.shape, self._dtype
        own = self._replies.layers[layer.number][:, :rows]
        shared = self._prompts.layers[layer.number][:, : len(self._members)]
        own[0][self._rows, :, self._written] = key[0].transpose(0, 1)
        own[1][self._rows, :, self._written] = value[0].transpose(0, 1)
        query = (query[0].to(dtype) * layer.scale).transpose(0, 1).reshape(rows, heads, -1, size)
        scores = torch.cat(
            [self._by_prompt(query, shared[0].to(dtype).mT), query @ own[0].to(dtype).mT], dim=-1
        )
        weights = _weights(layer, scores, self._mask(layer)).to(value.dtype)
        on_prompt, on_reply = weights.split(self._rooms, dim=-1)
        return (on_reply @ own[1]).add_(self._by_prompt(on_prompt, shared[1])).flatten(1, 2)[None]

    def _by_prompt(self, rows: Tensor, matrices: Tensor) -> Tensor:
        """Multiply each row (heads x group x n) by its prompt's matrices (heads x n x m)."""
        if len(matrices) == 1 == len(rows):
            return rows @ matrices
        folded = rows[self._members].transpose(1, 2).flatten(2, 3)
        return (folded @ matrices).unflatten(2, (self._members.shape[1], -1))[self._slots, :, self._ranks]

    def _mask(self, layer: Layer) -> Tensor:
        if layer.window not in self._masks:
            in_prompt, in_reply = (torch.arange(room, device=self._rows.device) for room in self._rooms)
            prompt_end = self._prompt_lengths[:, None]
            now = prompt_end + self._written[:, None]
            parts = (
                _visible(layer, now, in_prompt) & (in_prompt < prompt_end),
                _visible(layer, now, prompt_end + in_reply),
            )
            self._masks[layer.window] = _additive(torch.cat(parts, dim=1), self._dtype)[:, None, None]
        return self._masks[layer.window]


def _attend_in_turn(
    steps: Sequence[_AttendToReplies], layer: Layer, query: Tensor, key: Tensor, value: Tensor
) -> Tensor:
    """One decode step for several groups, whose rows lie end to end."""
    sizes = [len(step.positions) for step in steps]
    parts = zip(steps, *(tensor.split(sizes, dim=2) for tensor in (query, key, value)), strict=True)
    return torch.cat([step(layer, q, k, v) for step, q, k, v in parts], dim=1)
