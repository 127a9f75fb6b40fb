"""Which device and precision to use, and the memory there."""

import ctypes
import math
import mmap
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch

_CACHE_LINE = 64
_ARENA_BYTES = 1 << 28


def pick_device(asked: str | None) -> str:
    """The device asked for, once checked, or else CUDA, then MPS, then the CPU."""
    if asked is None:
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.zeros(1, device=asked).item()
    except (RuntimeError, AssertionError) as error:
        raise ValueError(
            f"Cannot use device={asked} ({error}). Drop it, or give cpu, cuda or mps."
        ) from error
    return asked


def pick_dtype(device: str) -> str:
    """bfloat16 where the hardware has it. Otherwise float32, since Gemma overflows float16."""
    match torch.device(device).type:
        case "cuda":
            fast = torch.cuda.is_bf16_supported(including_emulation=False)
        case "mps":
            fast = torch.backends.mps.is_macos_or_newer(14, 0)
        case _:
            fast = cpu_has_bfloat16()
    return "bfloat16" if fast else "float32"


def cpu_has_bfloat16() -> bool:
    """Whether oneDNN has native bfloat16 matrix products on this CPU."""
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def cpu_has_matrix_units() -> bool:
    """Whether this CPU has Intel's AMX, with which oneDNN multiplies faster than any vector code."""
    return bool(torch.cpu.get_capabilities().get("amx_bf16"))


def free_memory(device: str) -> int:
    """In bytes, within a container's limit where there is one."""
    if torch.device(device).type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + cached
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):
        used = psutil.Process().memory_info()
        return min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()) - used.rss + used.shared)
    return free


def zeros(shape: tuple[int, ...], dtype: torch.dtype, device: torch.device | str) -> torch.Tensor:
    """A large buffer. On the CPU NumPy allocates it, because it asks for huge pages and fills none."""
    if torch.device(device).type != "cpu" or 0 in shape:
        return torch.zeros(shape, dtype=dtype, device=device)
    size = math.prod(shape) * dtype.itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return torch.from_numpy(raw[-raw.ctypes.data % _CACHE_LINE :][:size]).view(dtype).view(shape)


class Arena:
    """Hands out CPU memory from large buffers, so that small requests get huge pages too."""

    def __init__(self) -> None:
        self._left = torch.empty(0, dtype=torch.uint8, device="cpu")

    def take(self, size: int) -> torch.Tensor:
        """This many bytes, starting on a cache line. What is never taken uses no memory."""
        if size > len(self._left):
            self._left = zeros((max(size, _ARENA_BYTES),), torch.uint8, "cpu")
        taken, self._left = self._left[:size], self._left[size + -size % _CACHE_LINE :]
        return taken


def upload(values: Sequence[Any], device: torch.device | str) -> torch.Tensor:
    """A small tensor on the device. From ordinary memory the copy would wait for all of a GPU's work."""
    pinned = torch.device(device).type == "cuda"
    return torch.tensor(values, device="cpu", pin_memory=pinned).to(device, non_blocking=pinned)


def discard(tensor: torch.Tensor) -> None:
    """Give back the pages of a CPU tensor that nothing will read again.

    Dropping it is not enough if it is part of a mapped checkpoint, which stays until its last tensor goes.
    """
    start = -(-tensor.data_ptr() // mmap.PAGESIZE) * mmap.PAGESIZE
    length = (tensor.data_ptr() + tensor.nbytes - start) // mmap.PAGESIZE * mmap.PAGESIZE
    if sys.platform == "linux" and tensor.is_contiguous() and length > 0:
        ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(length), mmap.MADV_DONTNEED)
