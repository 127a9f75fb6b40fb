"""Changes one reply's logits before each draw: by its penalties, its `logit_bias` and its grammar."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from inspect_moral.provider.requests import Request


class Shaper:
    """Follows one reply from its start."""

    def __init__(self, request: Request) -> None:
        self._sampling = request.sampling
        self._stop_tokens = list(request.stop_tokens)
        self._matcher = request.grammar.matcher() if request.grammar else None
        self._counts: Counter[int] = Counter()

    @staticmethod
    def is_needed(request: Request) -> bool:
        """Whether a request asks for any change."""
        asked = request.sampling
        return any((request.grammar, asked.logit_bias, asked.frequency_penalty, asked.presence_penalty))

    def shape(self, logits: Tensor) -> None:
        """Change one row of float32 logits in place."""
        sampling = self._sampling
        changes = {
            token: -count * sampling.frequency_penalty - sampling.presence_penalty
            for token, count in self._counts.items()
        }
        changes |= {token: changes.get(token, 0) + bias for token, bias in sampling.logit_bias}
        logits[list(changes)] += logits.new_tensor(list(changes.values()))
        if self._matcher:
            allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8) > 0
            allowed[self._stop_tokens] = self._matcher.is_accepting()
            logits.masked_fill_(~allowed[: len(logits)].to(logits.device), -torch.inf)

    def follow(self, token: int) -> str | None:
        """Take the token that was drawn. Gives the grammar's error, if it could not be followed."""
        self._counts[token] += 1
        if not self._matcher:
            return None
        if token not in self._stop_tokens:
            self._matcher.consume_token(token)
        return self._matcher.get_error() or None


def shaped(logits: Tensor, shapers: Sequence[Shaper | None]) -> Tensor:
    """The logits to draw from. The model's own are left as they are, for the log-probabilities."""
    if not any(shapers):
        return logits
    changed = logits.to(torch.float32, copy=True)
    for row, shaper in zip(changed, shapers, strict=True):
        if shaper:
            shaper.shape(row)
    return changed
