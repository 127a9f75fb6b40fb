"""An `Attention` on the CPU kernel, which reads each prompt where the prefix cache left it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from torch import Tensor

from inspect_moral.provider.lens.attention import Attend, DecodeStep, Layer
from inspect_moral.provider.lens.kernels.attention import HEAD_SIZE_STEP, Bundle, Span, SpanAttention, Token
from inspect_moral.provider.lens.kernels.launch import can_launch
from inspect_moral.provider.lens.pieces import Layout, Piece
from inspect_moral.provider.lens.prefixes import Prefilled

_BUNDLE_TOKENS = 8
"""More would read the keys less often, but their scores would not stay in the cache."""
_REPLY_PIECE = 64
_PIECES_AT_ONCE = 8
"""Allocated together, so that they get huge pages."""


def supports(layout: Layout) -> bool:
    """Whether the kernel runs here, on heads of these sizes."""
    whole_vectors = all(size % HEAD_SIZE_STEP == 0 for _, size in layout.shapes)
    return whole_vectors and can_launch(layout.device, layout.dtype)


@dataclass
class _Row:
    prompt: Prefilled
    reply: list[Piece] = field(default_factory=list)
    written: int = 0


class FusedAttention:
    """Each reply grows by pieces of its own, which pass to another row when it ends."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.clear()

    def for_prompts(self, entries: Sequence[Prefilled]) -> Attend:
        tokens: list[Token] = []
        bundles = []
        for entry in entries:
            own, start = entry.pieces[-1], len(tokens)
            first, buffer = entry.length - own.length, own.buffer.data_ptr()
            tokens += (Token(first + place, buffer, own.capacity, place) for place in range(own.length))
            for run in _runs(start, len(tokens)):
                bundles.append(Bundle(run.start, run.stop, list(_spans(entry.pieces, 0, run))))
        return self._attend(tokens, bundles)

    def add(self, prompt: Prefilled) -> None:
        self._rows.append(_Row(prompt))

    def remove(self, row: int) -> None:
        self._spare += self._rows[row].reply
        self._rows[row] = self._rows[-1]
        self._rows.pop()

    def clear(self) -> None:
        self._rows: list[_Row] = []
        self._spare: list[Piece] = []

    def next_step(self) -> DecodeStep:
        siblings: dict[Prefilled, list[int]] = defaultdict(list)
        for index, row in enumerate(self._rows):
            siblings[row.prompt].append(index)
        order: list[int] = []
        tokens, bundles = [], []
        for prompt, members in siblings.items():
            order += members
            for run in _runs(len(order) - len(members), len(order)):
                spans = list(_spans(prompt.pieces, 0, run))
                for place in run:
                    row = self._rows[order[place]]
                    tokens.append(self._grow(row))
                    spans += _spans(row.reply, prompt.length, range(place, place + 1))
                bundles.append(Bundle(run.start, run.stop, spans))
        return DecodeStep(order, [token.position for token in tokens], self._attend(tokens, bundles))

    def tokens_held(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        return sum(
            tokens + rows * -(-reply_tokens // _REPLY_PIECE) * _REPLY_PIECE for tokens, rows in prompts
        )

    def _grow(self, row: _Row) -> Token:
        place = row.written % _REPLY_PIECE
        if place == 0:
            self._spare = self._spare or self._layout.new_pieces(_PIECES_AT_ONCE, _REPLY_PIECE)
            row.reply.append(self._spare.pop())
        row.written += 1
        return Token(
            row.prompt.length + row.written - 1, row.reply[-1].buffer.data_ptr(), _REPLY_PIECE, place
        )

    def _attend(self, tokens: list[Token], bundles: list[Bundle]) -> Attend:
        kernel, layout = SpanAttention(tokens, bundles), self._layout

        def attend(layer: Layer, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
            # The kernel would write past its buffers.
            if not key.shape[1::2] == value.shape[1::2] == layout.shapes[layer.number]:
                raise ValueError(f"The keys of layer {layer.number} do not have the shape in config.json.")
            offset = layout.offsets[layer.number]
            return kernel(query, key, value, offset, layer.scale, layer.window or 0, layer.softcap or 0)

        return attend


def _runs(start: int, stop: int) -> Iterator[range]:
    return (range(at, min(at + _BUNDLE_TOKENS, stop)) for at in range(start, stop, _BUNDLE_TOKENS))


def _spans(pieces: Sequence[Piece], position: int, seen_by: range) -> Iterator[Span]:
    for piece in pieces:
        yield Span(
            piece.buffer.data_ptr(), piece.capacity, position, piece.length, seen_by.start, seen_by.stop
        )
        position += piece.length
