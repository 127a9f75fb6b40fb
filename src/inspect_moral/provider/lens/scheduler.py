"""Continuous batching: replies join and leave the batch at any step."""

import logging
from collections import Counter, deque
from collections.abc import Callable

import torch
from torch import Tensor

from inspect_moral.provider.lens.job import Job
from inspect_moral.provider.lens.network import Abandoned
from inspect_moral.provider.lens.runner import Runner
from inspect_moral.provider.lens.sampling import log_probabilities, sample
from inspect_moral.provider.lens.shaping import shaped

logger = logging.getLogger(__name__)

PREFILL_TOKENS = 512
"""New tokens per prefill pass. More is no faster, and holds up the replies in progress."""


class Scheduler:
    """Decides what each pass holds. Only `inbox` may be touched from other threads.

    Args:
        runner: Runs the passes.
        free_memory: Gives the free bytes. A batch may take half, but one request alone is always tried.
    """

    def __init__(self, runner: Runner, free_memory: Callable[[], int]) -> None:
        self.inbox: deque[Job] = deque()
        self._runner = runner
        self._free_memory = free_memory
        self._memory = 0
        self._waiting: dict[object, list[Job]] = {}
        self._rows: list[Job] = []

    @property
    def busy(self) -> bool:
        """Whether there is anything to do."""
        return bool(self.inbox or self._waiting or self._rows)

    def step(self) -> None:
        """Run one pass: a prefill if anything waiting fits, and otherwise a decode step."""
        while self.inbox:
            job = self.inbox.popleft()
            self._waiting.setdefault(job.prompt_key, []).append(job)
        if self._waiting:
            # Measured afresh, since a grader may have been loaded while the batch was running.
            written = max((len(job.completion.tokens) for job in self._rows), default=0)
            self._memory = (self._free_memory() + self._needs(self._rows, written)) // 2
        groups = self._admit()
        suspects = [job for group in groups for job in group] or list(self._rows)
        try:
            if groups:
                self._prefill(groups)
            elif self._rows:
                self._decode()
            self._drop_finished()
        except Abandoned:
            pass
        except Exception as error:
            self._recover(suspects, error)
        if not self._rows:
            self._runner.clear()

    def _admit(self) -> list[list[Job]]:
        """Take jobs in the order of arrival, those with the same prompt together."""
        groups: list[list[Job]] = []
        batch, tokens, previous = list(self._rows), 0, None
        while self._waiting and tokens < PREFILL_TOKENS:
            key = next(iter(self._waiting))
            waiting = [job for job in self._waiting[key] if not job.future.done()]
            group = waiting[: min((job.batch_limit for job in waiting), default=0)]
            while group and not self._fits(batch + group):
                if batch:
                    return groups
                if len(group) == 1:
                    break
                group = group[: len(group) // 2]
            if len(group) < len(waiting):
                self._waiting[key] = waiting[len(group) :]
            else:
                del self._waiting[key]
            if group:
                groups.append(group)
                batch += group
                tokens += group[0].passage.tokens_after(previous)
                previous = group[0].passage
        return groups

    def _fits(self, batch: list[Job]) -> bool:
        if len(batch) > min(job.batch_limit for job in batch):
            return False
        return self._needs(batch, max(job.request.sampling.max_tokens for job in batch)) <= self._memory

    def _needs(self, batch: list[Job], reply_tokens: int) -> int:
        prompts = [(len(key[1]), rows) for key, rows in Counter(job.prompt_key for job in batch).items()]
        return self._runner.memory(prompts, reply_tokens)

    def _prefill(self, groups: list[list[Job]]) -> None:
        jobs = [job for group in groups for job in group]
        results = self._runner.prefill(
            [group[0].passage for group in groups], abandoned=lambda: all(job.future.done() for job in jobs)
        )
        each = [result for group, result in zip(groups, results, strict=True) for _ in group]
        _advance(jobs, torch.cat([logits for logits, _ in each]))
        for job, (_, state) in zip(jobs, each, strict=True):
            if not job.future.done():
                self._runner.add(state)
                self._rows.append(job)

    def _decode(self) -> None:
        steerings = [job.request.steering for job in self._rows]
        logits = self._runner.decode(
            [job.completion.tokens[-1] for job in self._rows],
            [steering if steering and steering.scope != "prompt" else None for steering in steerings],
        )
        _advance(self._rows, logits)

    def _drop_finished(self) -> None:
        for row in reversed(range(len(self._rows))):
            job = self._rows[row]
            outgrown = job.length - 1 == self._runner.longest_short
            if outgrown or job.future.done():
                self._runner.remove(row)
                self._rows[row] = self._rows[-1]
                self._rows.pop()
            if outgrown:
                job.reread()
                self.inbox.append(job)

    def _recover(self, suspects: list[Job], error: Exception) -> None:
        """Start again in smaller batches, until the job at fault stands alone and fails."""
        everyone = list(dict.fromkeys([*self._rows, *suspects]))
        self._rows = []
        if len(everyone) == 1:
            everyone[0].fail(error)
            return
        logger.warning("A batch of %d failed, and is being run again in halves: %s", len(everyone), error)
        for job in suspects:
            job.batch_limit = max(len(suspects) // 2, 1)
        for job in everyone:
            if not job.future.done():
                job.restart()
                self.inbox.append(job)


def _advance(jobs: list[Job], logits: Tensor) -> None:
    settings = [job.request.sampling for job in jobs]
    tokens = sample(
        shaped(logits, [job.shaper for job in jobs]), settings, [job.random.random() for job in jobs]
    )
    scored = log_probabilities(logits, settings, tokens)
    for row, (job, token) in enumerate(zip(jobs, tokens, strict=True)):
        job.append(token, scored.get(row))
