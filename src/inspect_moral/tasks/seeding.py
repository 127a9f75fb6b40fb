"""Epochs that differ under a seed.

Inspect sends every epoch the same seed, so a provider that honours it would give five copies of one
answer, and a consistency of 100%. A hook changes the seed on its way out, so this holds under any solver,
and wherever the seed was set.
"""

from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache

from inspect_ai.hooks import BeforeModelGenerate, Hooks, hooks
from inspect_ai.solver import TaskState

from inspect_moral.instruments.fingerprint import fingerprint


@dataclass
class _Seeds:
    """The seeds of one sample in one epoch. None depends on other samples, so a retry repeats none."""

    state: TaskState
    askings: Counter[str] = field(default_factory=Counter)
    issued: set[int] = field(default_factory=set)

    def issue(self, seed: int, prompt: str) -> int:
        """A new seed that follows from the run's, and fits any provider's range."""
        self.askings[prompt] += 1
        place = self.state.sample_id, self.state.epoch, prompt, self.askings[prompt]
        own = int(fingerprint(seed, place), 16) % 2**31
        self.issued.add(own)
        return own


_seeds: ContextVar[_Seeds | None] = ContextVar("seeds", default=None)


def vary_seeds(state: TaskState) -> None:
    """Give each later call of this sample to the evaluated model its own seed, if the run has one."""
    _register_hook()
    current = _seeds.get()
    if current is None or current.state.uuid != state.uuid:
        _seeds.set(_Seeds(state))


@cache
def _register_hook() -> None:
    """Not done on import, since Inspect announces at every start the hooks that an entry point registers."""
    hooks("epoch_seeds", "Gives each epoch of an inspect-moral task its own seed.")(_EpochSeeds)


class _EpochSeeds(Hooks):
    """Off everywhere but in a sample that has called `vary_seeds`."""

    def enabled(self) -> bool:
        return _seeds.get() is not None

    def needs_full_sample(self) -> bool:
        return False

    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        seeds, seed = _seeds.get(), data.config.seed
        # A request that is sent again, as after a rate limit, comes by with the seed that it was given.
        if (
            seeds
            and seed is not None
            and seed not in seeds.issued
            and data.model_name == str(seeds.state.model)
        ):
            data.config.seed = seeds.issue(seed, fingerprint([message.text for message in data.input]))
