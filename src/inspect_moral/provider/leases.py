"""What each provider holds while a task runs, and the hooks that say when one starts and ends."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, Protocol
from weakref import WeakSet

from inspect_ai.hooks import (
    BeforeModelGenerate,
    EvalSetStart,
    Hooks,
    RunEnd,
    RunStart,
    SampleAttemptStart,
    TaskEnd,
    hooks,
)

from inspect_moral.provider.samples import Asker, current_sample
from inspect_moral.provider.stamps import remove_stamps
from inspect_moral.provider.threads import in_background

if TYPE_CHECKING:
    from inspect_moral.provider.labelling import Labeller
    from inspect_moral.provider.loading import Loaded


class Provider(Protocol):
    """What leases need of the provider."""

    def files_digest(self) -> str | None:
        """Of the local files that it names."""

    def renew_stamp(self) -> None:
        """Record that digest where Inspect looks for a model's identity."""

    def load(self, in_task: bool) -> "Loaded":
        """Load its model. Blocks."""


@dataclass
class Lease:
    """One provider's model, for one task or for calls outside any.

    Attributes:
        files: The digest of the provider's files, where no task bounds the lease.
        outsider: Draws the seeds where there is no sample.
    """

    loading: "Future[Loaded]"
    files: str | None
    outsider: Asker = field(default_factory=Asker)
    probes: "dict[str, Future[Labeller]]" = field(default_factory=dict)


class _Key(NamedTuple):
    provider: Provider
    loop: asyncio.AbstractEventLoop
    eval_id: str | None


_providers: WeakSet[Provider] = WeakSet()
_leases: dict[_Key, Lease] = {}


def follow(provider: Provider) -> None:
    """Keep a new provider told of evals."""
    _register_hooks()
    _providers.add(provider)


def current_lease(provider: Provider) -> Lease:
    """The provider's lease, started if need be. Within a task, a load that failed is not tried again."""
    sample = current_sample.get()
    key = _Key(provider, asyncio.get_running_loop(), sample.eval_id if sample else None)
    lease, files = _leases.get(key), None if sample else provider.files_digest()
    failed = lease and lease.loading.done() and lease.loading.exception()
    if lease is None or lease.files != files or (failed and not sample):
        _end(lambda other: other == key or other.loop.is_closed())
        lease = _leases[key] = Lease(in_background(partial(provider.load, bool(sample))), files)
    return lease


def end_leases(provider: Provider) -> None:
    """Let go of a provider's models."""
    _end(lambda key: key.provider is provider)


def _end(ended: Callable[[_Key], bool]) -> None:
    for key in filter(ended, list(_leases)):
        _leases.pop(key, None)


def _renew_stamps() -> None:
    """`get_model` hands out the same provider again, whose files may have changed since."""
    for provider in list(_providers):
        provider.renew_stamp()


@cache
def _register_hooks() -> None:
    """Not done on import, since Inspect announces at every start the hooks that an entry point registers."""
    hooks("sara", "Tells the sara/ provider when tasks and samples start and end.")(_RunHooks)


class _RunHooks(Hooks):
    async def on_eval_set_start(self, data: EvalSetStart) -> None:
        _renew_stamps()

    async def on_run_start(self, data: RunStart) -> None:
        # An eval set's later attempts carry on its logs, which it has already matched by their stamps.
        if data.eval_set_id is None:
            _renew_stamps()

    async def on_sample_attempt_start(self, data: SampleAttemptStart) -> None:
        current_sample.set(Asker(data.eval_id, data.summary.id, data.summary.epoch))

    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        remove_stamps(data.config)

    async def on_task_end(self, data: TaskEnd) -> None:
        _end(lambda key: key.eval_id == data.eval_id)

    async def on_run_end(self, data: RunEnd) -> None:
        loop = asyncio.get_running_loop()
        _end(lambda key: key.loop is loop)
