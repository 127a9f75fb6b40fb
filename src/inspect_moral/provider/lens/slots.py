"""Keys and values padded to one length, as torch's batched products need them."""

from inspect_moral.provider.hardware import zeros
from inspect_moral.provider.lens.pieces import Layout, Piece

STEP = 32
"""Lengths are rounded up to this, so that kernels see few shapes and sum in one order."""


def round_up(n: int, step: int = STEP) -> int:
    """The next multiple of `step`."""
    return -(-n // step) * step


class Slots:
    """One slot for each text. Per layer they are 2 x slots x heads x tokens x head size.

    The slots in use are always the first, so attention reads them in place. The rest hold zeros, because
    a stale infinity would survive being masked.
    """

    def __init__(self, layout: Layout) -> None:
        self.layers = [
            zeros((2, 0, heads, 0, size), layout.dtype, layout.device) for heads, size in layout.shapes
        ]
        self.lengths: list[int] = []

    @property
    def room(self) -> int:
        """How many tokens each slot has room for."""
        return self.layers[0].shape[3]

    def reserve(self, slots: int, tokens: int) -> None:
        """Make room, and keep it tight: oneDNN would copy a slice of it, so attention reads all of it."""
        has_slots, has_tokens = self.layers[0].shape[1], self.room
        tokens = round_up(max([tokens, *self.lengths]))
        if slots <= has_slots and has_tokens * 3 // 4 <= tokens <= has_tokens:
            return
        slots = (
            max(slots, len(self.lengths))
            if slots <= has_slots
            else max(slots, min(has_slots * 2, round_up(slots, 16)))
        )
        used, filled = len(self.lengths), min(tokens, has_tokens)
        for index, old in enumerate(self.layers):
            self.layers[index] = zeros((2, slots, old.shape[2], tokens, old.shape[4]), old.dtype, old.device)
            self.layers[index][:, :used, :, :filled] = old[:, :used, :, :filled]

    def add(self, pieces: list[Piece]) -> None:
        """Fill the next slot."""
        slot, start = len(self.lengths), 0
        self.reserve(slot + 1, sum(piece.length for piece in pieces))
        for piece in pieces:
            stop = start + piece.length
            for index, layer in enumerate(self.layers):
                layer[:, slot, :, start:stop] = piece.layer(index)
            start = stop
        self.lengths.append(start)

    def remove(self, slot: int) -> None:
        """Free a slot by moving the last one into it."""
        last = len(self.lengths) - 1
        n = max(self.lengths[slot], self.lengths[last])
        for layer in self.layers:
            if slot != last:
                layer[:, slot, :, :n] = layer[:, last, :, :n]
            layer[:, last, :, :n] = 0
        self.lengths[slot] = self.lengths[last]
        self.lengths.pop()
