"""Keys and values of recent prompts, for later prompts that start the same way."""

from collections import OrderedDict

import numpy as np
from torch import Tensor

from inspect_moral.provider.lens.pieces import Piece
from inspect_moral.provider.requests import Passage

MAX_ENTRIES = 256
_MIN_GAIN = 8


class Prefilled:
    """One passage's keys and values, in a range of layers. `long` is as LongRoPE means it.

    Attributes:
        identity: Equal only for passages that come out the same throughout.
        scope: Passages share a prefix only within one scope.
        shareable: The leading tokens that others may reuse.
        pieces: The keys and values in order. All but the last are views of earlier passages'.
        logits: Those of the last token, where the pass went that far.
    """

    def __init__(self, passage: Passage, layers: range, long: bool) -> None:
        depth, self.first_layer = layers.stop, layers.start
        key, shareable = passage.shareable
        self.length = len(passage.tokens)
        self.identity = (depth, passage.steering and passage.steering.key, passage.steered, passage.tokens)
        self.scope = (depth, long, key)
        self.shareable = np.array(shareable, dtype=np.int64)
        self.pieces: list[Piece] = []
        self.logits: Tensor | None = None

    def first(self, count: int) -> list[Piece]:
        """The pieces that hold the first `count` tokens."""
        taken = []
        for piece in self.pieces:
            if count > 0:
                taken.append(piece.first(count))
            count -= piece.length
        return taken


class PrefixCache:
    """The most recently used passages, up to `max_tokens` of their own tokens, and always the last one."""

    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self._entries: OrderedDict[object, Prefilled] = OrderedDict()

    def same(self, wanted: Prefilled) -> Prefilled | None:
        """An entry for this very passage."""
        found = self._entries.get(wanted.identity)
        return found if found and found.first_layer <= wanted.first_layer else None

    def longest(self, wanted: Prefilled) -> tuple[Prefilled | None, int]:
        """The entry that shares the most leading tokens, and how many."""
        best, most = None, 0
        for entry in self._entries.values():
            if entry.scope == wanted.scope and entry.first_layer <= wanted.first_layer:
                n = min(len(wanted.shareable), len(entry.shareable))
                differing = np.flatnonzero(wanted.shareable[:n] != entry.shareable[:n])
                shared = int(differing[0]) if len(differing) else n
                # A few tokens more are not worth a longer chain of pieces, which pins old entries in memory.
                if shared >= most + _MIN_GAIN:
                    best, most = entry, shared
        if best is not None:
            self._entries.move_to_end(best.identity)
        return best, most

    def add(self, entry: Prefilled) -> None:
        """Remember an entry, and forget the oldest."""
        self._entries[entry.identity] = entry
        while len(self._entries) > MAX_ENTRIES or (
            len(self._entries) > 1 and self._held() > self._max_tokens
        ):
            self._entries.popitem(last=False)

    def discard(self, entries: list[Prefilled]) -> None:
        """Forget entries whose pass did not finish."""
        for entry in entries:
            self._entries.pop(entry.identity, None)

    def _held(self) -> int:
        return sum(entry.pieces[-1].length for entry in self._entries.values())
