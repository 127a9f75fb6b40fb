"""Which sample a request is for. Inspect tells that to hooks, and not to providers."""

import hashlib
import secrets
from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field

from inspect_moral.provider.requests import Tokens


@dataclass(frozen=True)
class Asker:
    """One attempt at one epoch of a sample or, with no fields set, a caller outside any eval."""

    eval_id: str | None = None
    sample_id: str | int | None = None
    epoch: int | None = None
    _askings: Counter[bytes] = field(default_factory=Counter)

    def draw_seed(self, seed: int | None, prompt: Tokens) -> int:
        """The seed of one reply.

        Inspect gives every epoch the same seed. So the sample, the epoch and how often it has asked this
        prompt go into it, which a retry finds as they were, whatever the order of the requests.
        """
        if seed is None:
            return secrets.randbits(63)
        key = hashlib.sha256(repr((seed, self.sample_id, self.epoch, prompt)).encode()).digest()
        self._askings[key] += 1
        return int.from_bytes(hashlib.sha256(key + str(self._askings[key]).encode()).digest()[:8]) >> 1


current_sample: ContextVar[Asker | None] = ContextVar("current_sample", default=None)
