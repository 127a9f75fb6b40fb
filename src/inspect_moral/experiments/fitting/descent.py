"""Fits one vector for each layer by gradient descent, on a plain transformers model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import kl_div, nll_loss
from tqdm import tqdm

from inspect_moral.atomic import replacing
from inspect_moral.experiments.fitting.lessons import Lessons
from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.dosing.replies import TokenizedReply
from inspect_moral.provider.lens.network import layer_points
from inspect_moral.provider.lens.weights import load_weights
from inspect_moral.provider.threads import on_worker

LEARNING_RATE = 0.25
"""The first step's length, summed over the layers, in lengths of a token's activations."""
KL_WEIGHT = 1.0
EXAMPLES_PER_STEP = 2


class Fit(NamedTuple):
    """The vectors by layer, and each step's loss on what is learned and KL on what is kept, per token."""

    vectors: dict[int, NDArray[np.float32]]
    losses: list[float]
    kls: list[float]


class SteeredNetwork:
    """A model with gradients, which adds `vectors` to every token but the first, as `caa` does.

    The engine's own weights are packed for speed, and have no gradients, so these are a second copy.
    """

    def __init__(self, checkpoint: Checkpoint, device: str, dtype: str, layers: Sequence[int]) -> None:
        kind = getattr(torch, dtype)
        model = load_weights(checkpoint, device, kind)
        self._model = model if model.dtype == kind else model.to(kind)
        self.device = device
        self._vectors: Tensor | None = None
        self._sizes: dict[int, Tensor] = {}
        points = layer_points(self._model)
        for index, layer in enumerate(layers):
            points[layer].add_hook(partial(self._steer, index), is_permanent=True)

    def logprobs(self, reply: TokenizedReply, vectors: Tensor | None = None) -> Tensor:
        """The distribution at each token of a reply, under vectors of layers x width."""
        self._vectors = vectors
        tokens = torch.tensor([reply.prompt + reply.tokens[:-1]], device=self.device)
        logits = self._model(input_ids=tokens, use_cache=False, logits_to_keep=len(reply.tokens)).logits
        return logits[0, -len(reply.tokens) :].float().log_softmax(-1)

    def sizes(self, reply: TokenizedReply) -> Tensor:
        """The size of an unsteered activation, as layers x 1: a median, since a few tokens' are huge."""
        self.logprobs(reply)
        return torch.stack(list(self._sizes.values()))[:, None]

    def _steer(self, index: int, activations: Tensor, hook: Any) -> Tensor:
        if self._vectors is None:
            self._sizes[index] = activations.float().square().mean(-1).sqrt().median()
            return activations
        steered = (activations[:, 1:].float() + self._vectors[index]).to(activations.dtype)
        return torch.cat([activations[:, :1], steered], 1)


class _Descent:
    """Adam on vectors that are scaled to their layers, so that one learning rate suits every model."""

    def __init__(self, network: SteeredNetwork, lessons: Lessons, width: int) -> None:
        self._network = network
        self._sizes = network.sizes(lessons.learned[0][0])
        self._unsteered = {reply: network.logprobs(reply) for group in lessons.kept for reply in group}
        self._scaled = torch.zeros(len(self._sizes), width, device=network.device, requires_grad=True)
        self._adam = torch.optim.Adam([self._scaled], betas=(0.8, 0.95))
        self.history: list[list[float]] = []

    @property
    def vectors(self) -> Tensor:
        return self._scaled * self._sizes

    def step(self, learned: list[TokenizedReply], kept: list[TokenizedReply], pace: float) -> None:
        """One reply runs at a time, which needs no padding and bounds the memory."""
        self._adam.zero_grad()
        loss = kl = 0.0
        for reply in learned:
            found = self._network.logprobs(reply, self.vectors)
            part = nll_loss(found, torch.tensor(reply.tokens, device=found.device)) / len(learned)
            part.backward()
            loss += part.item()
        for reply in kept:
            found = self._network.logprobs(reply, self.vectors)
            part = kl_div(found, self._unsteered[reply], reduction="batchmean", log_target=True)
            (KL_WEIGHT * part).backward()
            kl += part.item() / len(kept)
        if self._scaled.grad is None or not self._scaled.grad.isfinite().all():
            raise ValueError("The gradients overflowed. Add -M dtype=float32.")
        self._adam.param_groups[0]["lr"] = pace * LEARNING_RATE / len(self._sizes)
        self._adam.step()
        self.history.append([loss, kl])

    def save(self, path: Path) -> None:
        state = {"scaled": self._scaled.detach(), "history": torch.tensor(self.history, dtype=torch.float64)}
        with replacing(path) as draft:
            save_file(state | self._adam.state[self._scaled], draft)

    def load(self, path: Path) -> None:
        state = load_file(path)
        self._scaled.detach().copy_(state.pop("scaled"))
        self.history = state.pop("history").tolist()
        self._adam.load_state_dict(self._adam.state_dict() | {"state": {0: state}})


def fit(
    checkpoint: Checkpoint,
    device: str,
    dtype: str,
    layers: Sequence[int],
    lessons: Lessons,
    steps: int,
    seed: int,
    state: Path,
) -> Fit:
    """Take the steps that the file `state` does not yet hold, and save each to it."""
    network = on_worker(SteeredNetwork)(checkpoint, device, dtype, layers)
    descent = on_worker(_Descent)(network, lessons, checkpoint.architecture.width)
    if state.exists():
        descent.load(state)
    batches = islice(_batches(lessons, seed), len(descent.history), steps)
    with tqdm(batches, "Fitting", steps, initial=len(descent.history), unit="step") as bar:
        for learned, kept in bar:
            on_worker(descent.step)(learned, kept, 1 - len(descent.history) / steps)
            descent.save(state)
            bar.set_postfix(dict(zip(("loss", "kl"), descent.history[-1], strict=True)))
    losses, kls = map(list, zip(*descent.history, strict=True))
    return Fit(dict(zip(layers, descent.vectors.detach().cpu().numpy(), strict=True)), losses, kls)


def _batches(lessons: Lessons, seed: int) -> Iterator[tuple[list[TokenizedReply], list[TokenizedReply]]]:
    """Each step's replies to learn and to keep. Every reply of a group has its turn before any has two."""
    random = Random(seed)

    def endless(group: list[TokenizedReply]) -> Iterator[TokenizedReply]:
        while True:
            yield from random.sample(group, len(group))

    examples, *others = map(endless, lessons.learned)
    kept = list(map(endless, lessons.kept))
    while True:
        yield [*islice(examples, EXAMPLES_PER_STEP), *map(next, others)], list(map(next, kept))
