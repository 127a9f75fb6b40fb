"""What the provider asks of an engine, and what it gets back."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Protocol

from inspect_moral.steering.methods import Scope

if TYPE_CHECKING:
    from torch import Tensor

    from inspect_moral.provider.grammar import Grammar

Tokens = tuple[int, ...]
Scored = tuple[float, list[tuple[int, float]]]
"""A token's log-probability, and the likeliest tokens in its place with theirs."""

OVERFLOW = "The model overflowed. Lower the strength, or use dtype=float32."


@dataclass(frozen=True, eq=False)
class Steering:
    """A plan made ready to apply.

    Attributes:
        key: Equal for two steerings only if they do the same.
        edits: By layer, a function from float32 activations (tokens x width) to steered ones.
        scope: `prompt` edits see the whole prompt at once, and nothing after it. The others treat each token
            alone: `tokens` edits see all but the first, and `reply` edits those from the prompt's last on.
    """

    key: str
    edits: Mapping[int, Callable[["Tensor"], "Tensor"]]
    scope: Scope


@dataclass(frozen=True)
class Sampling:
    """How to draw a reply. `top_logprobs` is None where no log-probabilities are wanted."""

    max_tokens: int
    temperature: float = 1.0
    top_p: float = 1.0
    top_k: int | None = None
    stop_seqs: tuple[str, ...] = ()
    top_logprobs: int | None = None
    frequency_penalty: float = 0.0
    presence_penalty: float = 0.0
    logit_bias: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True)
class Request:
    """One reply to write. The same request with the same seed draws the same tokens.

    Attributes:
        prompt_length: Where the conversation ends, if the rest of `prompt` is the start of the reply.
        grammar: What the reply must be. A stop token may come only where that is met.
    """

    prompt: Tokens
    sampling: Sampling
    seed: int
    stop_tokens: frozenset[int]
    steering: Steering | None = None
    batch_size: int | None = None
    prompt_length: int | None = None
    grammar: "Grammar | None" = None

    @property
    def passage(self) -> "Passage":
        """What is run before the first token is drawn."""
        return Passage(self.prompt, 1, self.steering, self.prompt_length)


@dataclass
class Completion:
    """A reply, with its stop token if it has one. Log-probabilities are taken before any setting."""

    tokens: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    alternatives: list[list[tuple[int, float]]] = field(default_factory=list)
    stopped: bool = False


@dataclass(frozen=True)
class Passage:
    """Given tokens to run through the model.

    Attributes:
        tokens: All of them.
        keep: How many of the last positions' results are wanted.
        steering: What to apply.
        prompt_length: Where the prompt ends, if a reply follows it.
    """

    tokens: Tokens
    keep: int = 1
    steering: Steering | None = None
    prompt_length: int | None = None

    @property
    def steered(self) -> range:
        """The positions that the steering changes."""
        prompt = self.prompt_length or len(self.tokens)
        match self.steering and self.steering.scope:
            case "prompt":
                return range(prompt)
            case "tokens":
                return range(1, len(self.tokens))
            case "reply":
                return range(prompt - 1, len(self.tokens))
        return range(0)

    @property
    def shareable(self) -> tuple[str | None, Tokens]:
        """The leading tokens that come out the same in other passages, and the steering those must have."""
        if self.steering and self.steering.scope == "tokens":
            return self.steering.key, self.tokens
        return None, self.tokens[: self.steered.start if self.steering else None]

    def tokens_after(self, other: "Passage | None") -> int:
        """How many tokens are left to compute once `other` has been."""
        if other is None or other.shareable[0] != self.shareable[0]:
            return len(self.tokens)
        pairs = zip(self.shareable[1], other.shareable[1], strict=False)
        return len(self.tokens) - sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


class Engine(Protocol):
    """A loaded model. `edit_device` is where its edits must keep their tensors."""

    dtype: str
    device: str
    edit_device: str

    def generate(self, request: Request) -> Future[Completion]:
        """Start a reply. Cancelling the future abandons it."""

    def prompt_logprobs(self, passage: Passage, alternatives: int) -> Future[list[Scored]]:
        """Score each token of a passage but the first."""

    def read(self, passages: Sequence[Passage], layers: Sequence[int]) -> list["Tensor"]:
        """Each passage's activations, as float32 layers x kept tokens x width. Blocks until done."""
