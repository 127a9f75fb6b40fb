"""The engine's front: safe to call from any thread."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.exiting import exit_quickly
from inspect_moral.provider.hardware import free_memory
from inspect_moral.provider.lens.architectures import is_flat
from inspect_moral.provider.lens.flat import FlatRunner
from inspect_moral.provider.lens.job import Job
from inspect_moral.provider.lens.network import Network
from inspect_moral.provider.lens.padded import PaddedRunner
from inspect_moral.provider.lens.runner import Runner
from inspect_moral.provider.lens.sampling import score
from inspect_moral.provider.lens.scheduler import PREFILL_TOKENS, Scheduler
from inspect_moral.provider.requests import OVERFLOW, Completion, Passage, Request, Scored
from inspect_moral.provider.threads import dismiss_team, on_worker, worker

CPU_BATCH_SIZE = 80
"""Matrix products on a CPU gain little from more rows."""
GPU_BATCH_SIZE = 256


class LensEngine:
    """An `Engine` on TransformerLens."""

    def __init__(self, checkpoint: Checkpoint, device: str, dtype: str) -> None:
        self.device, self.edit_device, self.dtype = device, device, dtype
        self._decode = checkpoint.decode
        exit_quickly()
        runner = FlatRunner if is_flat(checkpoint.config) else PaddedRunner
        self._runner: Runner = runner(Network(checkpoint, device, dtype))
        self._scheduler = Scheduler(self._runner, partial(free_memory, device))
        self._lock = threading.Lock()
        self._stepping = False

    def generate(self, request: Request) -> Future[Completion]:
        """Start a reply. Cancelling the future abandons it."""
        default = CPU_BATCH_SIZE if self.device == "cpu" else GPU_BATCH_SIZE
        job = Job(request, request.batch_size or default, self._decode)
        dismiss_team()
        with self._lock:
            self._scheduler.inbox.append(job)
            if not self._stepping:
                self._stepping = True
                worker.submit(self._step)
        return job.future

    def read(self, passages: Sequence[Passage], layers: Sequence[int]) -> list[Tensor]:
        """Each passage's activations, as float32 layers x kept tokens x width. Later layers are not run."""
        return list(self._run(passages, tuple(layers)))

    def logits(self, passages: Sequence[Passage]) -> Iterator[Tensor]:
        """Each passage's logits, as kept tokens x vocabulary, computed as they are asked for."""
        return self._run(passages, ())

    def prompt_logprobs(self, passage: Passage, alternatives: int) -> Future[list[Scored]]:
        """Score each token of a passage but the first."""

        def work() -> list[Scored]:
            (logits,) = self.logits([replace(passage, keep=len(passage.tokens))])
            if not logits.amax(-1).isfinite().all():
                raise FloatingPointError(OVERFLOW)
            return score(logits, passage.tokens[1:], alternatives)

        return worker.submit(work)

    def _run(self, passages: Sequence[Passage], read: tuple[int, ...]) -> Iterator[Tensor]:
        start, tokens = 0, 0
        for stop, passage in enumerate(passages, 1):
            tokens += max(passage.tokens_after(passages[stop - 2] if stop > 1 else None), passage.keep)
            if tokens >= PREFILL_TOKENS or stop == len(passages):
                results = on_worker(torch.inference_mode()(self._runner.prefill))(passages[start:stop], read)
                yield from (result for result, _ in results)
                start, tokens = stop, 0

    @torch.inference_mode()
    def _step(self) -> None:
        try:
            self._scheduler.step()
        finally:
            with self._lock:
                self._stepping = self._scheduler.busy
                if self._stepping:
                    worker.submit(self._step)
