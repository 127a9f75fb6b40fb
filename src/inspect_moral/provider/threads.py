"""Which thread does what.

Each thread that runs torch on a CPU keeps an OpenMP team, and once the teams outnumber the cores they all
sleep between operations, which halves the model's speed. So torch runs on one lasting thread, the worker,
or else on a thread that ends with its work. A caller that has run torch itself, as in a notebook, is made
to dismiss its team when it hands over work.
"""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_NAME = "sara-worker"
_SOFT_PAUSE = 1

worker = ThreadPoolExecutor(1, _NAME)
"""Runs every model in turn, which also keeps apart hooks that are global to a model."""


def on_worker(work: Callable[P, T]) -> Callable[P, T]:
    """Make a function run on the worker, and wait for it."""

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(work, *args, **kwargs)
        if _is_worker():
            return call()
        dismiss_team()
        return worker.submit(call).result()

    return run


def _is_worker() -> bool:
    return threading.current_thread().name.startswith(_NAME)


@cache
def openmp() -> ctypes.CDLL:
    """The library through which torch's own OpenMP runtime is found, if it has one."""
    import torch

    return ctypes.CDLL(torch._C.__file__)


def dismiss_team() -> None:
    """End the calling thread's idle OpenMP team. Its next parallel operation starts a new one."""
    if not _is_worker() and _pauses_one_team():
        openmp().omp_pause_resource_all(_SOFT_PAUSE)


@cache
def _pauses_one_team() -> bool:
    # GNU's runtime ends the caller's team alone. LLVM's and Intel's would pause the worker's too.
    return hasattr(openmp(), "omp_pause_resource_all") and not hasattr(openmp(), "kmp_set_blocktime")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Run long work that many requests wait for. None can cancel it, and Ctrl-C does not wait for it."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
