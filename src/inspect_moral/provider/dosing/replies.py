"""Runs the model over given replies, as if it had written them."""

from collections.abc import Iterator, Sequence
from math import expm1, fsum
from typing import TYPE_CHECKING, Any, NamedTuple

from inspect_moral.provider.requests import Engine, Passage, Steering, Tokens
from inspect_moral.provider.threads import on_worker

if TYPE_CHECKING:
    from torch import Tensor


class TokenizedReply(NamedTuple):
    """A reply's tokens, and those of its prompt."""

    prompt: Tokens
    tokens: Tokens


def gives_logits(engine: Engine) -> bool:
    """Whether an engine gives whole distributions for a given text, and not only its tokens' scores."""
    return hasattr(engine, "logits")


def logprobs(
    engine: Engine, replies: Sequence[TokenizedReply], steering: Steering | None = None
) -> list[list[float]]:
    """The log-probability of each token of each reply."""
    if gives_logits(engine):
        return _picked(engine, replies, steering)
    started = [engine.prompt_logprobs(Passage(p + tokens, 1, steering, len(p)), 0) for p, tokens in replies]
    return [
        [logprob for logprob, _ in future.result()[-len(reply.tokens) :]]
        for reply, future in zip(replies, started, strict=True)
    ]


class ExactKL:
    """KL(unsteered || steered) over the whole vocabulary, at each token of some replies."""

    def __init__(self, engine: Engine, replies: Sequence[TokenizedReply]) -> None:
        self._engine, self._replies = engine, replies
        self._unsteered = self._read()

    @on_worker
    def sums(self, steering: Steering, chosen: Sequence[int]) -> list[float]:
        """Each chosen reply's KL, summed over its tokens."""
        steered = _distributions(self._engine, [self._replies[number] for number in chosen], steering)
        return [
            max(own - float(log_q.mul_(p).sum()), 0.0)
            for log_q, (p, own) in zip(steered, (self._unsteered[number] for number in chosen), strict=True)
        ]

    @on_worker
    def _read(self) -> list[tuple["Tensor", float]]:
        """Each reply's p, and its sum of p log p."""
        found = _distributions(self._engine, self._replies, None)
        return [(p := log_p.exp(), float(log_p.mul_(p).sum())) for log_p in found]


class SampledKL:
    """The same KL, estimated from the scores of the tokens that the unsteered model drew.

    With r = q / p for a token drawn from p, r - 1 - log r has the KL as its mean. Unlike -log r it is
    never negative, and it grows smoothly with the strength, which the search needs.
    """

    def __init__(self, engine: Engine, replies: Sequence[TokenizedReply]) -> None:
        self._engine, self._replies = engine, replies
        self._unsteered = logprobs(engine, replies)

    def sums(self, steering: Steering, chosen: Sequence[int]) -> list[float]:
        """Each chosen reply's estimate, summed over its tokens."""
        steered = logprobs(self._engine, [self._replies[number] for number in chosen], steering)
        return [
            fsum(expm1(q - p) - (q - p) for p, q in zip(self._unsteered[number], found, strict=True))
            for number, found in zip(chosen, steered, strict=True)
        ]


@on_worker
def _picked(
    engine: Engine, replies: Sequence[TokenizedReply], steering: Steering | None
) -> list[list[float]]:
    return [
        found[range(len(reply.tokens)), list(reply.tokens)].tolist()
        for reply, found in zip(replies, _distributions(engine, replies, steering), strict=True)
    ]


def _distributions(
    engine: Any, replies: Sequence[TokenizedReply], steering: Steering | None
) -> Iterator["Tensor"]:
    passages = [Passage(p + tokens[:-1], len(tokens), steering, len(p)) for p, tokens in replies]
    return (logits.float().log_softmax(-1) for logits in engine.logits(passages))
