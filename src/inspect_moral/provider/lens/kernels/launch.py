"""Compiles a kernel at its first call, and runs it on torch's own threads.

Numba's thread pool would spin on the cores that torch's is spinning on. So every thread of torch's OpenMP
team calls the kernel, and takes pieces of the work with `claim` until none is left.
"""

import ctypes
import struct
import threading
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints
from zlib import crc32

import numba
import numpy as np
import torch
from llvmlite import ir

from inspect_moral.provider.hardware import cpu_has_bfloat16
from inspect_moral.provider.lens.kernels.vectors import BYTES, Emitter, instruction
from inspect_moral.provider.threads import openmp

Arguments = TypeVar("Arguments", bound=tuple[Any, ...])

_CODES = {int: "q", float: "d"}
_SOURCE = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))

_WITHOUT_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

helper: Any = numba.njit(error_model="numpy", **_WITHOUT_WRAPPERS)
"""Marks a function that only kernels call."""


def can_launch(device: torch.device | str, dtype: torch.dtype) -> bool:
    """Whether the kernels can run on tensors of this kind here."""
    return dtype == torch.bfloat16 and torch.device(device).type == "cpu" and _has_all_parts()


@cache
def _has_all_parts() -> bool:
    settings: Any = numba.config
    for_this_cpu = settings.CPU_NAME is None and settings.CPU_FEATURES is None and settings.ENABLE_AVX
    return (
        cpu_has_bfloat16()
        and for_this_cpu
        and not settings.DISABLE_JIT
        and hasattr(openmp(), "GOMP_parallel")
    )


class Kernel(Generic[Arguments]):
    """Decorates a function whose one parameter is a `NamedTuple` of addresses, integers and floats.

    It must not raise: nothing can leave a thread of the team. So its caller checks every size and
    allocates all memory.
    """

    def __init__(self, function: Callable[[Arguments], None]) -> None:
        self._function = function
        arguments, _ = get_type_hints(function).values()
        fields = {name: _CODES[kind] for name, kind in get_type_hints(arguments).items()}
        # Numba's cache goes by the argument's type and the kernel's own file, and would miss the others.
        fields = {"counters": "q", "scratch_bytes": "q"} | fields | {f"source_{_SOURCE}": "q"}
        self._record = np.dtype(list(fields.items()))
        self._pack = struct.Struct("".join(fields.values())).pack

    @cached_property
    def _compiled(self) -> Any:
        signature = numba.void(numba.from_dtype(self._record))
        try:
            return numba.cfunc(signature, cache=True, error_model="numpy")(self._function)
        except (RuntimeError, OSError):  # No folder can be written to.
            return numba.cfunc(signature, error_model="numpy")(self._function)

    def __call__(self, arguments: Arguments, scratch: int = 0) -> None:
        """Run it to its end, with this many bytes for each thread to get from `take_scratch`."""
        threads, scratch = torch.get_num_threads(), -(-scratch // BYTES) * BYTES
        record = self._pack(_shared.reset(threads * scratch), scratch, *arguments, 0)
        _run_on_team()(self._compiled.address, record, threads, 0)


class _Shared(threading.local):
    """What the threads of a call share: a count of the work claimed, and the next free working memory.

    The counters lie outside the record of arguments, which Numba may copy. The memory is kept between
    calls, because fresh pages cost more than a small kernel does.
    """

    def __init__(self) -> None:
        self._counters = (ctypes.c_int64 * 2)()
        self._size = self._address = 0

    def reset(self, scratch: int) -> int:
        if scratch > self._size:
            self._memory = torch.empty(2 * scratch, dtype=torch.uint8, device="cpu")
            self._size, self._address = 2 * scratch, self._memory.data_ptr()
        self._counters[:] = [0, self._address]
        return ctypes.addressof(self._counters)


_shared = _Shared()


@cache
def _run_on_team() -> Any:
    parameters = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint
    return ctypes.CFUNCTYPE(None, *parameters)(("GOMP_parallel", openmp()))


@instruction(numba.int64, numba.int64, numba.int64)
def _fetch_and_add(emit: Emitter, address: ir.Value, amount: ir.Value) -> ir.Value:
    counter = emit.builder.inttoptr(address, amount.type.as_pointer())
    return emit.builder.atomic_rmw("add", counter, amount, "monotonic")


@helper
def claim(arguments: Any, count: int) -> int:
    """The first of the next `count` numbers from 0 that no thread of this call has been given."""
    return _fetch_and_add(arguments.counters, count)


@helper
def my_share(arguments: Any, items: int, run: int) -> Iterator[int]:
    """The numbers below `items` that fall to this thread, which claims a run of them at a time."""
    first = claim(arguments, run)
    while first < items:
        for item in range(first, min(first + run, items)):  # noqa: UP028 (Numba has no `yield from`)
            yield item
        first = claim(arguments, run)


@helper
def take_scratch(arguments: Any) -> int:
    """The address of this thread's working memory. A thread asks once."""
    return _fetch_and_add(arguments.counters + 8, arguments.scratch_bytes)
