"""One reply in progress."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from random import Random

from inspect_moral.provider.lens.shaping import Shaper
from inspect_moral.provider.requests import OVERFLOW, Completion, Passage, Request, Scored, Tokens


class Job:
    """A request, what has been written for it, and the future that its caller waits on.

    Attributes:
        passage: What is run before its next token is drawn, unless it is being decoded.
        batch_limit: The most rows that it may be batched with, itself included.
        shaper: Changes its logits, where the request asks for that.
    """

    def __init__(self, request: Request, batch_limit: int, decode: Callable[[Sequence[int]], str]) -> None:
        self.request = request
        self.batch_limit = batch_limit
        # The future is never marked as running, which would stop its caller from cancelling it.
        self.future: Future[Completion] = Future()
        self._decode = decode
        self.restart()

    @property
    def prompt_key(self) -> tuple[str | None, Tokens, range]:
        """Equal for jobs that can share a prefill."""
        passage = self.passage
        return passage.steering.key if passage.steering else None, passage.tokens, passage.steered

    @property
    def length(self) -> int:
        """The tokens of its prompt and of what has been written."""
        return len(self.request.prompt) + len(self.completion.tokens)

    def reread(self) -> None:
        """Have the next prefill take in what has been written, and go on from there."""
        prompt = self.request.passage
        tokens = (*prompt.tokens, *self.completion.tokens)
        self.passage = Passage(tokens, 1, prompt.steering, prompt.prompt_length or len(prompt.tokens))

    def restart(self) -> None:
        """Forget what was written. The same draws will be made again."""
        self.passage = self.request.passage
        self.completion: Completion = Completion()
        self.random = Random(self.request.seed)
        self.shaper = Shaper(self.request) if Shaper.is_needed(self.request) else None

    def append(self, token: int | None, scored: Scored | None) -> None:
        """Take the next token, and answer the caller if it was the last."""
        if token is None:
            self.fail(FloatingPointError(OVERFLOW))
            return
        if self.shaper and (problem := self.shaper.follow(token)):
            self.fail(ValueError(f"The schema could not be enforced. Simplify it. The cause: {problem}"))
            return
        done, sampling = self.completion, self.request.sampling
        done.tokens.append(token)
        if scored:
            done.logprobs.append(scored[0])
            done.alternatives.append(scored[1])
        done.stopped = token in self.request.stop_tokens or self._wrote_stop_sequence()
        if done.stopped or len(done.tokens) >= sampling.max_tokens:
            with suppress(InvalidStateError):
                self.future.set_result(done)

    def fail(self, error: Exception) -> None:
        """Give the caller an error, unless it has left."""
        with suppress(InvalidStateError):
            self.future.set_exception(error)

    def _wrote_stop_sequence(self) -> bool:
        stops = self.request.sampling.stop_seqs
        if not stops:
            return False
        # A token holds at least a byte, and the margin covers tokenizers that drop a leading space.
        reach = max(len(stop.encode()) for stop in stops) + 4
        tail = self._decode(self.completion.tokens[-reach:])
        return any(stop in tail for stop in stops)
